package render

import (
	"cmp"
	"fmt"
	"html/template"
	"math"
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/reports/internal/verdict"
	"github.com/wedge-k8s/wedge/reports/record"
)

// maxHistories is how many rates that have not moved significantly stand beside a report's answer.
const maxHistories = 4

// historyRow is one rate of one arm, run by run.
type historyRow struct {
	*verdict.History
	Case string
	Arm  record.Arm
}

// Name is as in "stale-retry candidate: stuck".
func (h historyRow) Name() string { return fmt.Sprintf("%s %s: %s", h.Case, h.Arm, h.Of) }

// First is the oldest run's point.
func (h historyRow) First() verdict.Point { return h.Trend[0] }

// Now is this run's point.
func (h historyRow) Now() verdict.Point { return h.Trend[len(h.Trend)-1] }

// Finding says in a word or two what the tests found.
func (h historyRow) Finding() string {
	switch {
	case h.Regression:
		return "regression"
	case h.Moved == verdict.Up:
		return "has risen"
	case h.Moved == verdict.Down:
		return "has fallen"
	case h.Flat():
		return "unchanged"
	}
	return "not significant"
}

// urgency is lowest for what a reader should see first.
func (h historyRow) urgency() int {
	switch {
	case h.Regression:
		return 0
	case h.Moved != "":
		return 1
	case !h.Flat():
		return 2
	case h.Arm == record.Candidate || h.Arm == record.Fixed:
		return 3
	}
	return 4
}

func (h historyRow) highest() float64 {
	return slices.MaxFunc(h.Trend, func(a, b verdict.Point) int { return cmp.Compare(a.Rate(), b.Rate()) }).Rate()
}

// sparkline draws the rates in characters, scaled to the highest.
func (h historyRow) sparkline() string {
	levels := []rune("·▁▂▃▄▅▆▇█")
	highest := cmp.Or(h.highest(), 1)
	var line []rune
	for _, p := range h.Trend {
		line = append(line, levels[int(math.Ceil(p.Rate()/highest*float64(len(levels)-1)))])
	}
	return string(line)
}

// dated lists every run's share, a few to a line.
func (h historyRow) dated() string {
	const perLine = 5
	var lines []string
	for points := range slices.Chunk(h.Trend, perLine) {
		var parts []string
		for _, p := range points {
			parts = append(parts, p.Date()+" "+p.Fraction(""))
		}
		lines = append(lines, strings.Join(parts, ", "))
	}
	return h.Of + ", run by run:\n" + strings.Join(lines, ",\n")
}

// armHistories lists an arm's rates that were tested.
func armHistories(caseID string, a verdict.Arm) []historyRow {
	var rows []historyRow
	for _, h := range append([]*verdict.History{a.Baseline}, a.Followed...) {
		if h.Change() != "" {
			rows = append(rows, historyRow{h, caseID, a.Arm})
		}
	}
	return rows
}

// overview is what a report says of earlier runs beside its answer.
type overview struct {
	Summary string
	// Shown are the rates that moved and a few more, and Rest the others.
	Shown, Rest []historyRow
	// Changes say on which day which version changed.
	Changes []string
}

// newOverview is nil if nothing was compared.
func newOverview(rep *verdict.Report) *overview {
	var rows []historyRow
	for _, r := range rep.Results {
		for _, a := range r.Arms {
			rows = append(rows, armHistories(r.Case, a)...)
		}
	}
	if rep.Baselines == nil || len(rows) == 0 {
		return nil
	}
	slices.SortStableFunc(rows, func(a, b historyRow) int { return a.urgency() - b.urgency() })
	moved := 0
	for _, row := range rows {
		if row.Moved != "" {
			moved++
		}
	}
	shown := min(max(moved, maxHistories), len(rows))
	days := "of " + verdict.Date(rep.Baselines.Last)
	if first := verdict.Date(rep.Baselines.First); first != verdict.Date(rep.Baselines.Last) {
		days = fmt.Sprintf("from %s to %s", first, verdict.Date(rep.Baselines.Last))
	}
	return &overview{
		Summary: fmt.Sprintf("Against %s, %s: %d of %s moved significantly.", count(rep.Baselines.Runs, "earlier run"), days, moved, count(len(rows), "rate")),
		Shown:   rows[:shown], Rest: rows[shown:], Changes: datedChanges(rows),
	}
}

func datedChanges(rows []historyRow) []string {
	var all []string
	for _, row := range rows {
		for _, p := range row.Trend {
			for _, change := range p.Changes {
				all = append(all, p.Date()+": "+change)
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (o *overview) table() [][]string {
	rows := [][]string{{"rate", "run by run", "first", "this run", "change"}}
	for _, h := range o.Shown {
		rows = append(rows, []string{h.Name(), h.sparkline(), h.First().Fraction(""), h.Now().Fraction(""), h.Finding()})
	}
	return rows
}

// historyBar is one run in the page's small drawing of a history.
type historyBar struct {
	Title   string
	Style   template.CSS
	Some    bool
	Changed bool
}

// Bars draws the rates, scaled to the highest.
func (h historyRow) Bars() []historyBar {
	highest := cmp.Or(h.highest(), 1)
	var bars []historyBar
	for _, p := range h.Trend {
		bars = append(bars, historyBar{
			Title: strings.Join(append([]string{p.Date() + ": " + p.Fraction(h.Of)}, p.Changes...), "; "),
			Style: template.CSS(fmt.Sprintf("--at:%.0f%%", 100*p.Rate()/highest)),
			Some:  p.K > 0, Changed: len(p.Changes) > 0,
		})
	}
	return bars
}
