package verdict

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wedge-k8s/wedge/reports/internal/stats"
	"github.com/wedge-k8s/wedge/reports/journal"
	"github.com/wedge-k8s/wedge/reports/record"
)

// Judge makes the report of a run, and compares it with any earlier ones.
func Judge(r *journal.Records, baselines ...*journal.Records) *Report {
	run := r.Run
	rep := &Report{
		Schema: Schema, Seed: run.Seed, Command: run.Command, Wedge: run.Wedge, Started: run.Started,
		Machine: run.Machine, Shards: max(run.Shards, 1), MaxRate: run.MaxRate,
		MissingShards: r.MissingShards, Warnings: slices.Clone(r.Warnings), Results: []Result{},
	}
	tallies := tallyAll(r.Trials)
	for _, c := range run.Cases {
		rep.Results = append(rep.Results, judgeCase(r, c, tallies))
	}
	if len(r.MissingShards) > 0 {
		missing := journal.MissingShards(r.MissingShards, run.Shards)
		rep.Incomplete = []string{missing}
		rep.Warnings = slices.DeleteFunc(rep.Warnings, func(w string) bool { return w == missing })
	} else if done, planned := progress(r, rep); done < planned {
		rep.Incomplete = []string{fmt.Sprintf("Only %d of %d planned trials were recorded; --resume runs the rest.", done, planned)}
	}
	// A timed run plans no number of trials, but a shard without any is as good as missing.
	for _, shard := range r.IdleShards {
		if run.For > 0 && run.Shards > 1 {
			rep.Incomplete = append(rep.Incomplete, fmt.Sprintf("Shard %d of %d recorded no trial.", shard, run.Shards))
		}
	}
	rep.compare(run, baselines)
	rep.Sweeps = sweeps(rep.Results)
	if run.Command == commandBisect {
		if rep.Bisect = bisect(rep.Results); rep.Bisect.unfinished {
			rep.Incomplete = append(rep.Incomplete, "The bisect stopped before it had tried every version that matters.")
		}
	}
	for n, result := range rep.Results {
		rep.Results[n].incomplete = len(rep.Incomplete) > 0
		for i, arm := range result.Arms {
			result.Arms[i].Status = rep.status(result, arm)
		}
	}
	rep.Exit = rep.ExitStatus()
	return rep
}

// progress counts the trials of a plan that fixes their number. A run that is
// stopped when it looks good must not pass. The other commands stop arms early
// by design, and the rules allow for that.
func progress(r *journal.Records, rep *Report) (done, planned int) {
	if r.Run.For > 0 || !slices.Contains([]string{"run", "replay", commandSweep}, r.Run.Command) {
		return 0, 0
	}
	for _, result := range rep.Results {
		for _, arm := range result.Arms {
			if s, _ := r.Setup(result.Case, arm.Arm); s.CannotRun == "" && s.NotApplicable == "" {
				done, planned = done+min(arm.Trials, r.Run.Trials), planned+r.Run.Trials
			}
		}
	}
	return done, planned
}

func judgeCase(r *journal.Records, c record.Case, tallies tallies) Result {
	result := Result{
		Case: c.ID, Scenario: c.Scenario, Summary: c.Summary, Victim: c.Victim, Links: c.Links,
		Timing: c.Timing, Cluster: c.Cluster, Set: c.Set, Varied: c.Varied, Arms: []Arm{},
	}
	// A verdict that this release does not know accepts nothing.
	result.Expected, _ = Parse(cmp.Or(r.Run.Expect[c.ID], r.Run.Expect[c.Scenario]))
	if c.Schedule != nil {
		result.Schedule = c.Schedule.Name
	}
	var control *Counts
	if slices.Contains(c.Arms, record.Unfixed) {
		control = &tallies.of(c.ID, record.Unfixed).Counts
	}
	for _, name := range record.Arms() {
		if !slices.Contains(c.Arms, name) {
			continue
		}
		t := tallies.of(c.ID, name)
		arm := measure(name, c, t, control)
		e := evidence{Counts: t.Counts, stalledAfterRepair: t.stalledAfterRepair, control: control, maxRate: r.Run.MaxRate}
		if s, ok := r.Setup(c.ID, name); ok {
			e.setup = &s
			arm.Subject, arm.Upgrade, arm.Others = s.Subject, s.Upgrade, s.Others
			arm.Kubernetes, arm.Mitigation = s.Kubernetes, s.Mitigation
		}
		arm.Subject.Name = cmp.Or(arm.Subject.Name, c.Subject)
		ruled := rule(arm, e)
		arm.Verdict, arm.Reason, arm.TrialsNeeded = ruled.verdict, ruled.reason, ruled.trialsNeeded
		result.Arms = append(result.Arms, arm)
	}
	result.Verdict = result.Deciding().Verdict
	return result
}

// measure fills in an arm's figures.
func measure(name record.Arm, c record.Case, t *tally, control *Counts) Arm {
	own := t.StuckShare()
	arm := Arm{Arm: name, Counts: t.Counts, Interval: own.Wilson(), UpperBound: own.UpperBound(), Reasons: t.reasons()}
	if own.N > 0 {
		arm.Rate = new(own.Rate())
	}
	if arm.TestsFix() && own.N > 0 && control != nil && control.StuckShare().N > 0 {
		other := control.StuckShare()
		arm.Control = &Comparison{P: stats.Fisher(other, own), Difference: other.Rate() - own.Rate(), Interval: stats.Newcombe(other, own)}
	}
	if healed := t.HealedShare(); arm.Repairs() && healed.N > 0 {
		arm.Repair = &Repair{Rate: healed.Rate(), Interval: healed.Wilson(), Time: t.healTime(), Actions: t.actions}
	}
	if c.Schedule != nil {
		arm.Steps = t.steps(c.Schedule.Steps)
	}
	return arm
}
