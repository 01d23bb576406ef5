package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/wedge-k8s/wedge/reports/internal/markdown"
	"github.com/wedge-k8s/wedge/reports/internal/verdict"
)

// maxMarkdown leaves room under the 1 MiB that GitHub allows a step's summary.
const maxMarkdown = 1000 << 10

// writeMarkdown writes whole blocks, the most important first, while they fit.
func writeMarkdown(w io.Writer, rep *verdict.Report) {
	room := maxMarkdown
	for _, block := range markdownBlocks(rep) {
		room -= len(block)
		if room < 0 {
			fmt.Fprint(w, "\n**The rest was left out to stay under 1 MiB. See report.html.**\n")
			return
		}
		fmt.Fprint(w, block)
	}
}

func markdownBlocks(rep *verdict.Report) []string {
	var blocks []string
	add := func(format string, texts ...string) {
		blocks = append(blocks, markdown.Sprintf(format, texts...))
	}
	add("# wedge %s\n\n**%s.**\n\n", rep.Command, conclusion(rep))
	for _, gap := range rep.Incomplete {
		add("> **Incomplete:** %s\n\n", gap)
	}
	for _, warning := range rep.Warnings {
		add("> **Warning:** %s\n\n", warning)
	}
	for _, c := range chapters(rep) {
		add("## %s\n\n", c.Title)
		for _, e := range c.Entries {
			add("- %s\n", e.Text)
			for _, line := range e.Below {
				add("  - %s\n", line)
			}
		}
		add("\n")
	}
	if rep.Qualification != nil {
		add("## Verdicts\n\n")
	}
	if rep.Bisect != nil {
		add("**%s**\n\n", rep.Bisect.Answer)
	}
	if summary := searchSummary(rep); summary != "" {
		add("%s\n\n", summary)
	}
	if o := newOverview(rep); o != nil {
		add("%s\n\n", o.Summary)
		blocks = append(blocks, markdown.Table(o.table())+"\n")
		if len(o.Changes) > 0 {
			add("Changes: %s.\n\n", strings.Join(o.Changes, "; "))
		}
	}
	for _, r := range worstFirst(rep) {
		add("- "+mark(r)+" %s\n", r.Line())
	}
	add("\n%s\n\n%s.\n", strings.Join(caveats(rep), " "), origin(rep))
	for _, s := range rep.Sweeps {
		add("\n## %s\n\n**%s**\n\n", sweepTitle(rep, s), s.Window)
		blocks = append(blocks, markdown.Table(sweepTable(s))+"\n")
		for _, line := range sweepProvenance(rep, s) {
			add("- %s\n", line)
		}
	}
	for _, r := range detailed(rep) {
		add("\n## %s\n\n%s\n\n%s.\n\n", r.Case, verdict.Sentence(r.Summary), conditions(r))
		blocks = append(blocks, markdown.Table(countsTable(r))+"\n")
		for _, a := range r.Arms {
			for _, detail := range details(a) {
				add("- **%s arm:** %s\n", string(a.Arm), detail)
			}
		}
		for _, a := range r.Arms {
			for _, reason := range surprises(a) {
				add("\n**%s arm:** %s\n\n", string(a.Arm), reasonHeading(reason))
				blocks = append(blocks, markdown.Code("text", reason.Text))
			}
		}
	}
	return blocks
}

// mark is the worst status among a result's arms, as a sign.
func mark(r verdict.Result) string {
	switch {
	case worst(r) == verdict.Fail:
		return "❌"
	case worst(r) == verdict.Undecided:
		return "❓"
	case !r.Verdict.Good():
		return "➖"
	}
	return "✅"
}
