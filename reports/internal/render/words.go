package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/wedge-k8s/wedge/reports/internal/markdown"
	"github.com/wedge-k8s/wedge/reports/internal/verdict"
	"github.com/wedge-k8s/wedge/reports/record"
)

// This file has the sentences that the formats share.

const rateHeading = "stuck rate (95% confidence)"

func oneLine(s string) string { return strings.Join(strings.Fields(markdown.Printable(s)), " ") }

func seconds(s float64) string {
	d := time.Duration(s * float64(time.Second))
	if d < time.Second {
		return d.Round(time.Millisecond).String()
	}
	return d.Round(10 * time.Millisecond).String()
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// conclusion says what the exit status means.
func conclusion(rep *verdict.Report) string {
	switch status := rep.ExitStatus(); {
	case status == verdict.ExitFinding:
		return "There is a finding"
	case status == verdict.ExitInconclusive && len(rep.Incomplete) > 0:
		return "No finding, but the run is incomplete"
	case status == verdict.ExitInconclusive:
		return "No finding, but the run is inconclusive"
	case rep.Question == record.IsThereABug:
		return "No bug was found"
	case rep.Bisect.Found() || len(rep.Sweeps) > 0:
		return "The " + rep.Command + " has its answer"
	case slices.ContainsFunc(rep.Results, func(r verdict.Result) bool { return r.Expected != "" }):
		return "Every verdict is the good or the expected one"
	}
	return "Every verdict is the good one"
}

// searchSummary says how far a search got, and is empty for any other run.
func searchSummary(rep *verdict.Report) string {
	s := rep.Search
	if s == nil {
		return ""
	}
	return fmt.Sprintf("The search tried %d of %s, and played %d to their end. That speaks only of this workload and those schedules.", s.Tried, count(s.Derived, "schedule"), s.Played)
}

// origin says which wedge made the run, when and where.
func origin(rep *verdict.Report) string {
	text := fmt.Sprintf("wedge %s %s, seed %d, started %s on %s/%s with %s", rep.Wedge, rep.Command, rep.Seed,
		rep.Started.UTC().Format("2006-01-02 15:04 MST"), rep.Machine.OS, rep.Machine.Arch, count(rep.Machine.CPUs, "CPU"))
	if rep.Shards > 1 {
		text += ", in " + count(rep.Shards, "shard")
	}
	return text
}

func conditions(r verdict.Result) string {
	parts := []string{fmt.Sprintf("%s timing", r.Timing)}
	if r.Schedule != "" {
		parts = append(parts, "schedule "+r.Schedule)
	}
	if r.NoWitness {
		parts = append(parts, "no witness")
	}
	parts = append(parts, r.Cluster)
	for _, a := range r.Arms {
		if k := "Kubernetes " + a.Kubernetes; a.Kubernetes != "" && !slices.Contains(parts, k) {
			parts = append(parts, k)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Set)) {
		parts = append(parts, name+"="+r.Set[name])
	}
	return strings.Join(parts, ", ")
}

// caveats say what the report's figures do not mean.
func caveats(rep *verdict.Report) []string {
	var all []string
	add := func(s string) {
		if !slices.Contains(all, s) {
			all = append(all, s)
		}
	}
	for _, r := range rep.Results {
		add(verdict.Caveat(r.Timing))
		for _, a := range r.Arms {
			switch {
			case verdict.WrapsLibrary(a.Subject):
				add(fmt.Sprintf("%s is a library, run inside the scenario's stand-in program. Its verdicts are of the library, and not of any program that links it.", a.Subject.Name))
			case a.Subject.StandIn:
				add(fmt.Sprintf("The stand-in for %s is wedge's own program. Its verdicts say nothing of upstream's binary.", a.Subject.Name))
			}
			if a.Mitigation != "" {
				add("A mitigation avoids a bug that is still there.")
			}
		}
	}
	return all
}

// armRate is the arm's one rate. For a fixed arm it is the upper bound, without which that verdict never stands.
func armRate(a verdict.Arm) string {
	bad := a.Bad()
	if a.Repairs() && bad.N > 0 {
		return verdict.Rate(bad.Share) + " after repair"
	}
	return verdict.Rate(bad.Share)
}

// remarks are the sentences about an arm that a table of counts has no room for.
func remarks(a verdict.Arm) []string {
	var all []string
	if a.Reason != "" {
		all = append(all, a.Reason)
	}
	if a.Mitigation != "" {
		all = append(all, "applies a mitigation, not a fix: "+a.Mitigation)
	}
	if c := a.Control; c != nil && a.Verdict != verdict.Inconclusive {
		all = append(all, fmt.Sprintf("the control's rate is higher by %.0f points (%.0f to %.0f), Fisher's p = %.2g",
			100*c.Difference, 100*c.Interval[0], 100*c.Interval[1], c.P))
	}
	if r := a.Repair; r != nil {
		text := a.HealedFraction().String()
		if r.Time != nil {
			text += fmt.Sprintf(", in a median of %s and at most %s", seconds(r.Time.Median), seconds(r.Time.Max))
		}
		all = append(all, text)
	}
	for _, h := range armHistories("", a) {
		if h.History == a.Baseline || h.Moved != "" {
			all = append(all, h.Change())
		}
	}
	return all
}

// details are all that the formats without drawings say of an arm, but for its reasons.
func details(a verdict.Arm) []string {
	all := append(a.Provenance(), remarks(a)...)
	for _, h := range armHistories("", a) {
		if len(h.Trend) > 2 && !h.Flat() && (h.History == a.Baseline || h.Moved != "") {
			all = append(all, h.dated())
		}
	}
	if fired := stepsFired(a); fired != "" {
		all = append(all, fired)
	}
	return all
}

// stepsFired says how far the schedule got in an arm's trials.
func stepsFired(a verdict.Arm) string {
	if len(a.Steps) == 0 || a.Trials == 0 {
		return ""
	}
	var stops []string
	reached := a.Trials
	for i, s := range a.Steps {
		if s.Fired < reached {
			stops = append(stops, fmt.Sprintf("%d stopped at step %d (%s)", reached-s.Fired, i+1, s.Step))
		}
		reached = s.Fired
	}
	all := fmt.Sprintf("all %d steps", len(a.Steps))
	if len(a.Steps) == 1 {
		all = "the one step"
	}
	return strings.Join(append([]string{fmt.Sprintf("%s fired in %d of %s", all, reached, count(a.Trials, "trial"))}, stops...), "; ")
}

// surprises are an arm's reasons, less the stuck trials that a control is meant to have.
func surprises(a verdict.Arm) []verdict.Reason {
	return slices.DeleteFunc(slices.Clone(a.Reasons), func(r verdict.Reason) bool {
		return r.Outcome == record.Stuck && a.Arm == record.Unfixed
	})
}

func reasonHeading(r verdict.Reason) string {
	if r.Count == 1 {
		return fmt.Sprintf("1 %s, %s", r.Outcome, r.Trial)
	}
	return fmt.Sprintf("%d %s, such as %s", r.Count, r.Outcome, r.Trial)
}

// subject says what an arm runs, briefly enough for a table's cell.
func subject(a verdict.Arm) string {
	text := verdict.Name(a.Subject)
	if a.Upgrade != nil {
		text += " → " + strings.TrimPrefix(verdict.Name(*a.Upgrade), a.Subject.Name+" ")
	}
	if a.Mitigation != "" {
		text += " + mitigation"
	}
	return text
}

// countsTable has a heading row, then a row for each arm.
func countsTable(r verdict.Result) [][]string {
	rows := [][]string{{"arm", "subject", "trials", "stuck", "clean", "healed", "stalled", "missed", "error", rateHeading, "verdict"}}
	for _, a := range r.Arms {
		row := []string{string(a.Arm), subject(a)}
		for _, n := range []int{a.Trials, a.Stuck, a.Clean, a.Healed, a.Stalled, a.Missed, a.Errors} {
			row = append(row, fmt.Sprint(n))
		}
		rows = append(rows, append(row, armRate(a), string(a.Verdict)))
	}
	return rows
}

// untried says whether a result is of a version that a bisect had no need to try.
func untried(r verdict.Result) bool {
	d := r.Deciding()
	return d.Status == verdict.Ignored && d.Untried()
}

// detailed lists the results that get a section of their own. The plot speaks
// for the values of a sweep at which nothing went wrong.
func detailed(rep *verdict.Report) []verdict.Result {
	return slices.DeleteFunc(slices.Clone(rep.Results), func(r verdict.Result) bool {
		return untried(r) || r.Varied != "" && !slices.ContainsFunc(r.Arms, func(a verdict.Arm) bool {
			return a.Trials == 0 || a.Status == verdict.Fail || len(surprises(a)) > 0
		})
	})
}

// headlines has a line for each result that no sweep speaks for.
func headlines(rep *verdict.Report) []verdict.Result {
	return slices.DeleteFunc(slices.Clone(rep.Results), func(r verdict.Result) bool { return untried(r) || r.Varied != "" })
}
