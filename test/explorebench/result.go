package main

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/wedge-k8s/wedge/reports/record"
)

type counts map[record.Outcome]int

// result is how far one scenario has got.
type result struct {
	Version  int    `json:"version"`
	Scenario string `json:"scenario"`
	// Trials counts those of the search, and Exhausted says that it has no schedule left.
	Trials    int       `json:"trials"`
	Exhausted bool      `json:"exhausted,omitempty"`
	Findings  []finding `json:"findings"`
	// JitterFoundAfter is the first of the JitterTrials that was stuck, or 0.
	JitterTrials     int `json:"jitterTrials"`
	JitterFoundAfter int `json:"jitterFoundAfter"`
}

// finding has the outcomes of a finding's replays on each version. Fixed is nil if the scenario knows no fix.
type finding struct {
	Trials  int    `json:"trials"`
	Symptom string `json:"symptom"`
	// Generic says that it was not the scenario's own oracle that saw it.
	Generic bool   `json:"generic,omitempty"`
	Unfixed counts `json:"unfixed"`
	Fixed   counts `json:"fixed"`
}

func (f finding) comesAgain() bool { return f.Unfixed[record.Stuck]+f.Unfixed[record.Stalled] > 0 }

// isTheBug reports whether every trial of the fixed version was clean. Without one, the scenario's oracle must have called it stuck.
func (f finding) isTheBug() bool {
	if f.Fixed == nil {
		return f.Unfixed[record.Stuck] > 0 && !f.Generic
	}
	return f.comesAgain() && len(f.Fixed) == 1 && f.Fixed[record.Clean] > 0
}

// foundAfter returns the trials that it took to find the scenario's bug, or 0.
func (r result) foundAfter() int {
	if at := slices.IndexFunc(r.Findings, finding.isTheBug); at >= 0 {
		return r.Findings[at].Trials
	}
	return 0
}

func printResults(w io.Writer, results []result) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, part := range []string{tuning, heldOut} {
		var searches, jitters []int
		var others []string
		falses := 0
		fmt.Fprintf(table, "\n%s\texplore\tjitter\n", part)
		for _, r := range results {
			if partOf(r.Scenario) != part {
				continue
			}
			fmt.Fprintf(table, "%s\t%s\t%s\n", r.Scenario, after(r.foundAfter(), r.Trials), after(r.JitterFoundAfter, r.JitterTrials))
			searches = append(searches, r.foundAfter())
			if r.JitterTrials > 0 {
				jitters = append(jitters, r.JitterFoundAfter)
			}
			for _, f := range slices.DeleteFunc(slices.Clone(r.Findings), finding.isTheBug) {
				others = append(others, fmt.Sprintf("%s, unfixed %v, fixed %v: %q", r.Scenario, f.Unfixed, f.Fixed, f.Symptom))
				if !f.comesAgain() {
					falses++
				}
			}
		}
		fmt.Fprintf(table, "all\t%s\t%s\n", summary(searches), summary(jitters))
		fmt.Fprintf(table, "Findings that did not come again: %d. Others that the fix does not clear, to be read: %d.\n", falses, len(others)-falses)
		for _, other := range others {
			fmt.Fprintln(table, "  "+other)
		}
	}
	return table.Flush()
}

func after(found, trials int) string {
	switch {
	case trials == 0:
		return "not run"
	case found == 0:
		return fmt.Sprintf("none in %d", trials)
	}
	return fmt.Sprint(found)
}

// summary takes the trials that each scenario needed, with 0 for one that was not found. That counts as more than any in the median.
func summary(trials []int) string {
	if len(trials) == 0 {
		return "not run"
	}
	found := slices.DeleteFunc(slices.Sorted(slices.Values(trials)), func(n int) bool { return n == 0 })
	text := fmt.Sprintf("%d of %d found", len(found), len(trials))
	if upper := len(trials) / 2; upper < len(found) {
		text += fmt.Sprint(", median ", float64(found[(len(trials)-1)/2]+found[upper])/2)
	}
	return text
}
