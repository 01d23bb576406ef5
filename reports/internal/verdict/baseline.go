package verdict

import (
	"maps"
	"slices"
	"time"

	"github.com/wedge-k8s/wedge/reports/internal/runfolder"
	"github.com/wedge-k8s/wedge/reports/internal/stats"
	"github.com/wedge-k8s/wedge/reports/record"
)

// Earlier is a run that another is compared with, judged and without its trials.
type Earlier struct {
	run     record.Run
	results []Result
	// incomplete says that the run lacks a part of its plan.
	incomplete bool
}

// NewEarlier keeps what a comparison needs of a run.
func NewEarlier(r *runfolder.Records) Earlier {
	rep := Judge(r)
	return Earlier{run: r.Run, results: rep.Results, incomplete: len(rep.Incomplete) > 0}
}

// Baselines says which earlier runs a report was compared with.
type Baselines struct {
	Runs int `json:"runs"`
	// First and Last are when the oldest and the newest started.
	First time.Time `json:"first"`
	Last  time.Time `json:"last"`
}

// armInRun is an arm as one run had it.
type armInRun struct {
	Arm
	started    time.Time
	incomplete bool
}

// compare gives each arm its histories, and tests them.
func (r *Report) compare(run record.Run, earlier []Earlier) {
	if len(earlier) == 0 {
		return
	}
	earlier = r.distinct(run, earlier)
	var findings, drifts []*History
	used := map[time.Time]bool{}
	for i, c := range run.Cases {
		result := r.Results[i]
		compared := false
		for k := range result.Arms {
			arm := &result.Arms[k]
			runs := pastOf(c, result, *arm, earlier)
			if len(runs) == 0 || arm.Trials == 0 {
				continue
			}
			for _, past := range runs {
				used[past.started] = true
			}
			runs = append(runs, armInRun{*arm, run.Started, len(r.Incomplete) > 0})
			arm.Baseline = newHistory(runs, Arm.Bad)
			arm.Followed = otherHistories(runs)
			compared = compared || arm.Baseline != nil
			switch {
			case arm.Baseline == nil:
			case arm.Arm != record.Unfixed || len(result.Arms) == 1:
				findings = append(findings, arm.Baseline)
			default:
				// A control is meant to stick. A change either way says that the machine has changed.
				control := newHistory(runs, Arm.Bad)
				control.eitherWay = true
				arm.Followed = slices.Insert(arm.Followed, 0, control)
			}
			drifts = append(drifts, arm.Followed...)
		}
		if !compared {
			r.Warn("%s was not compared: no baseline has trials of its arms with the same timing, cluster, schedule and parameters.", c.ID)
		}
	}
	testTogether(findings)
	testTogether(drifts)
	for _, h := range findings {
		h.Regression = h.Moved != ""
	}
	r.warnOfDrifts()
	if starts := slices.SortedFunc(maps.Keys(used), time.Time.Compare); len(starts) > 0 {
		r.Baselines = &Baselines{Runs: len(starts), First: starts[0], Last: starts[len(starts)-1]}
	}
}

// distinct puts the earlier runs in order, and leaves out repeats.
func (r *Report) distinct(run record.Run, earlier []Earlier) []Earlier {
	var all []Earlier
	seen := map[string]bool{runfolder.Identity(run): true}
	for _, e := range earlier {
		if seen[runfolder.Identity(e.run)] {
			r.Warn("A baseline that repeats this run or another baseline was left out.")
			continue
		}
		seen[runfolder.Identity(e.run)] = true
		all = append(all, e)
	}
	slices.SortStableFunc(all, func(a, b Earlier) int { return a.run.Started.Compare(b.run.Started) })
	return all
}

// pastOf finds an arm in each earlier run that has trials of it.
func pastOf(c record.Case, result Result, arm Arm, earlier []Earlier) []armInRun {
	var runs []armInRun
	for _, e := range earlier {
		i := slices.IndexFunc(e.run.Cases, func(old record.Case) bool { return old.ID == c.ID && sameFault(c, old) })
		if i < 0 {
			continue
		}
		old := e.results[i].Arm(arm.Arm)
		if old == nil && arm.TestsFix() {
			// Tonight's candidate may follow a night of the fixed release, or the reverse.
			if d := e.results[i].Deciding(); d.TestsFix() && d.Mitigation == arm.Mitigation && result.Arm(d.Arm) == nil {
				old = &d
			}
		}
		if old != nil && old.Trials > 0 {
			runs = append(runs, armInRun{*old, e.run.Started, e.incomplete})
		}
	}
	return runs
}

// sameFault says whether two cases expose a subject to the same fault. The
// binaries may differ: that is what a baseline is for.
func sameFault(a, b record.Case) bool {
	steps := func(c record.Case) []string {
		if c.Schedule == nil {
			return nil
		}
		return c.Schedule.Steps
	}
	return a.Scenario == b.Scenario && a.Timing == b.Timing && a.Cluster == b.Cluster &&
		maps.Equal(a.Set, b.Set) && slices.Equal(steps(a), steps(b))
}

// otherHistories follows each outcome that the stuck rate leaves out, if the arm has ever had it.
func otherHistories(runs []armInRun) []*History {
	var all []*History
	for _, outcome := range []record.Outcome{record.Stalled, record.Missed, record.Error} {
		if !slices.ContainsFunc(runs, func(run armInRun) bool { return run.of(outcome) > 0 }) {
			continue
		}
		all = append(all, newHistory(runs, func(a Arm) Fraction {
			return Fraction{Share: stats.Share{K: a.of(outcome), N: a.Trials}, Of: string(outcome)}
		}))
	}
	return all
}

func (r *Report) warnOfDrifts() {
	for _, result := range r.Results {
		for _, arm := range result.Arms {
			for _, h := range arm.Followed {
				if h.Moved != "" {
					r.Warn("In the %s arm of %s, %s.", arm.Arm, result.Case, h.Change())
				}
			}
		}
	}
}
