package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/remediator/internal/repair"
)

func having(results []repair.Result, outcome repair.Outcome) []repair.Result {
	return slices.DeleteFunc(slices.Clone(results), func(r repair.Result) bool { return r.Outcome != outcome })
}

// plan shows a dry run's results.
func (t *text) plan(results []repair.Result) {
	for _, group := range alike(results) {
		t.group(group)
		switch first := group[0]; first.Outcome {
		case repair.Planned:
			t.field("Plan", fmt.Sprintf("Repair %d.", len(group)))
			t.field("Undo", undo(first.Irreversible, first.Undo))
		case repair.Withheld:
			t.field("Plan", fmt.Sprintf("Leave %d alone.", len(group)))
		default:
			t.field("Plan", fmt.Sprintf("Leave %d. %s", len(group), first.Detail))
		}
		t.line("")
	}
}

func undo(irreversible bool, consequence string) string {
	if irreversible {
		return "This cannot be undone. " + consequence
	}
	return consequence
}

// recoveries says how the victims of the repairs have fared, the alike together.
func (t *text) recoveries(results []repair.Result) {
	var lines []string
	counts := map[string]int{}
	for _, r := range having(results, repair.Repaired) {
		verdict := "not known"
		if r.Recovered != nil && *r.Recovered {
			verdict = "yes"
		} else if r.Recovered != nil {
			verdict = "not yet"
		}
		line := fmt.Sprintf("%s: %s. %s", r.Rule, verdict, r.Recovery)
		if counts[line] == 0 {
			lines = append(lines, line)
		}
		counts[line]++
	}
	for i, line := range lines {
		if i == byName && !t.all {
			t.line("%-10s and %d more; --all shows each", "recovered?", len(lines)-i)
			break
		}
		t.line("%-10s %s (%s)", "recovered?", line, count(counts[line], "repair"))
	}
}

// outcome ends fix: what was done, and what is left.
func (t *text) outcome(results []repair.Result, o repair.Options, sawAll bool) {
	switch {
	case len(results) == 0 && sawAll:
		t.line("Nothing to repair. `%s scan` also finds what has no repair.", t.program)
		return
	case len(results) == 0:
		t.line("Could not look everywhere, and found nothing to repair in the rest.")
		return
	case !o.Apply:
		planned := len(having(results, repair.Planned))
		t.line("Dry run: nothing was changed. --apply would repair %d and leave %d.", planned, len(results)-planned)
		return
	}
	for _, outcome := range []repair.Outcome{repair.Repaired, repair.Resolved, repair.Unverified, repair.Changed, repair.Failed, repair.Withheld, repair.Tripped, repair.Deferred} {
		some := having(results, outcome)
		for i, r := range some {
			if i == byName && !t.all {
				t.line("%-10s and %d more", outcome, len(some)-i)
				break
			}
			t.line("%-10s %s", outcome, strings.TrimSuffix(r.Object()+": "+r.Detail, ": "))
		}
	}
	t.recoveries(results)
	left := 0
	for _, r := range results {
		if r.Stuck() {
			left++
		}
	}
	t.line("")
	t.line("%d repaired, %d left stuck.", len(having(results, repair.Repaired)), left)
	if slices.ContainsFunc(results, func(r repair.Result) bool { return r.Backup != "" }) {
		t.line("Backups are in %s.", o.Backups)
	}
}
