package render

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/wedge-k8s/wedge/reports/internal/markdown"
	"github.com/wedge-k8s/wedge/reports/internal/verdict"
)

// A terminal's styles.
const (
	plain  = ""
	bold   = "1"
	faint  = "2"
	red    = "1;31"
	green  = "32"
	yellow = "33"
)

type terminal struct {
	w     io.Writer
	color bool
}

func (t terminal) paint(style, text string) string {
	text = markdown.Printable(text)
	if !t.color || style == plain {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

// say prints text with every line indented.
func (t terminal) say(indent int, style, text string) {
	for line := range strings.SplitSeq(strings.TrimRight(text, "\n"), "\n") {
		fmt.Fprintf(t.w, "%*s%s\n", indent, "", t.paint(style, line))
	}
}

// table aligns rows under their heading, and styles each one's last cell.
func (t terminal) table(rows [][]string, style func(row int) string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i := range row {
			row[i] = oneLine(row[i])
			widths[i] = max(widths[i], utf8.RuneCountInString(row[i]))
		}
	}
	for r, row := range rows {
		line := "  "
		last := row[len(row)-1]
		for i, cell := range row[:len(row)-1] {
			line += fmt.Sprintf("%-*s  ", widths[i], cell)
		}
		if r == 0 {
			t.say(0, faint, line+last)
		} else {
			fmt.Fprintln(t.w, line+t.paint(style(r-1), last))
		}
	}
}

func styleOf(a verdict.Arm) string {
	switch {
	case a.Status == verdict.Fail:
		return red
	case a.Verdict.Good():
		return green
	case a.Status == verdict.Ignored:
		return plain
	}
	return yellow
}

func styleOfResult(r verdict.Result) string {
	switch worst(r) {
	case verdict.Fail:
		return red
	case verdict.Undecided:
		return yellow
	}
	return styleOf(r.Deciding())
}

// writeText puts the answers last, where a terminal leaves them in view.
func writeText(w io.Writer, rep *verdict.Report, opts Options) {
	t := terminal{w, opts.Color}
	// A qualification's stack heads the report, and its other chapters are among the answers.
	qualification := chapters(rep)
	heading := min(1, len(qualification))
	t.chapters(qualification[:heading])
	for _, r := range detailed(rep) {
		t.result(r)
		fmt.Fprintln(w)
	}
	for _, s := range rep.Sweeps {
		t.say(0, bold, sweepTitle(rep, s))
		t.table(sweepTable(s), func(int) string { return plain })
		for _, line := range sweepProvenance(rep, s) {
			t.say(2, plain, line)
		}
		fmt.Fprintln(w)
	}
	if o := newOverview(rep); o != nil {
		t.overview(o)
		fmt.Fprintln(w)
	}
	t.chapters(qualification[heading:])
	if summary := searchSummary(rep); summary != "" {
		t.say(0, plain, summary)
	}
	for _, c := range caveats(rep) {
		t.say(0, faint, c)
	}
	for _, warning := range rep.Warnings {
		t.say(0, yellow, "Warning: "+warning)
	}
	for _, gap := range rep.Incomplete {
		t.say(0, yellow, "Incomplete: "+gap)
	}
	t.say(0, plain, fmt.Sprintf("%s (seed %d).", conclusion(rep), rep.Seed))
	fmt.Fprintln(w)
	for _, r := range worstLast(rep) {
		t.say(0, styleOfResult(r), r.Line())
	}
	for _, s := range rep.Sweeps {
		t.say(0, bold, fmt.Sprintf("%s, %s arm: %s", s.Scenario, s.Arm, s.Window))
	}
	if rep.Bisect != nil {
		t.say(0, bold, rep.Bisect.Answer)
	}
}

func (t terminal) overview(o *overview) {
	t.say(0, bold, o.Summary)
	t.table(o.table(), func(row int) string {
		switch h := o.Shown[row]; {
		case h.Regression:
			return red
		case h.Moved != "":
			return yellow
		}
		return plain
	})
	for _, change := range o.Changes {
		t.say(2, plain, oneLine(change))
	}
}

func (t terminal) result(r verdict.Result) {
	fmt.Fprintf(t.w, "%s  %s\n", t.paint(bold, oneLine(r.Case)), t.paint(faint, oneLine(conditions(r))))
	t.table(countsTable(r), func(row int) string { return styleOf(r.Arms[row]) })
	fmt.Fprintln(t.w)
	for _, a := range r.Arms {
		name := string(a.Arm) + ":"
		note := func(text string) {
			t.say(2, plain, fmt.Sprintf("%-12s%s", name, strings.ReplaceAll(text, "\n", "\n            ")))
			name = ""
		}
		for _, detail := range details(a) {
			note(detail)
		}
		for _, reason := range surprises(a) {
			note(reasonHeading(reason) + ":")
			t.say(16, faint, reason.Text)
		}
	}
}
