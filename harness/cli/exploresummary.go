package cli

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/wedge-k8s/wedge/harness/internal/explore"
)

// maxDismissed is how many symptoms that are no findings a summary names.
const maxDismissed = 10

// printSearch says what was and was not tried, and then what was found. saved holds the file of each finding's schedule.
func printSearch(w io.Writer, s *explore.State, out string, saved []string) {
	left := s.Count(explore.Left)
	fmt.Fprintf(w, "\nTried %d of %d schedules in %d trials, and left %d. %s has each with its result.\n",
		len(s.Attempts)-left, len(s.Attempts), s.Trials, left, explore.StateFile(out))
	printIdeas(w, s)
	printDismissed(w, s, out)
	if len(s.Findings) == 0 {
		fmt.Fprintln(w, "\nNothing was found. That speaks only of this workload and these schedules.")
	}
	for i, f := range s.Findings {
		fmt.Fprintf(w, "\nFinding %d, after %d trials and %s:\n", i+1, f.Trials, f.After.Round(time.Second))
		if f.Schedule == nil {
			fmt.Fprintf(w, "  It needs no schedule: in %d of %d undisturbed trials, %s.\n", f.Hits, f.Repeats, printable(f.Symptom))
			continue
		}
		fmt.Fprintf(w, "  %s\n", printable(f.Saved().Description))
		if cause := f.Cause.String(); cause != "" {
			fmt.Fprintf(w, "  %s\n", printable(cause))
		}
		fmt.Fprintf(w, "  Steps: %d, in %s. Repeats that showed it: %d of %d. Further schedules with the same cause: %d.\n",
			len(f.Schedule.Steps), saved[i], f.Hits, f.Repeats, len(f.Alike))
	}
}

func printIdeas(w io.Writer, s *explore.State) {
	ideas := s.ByIdea()
	if len(ideas) == 0 {
		return
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\n  idea\tno finding\tfinding\tnot played to its end\terror\tleft")
	for _, name := range slices.Sorted(maps.Keys(ideas)) {
		part := ideas[name]
		fmt.Fprintf(table, "  %s\t%d\t%d\t%d\t%d\t%d\n", printable(name),
			part.Count(explore.Clean, explore.Scouted, explore.Alerted, explore.Excused, explore.Unconfirmed, explore.Passing), part.Count(explore.Found, explore.Alike),
			part.Count(explore.NotPlayed), part.Count(explore.Broken), part.Count(explore.Left))
	}
	_ = table.Flush()
}

func printDismissed(w io.Writer, s *explore.State, out string) {
	var lines []string
	add := func(why, symptom string, trial int) {
		lines = append(lines, fmt.Sprintf("  %s: %s\n    %s", printable(why), printable(symptom), explore.TrialDir(out, trial)))
	}
	for _, flake := range s.Flakes {
		if !slices.ContainsFunc(s.Findings, func(f *explore.Finding) bool { return f.Schedule == nil && f.Symptom == flake.Symptom }) {
			add(fmt.Sprintf("In %d of %d undisturbed trials", len(flake.Trials), s.Controls), flake.Symptom, flake.Trials[0])
		}
	}
	for _, a := range s.Attempts {
		switch a.Result {
		case explore.Alerted:
			if !s.HasFinding(a.Reason) {
				add("Under many errors at once, and not yet under fewer", a.Reason, a.Trial)
			}
		case explore.Unconfirmed:
			add("Too seldom in repeats", a.Reason, a.Trial)
		case explore.Passing:
			add("Not seen to last", a.Reason, a.Trial)
		case explore.Excused:
			add("Excused, since "+a.Excuse, a.Reason, a.Trial)
		}
	}
	if len(lines) > 0 {
		fmt.Fprintln(w, "\nSymptoms that are no findings, and their timelines:")
	}
	if len(lines) > maxDismissed {
		lines = append(lines[:maxDismissed], fmt.Sprintf("  And %d more.", len(lines)-maxDismissed))
	}
	for _, line := range lines {
		fmt.Fprintln(w, line)
	}
}
