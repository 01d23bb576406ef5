package verdict

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/wedge-k8s/wedge/reports/internal/stats"
	"github.com/wedge-k8s/wedge/reports/journal"
	"github.com/wedge-k8s/wedge/reports/record"
)

// Baseline sets an arm against the same arm of earlier runs.
type Baseline struct {
	// Trend runs from the oldest baseline to this run. The test is between its last two points.
	Trend []Point `json:"trend"`
	// P is Fisher's, for this run being worse, and AdjustedP is after Holm's
	// correction. Both are nil for a control, which is drawn but not tested.
	P          *float64 `json:"p,omitempty"`
	AdjustedP  *float64 `json:"adjustedP,omitempty"`
	Regression bool     `json:"regression"`
}

// Point is an arm's share of bad trials in one run: those that stuck or, in an
// arm that repairs, those that did not heal.
type Point struct {
	Started time.Time `json:"started"`
	Version string    `json:"version"`
	stats.Share
	Interval stats.Interval `json:"interval"`
}

func point(run record.Run, arm Arm) Point {
	bad := arm.StuckShare()
	if healed := arm.HealedShare(); arm.Repairs() {
		bad = stats.Share{K: healed.N - healed.K, N: healed.N}
	}
	return Point{Started: run.Started, Version: arm.Subject.Version, Share: bad, Interval: bad.Wilson()}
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

// compare tests each arm against the latest baseline that has it.
func (r *Report) compare(run record.Run, baselines []*journal.Records) {
	baselines = slices.Clone(baselines)
	slices.SortStableFunc(baselines, func(a, b *journal.Records) int { return a.Run.Started.Compare(b.Run.Started) })
	seen := map[string]bool{run.ID: true}
	for _, b := range baselines {
		if seen[b.Run.ID] && b.Run.ID != "" {
			r.Warnings = append(r.Warnings, "A baseline that repeats this run or another baseline was left out.")
			continue
		}
		seen[b.Run.ID] = true
		r.addPoints(run, b)
	}
	var tested []*Baseline
	var ps []float64
	for _, result := range r.Results {
		compared := false
		for _, arm := range result.Arms {
			b := arm.Baseline
			if b == nil {
				continue
			}
			compared = true
			before, now := b.Trend[len(b.Trend)-1], point(run, arm)
			b.Trend = append(b.Trend, now)
			// A control is meant to stick, unless it is all that the run looks at.
			if arm.Arm != record.Unfixed || len(result.Arms) == 1 {
				tested, ps = append(tested, b), append(ps, stats.Fisher(now.Share, before.Share))
			}
		}
		if !compared && len(baselines) > 0 {
			r.Warnings = append(r.Warnings, fmt.Sprintf(
				"%s was not compared: no baseline has trials of its arms with the same timing, cluster, schedule and parameters.", result.Case))
		}
	}
	for i, adjusted := range stats.Holm(ps) {
		tested[i].P, tested[i].AdjustedP, tested[i].Regression = &ps[i], &adjusted, stats.Significant(adjusted)
	}
}

func (r *Report) addPoints(run record.Run, baseline *journal.Records) {
	earlier := Judge(baseline)
	for i, c := range run.Cases {
		j := slices.IndexFunc(baseline.Run.Cases, func(old record.Case) bool { return old.ID == c.ID && sameFault(c, old) })
		if j < 0 {
			continue
		}
		for k := range r.Results[i].Arms {
			arm := &r.Results[i].Arms[k]
			old := earlier.Results[j].Arm(arm.Arm)
			if old == nil && arm.TestsFix() {
				// Tonight's candidate may follow a night of the fixed release, or the reverse.
				if d := earlier.Results[j].Deciding(); d.TestsFix() && d.Mitigation == arm.Mitigation && r.Results[i].Arm(d.Arm) == nil {
					old = &d
				}
			}
			if old == nil || point(baseline.Run, *old).N == 0 || point(run, *arm).N == 0 {
				continue
			}
			if arm.Baseline == nil {
				arm.Baseline = &Baseline{}
			}
			arm.Baseline.Trend = append(arm.Baseline.Trend, point(baseline.Run, *old))
		}
	}
}
