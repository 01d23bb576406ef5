package verdict

import (
	"cmp"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/wedge-k8s/wedge/reports/internal/runfolder"
	"github.com/wedge-k8s/wedge/reports/internal/stats"
	"github.com/wedge-k8s/wedge/reports/record"
)

// Judge makes the report of a run, and compares it with any earlier ones.
func Judge(r *runfolder.Records, earlier ...Earlier) *Report {
	run := r.Run
	rep := &Report{
		Schema: Schema, Seed: run.Seed, Command: run.Command, Question: run.Question, Wedge: run.Wedge, Started: run.Started,
		Machine: run.Machine, Shards: max(run.Shards, 1), MaxRate: run.MaxRate, Search: run.Search,
		MissingShards: r.MissingShards(), Warnings: slices.Clone(r.Warnings()), Results: []Result{},
	}
	tallies := tallyAll(r.Trials)
	for _, c := range run.Cases {
		rep.Results = append(rep.Results, judgeCase(r, c, tallies))
	}
	rep.Sweeps = sweeps(rep.Results)
	if run.Question == record.WhichVersion {
		rep.Bisect = bisect(rep.Results)
	}
	rep.Incomplete = gaps(r, rep)
	rep.warnOfMissingWitnesses()
	rep.compare(run, earlier)
	rep.Qualification = qualification(run.Qualification, rep.Results)
	rep.Upgrade = upgrade(run, rep.Results, earlier)
	for n, result := range rep.Results {
		rep.Results[n].incomplete = len(rep.Incomplete) > 0
		for i, arm := range result.Arms {
			result.Arms[i].Status = rep.status(result, arm)
		}
	}
	rep.Exit = rep.ExitStatus()
	return rep
}

func judgeCase(r *runfolder.Records, c record.Case, tallies tallies) Result {
	result := Result{
		Case: c.ID, Scenario: c.Scenario, Summary: c.Summary, Victim: c.Victim, Links: c.Links,
		Timing: c.Timing, Cluster: c.Cluster, Set: c.Set, Varied: c.Varied, Arms: []Arm{},
	}
	// A verdict that this release does not know accepts nothing.
	result.Expected, _ = Parse(cmp.Or(r.Run.Expect[c.ID], r.Run.Expect[c.Scenario]))
	if c.Schedule != nil {
		result.Schedule = c.Schedule.Name
		result.NoWitness = !hasWitness(c.Schedule)
	}
	var control *Counts
	if slices.Contains(c.Arms, record.Unfixed) {
		control = &tallies.of(c.ID, record.Unfixed).Counts
	}
	controlSetup, _ := r.Setup(c.ID, record.Unfixed)
	for _, name := range record.Arms() {
		if !slices.Contains(c.Arms, name) {
			continue
		}
		t := tallies.of(c.ID, name)
		setup, recorded := r.Setup(c.ID, name)
		arm := measure(name, c, t, control)
		arm.Programs = ProgramsOf(c, setup)
		arm.noWitness = result.NoWitness
		e := evidence{
			Counts: t.Counts, stalledAfterRepair: t.stalledAfterRepair, swap: r.Swap(c.ID, name),
			control: control, sameAsControl: runAlike(setup, controlSetup), maxRate: r.Run.MaxRate,
		}
		if recorded {
			e.setup = &setup
		}
		ruled := rule(arm, e)
		arm.Verdict = ruled.verdict
		arm.Reason = ruled.reason
		arm.TrialsNeeded = ruled.trialsNeeded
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

// hasWitness reads the schedule itself, since the first release recorded every
// trial of a schedule without a witness as witnessed.
func hasWitness(s *record.Schedule) bool {
	var fields struct{ Witness []yaml.Node }
	return yaml.Unmarshal([]byte(s.YAML), &fields) == nil && len(fields.Witness) > 0
}

func (r *Report) warnOfMissingWitnesses() {
	var scenarios []string
	for _, result := range r.Results {
		passed := slices.ContainsFunc(result.Arms, func(a Arm) bool { return a.TestsFix() && a.Verdict.Good() })
		if result.NoWitness && passed && !slices.Contains(scenarios, result.Scenario) {
			scenarios = append(scenarios, result.Scenario)
			r.Warn("The schedule of %s has no witness. Its clean trials show that every step fired, and not that the subject met the race.", result.Scenario)
		}
	}
}

// Warn adds a warning, unless the report has it already.
func (r *Report) Warn(format string, args ...any) {
	warning := fmt.Sprintf(format, args...)
	if !slices.Contains(r.Warnings, warning) {
		r.Warnings = append(r.Warnings, warning)
	}
}
