package runner

import (
	"slices"
	"time"

	"github.com/wedge-k8s/wedge/harness/internal/lane"
	"github.com/wedge-k8s/wedge/harness/internal/plan"
)

// trialsPerLaneCost is how many trials that share a control plane cost as much as a further lane.
const trialsPerLaneCost = 5

// series is the rounds of one case, and what a worker needs to run them. A round has one trial of each arm.
type series struct {
	*standing
	// index is the case's place in the plan.
	index int
	arms  []*Arm
	// lanes holds the arms that share each of a worker's lanes.
	lanes         [][]*Arm
	trialsPerLane int
	cost          budget
	lifetime      time.Duration

	// The queue's lock guards the rest. nextRound is the first that no worker has taken.
	nextRound int
	// taken counts the rounds that workers have taken, turns the workers that were started, and workers those that run.
	taken, turns, workers int
	// roundTime is how long a round takes on warm lanes, or 0 until that is known.
	roundTime time.Duration
}

// planSeries lays a case's arms out on lanes. There is one series, unless the
// platform's clusters are too heavy to stand side by side: then each lane has its own.
func (r *Runner) planSeries(index int, c *plan.Case, arms []*Arm) []*series {
	lanes := groupByLane(arms)
	groups := [][][]*Arm{lanes}
	if c.Platform.Limits().Heavy && len(lanes) > r.Parallel && r.Run.For == 0 {
		groups = slices.Collect(slices.Chunk(lanes, 1))
	}
	shared := newStanding(c.Record, r.Run.Enough, r.Done)
	var all []*series
	for _, lanes := range groups {
		s := &series{standing: shared, index: index, lanes: lanes, lifetime: c.Platform.Limits().Lifetime, nextRound: r.Run.Shard}
		s.arms = slices.DeleteFunc(slices.Clone(arms), func(a *Arm) bool { return s.laneOf(a) < 0 })
		s.trialsPerLane = r.trialsPerLane(c, len(lanes))
		s.cost.lanes = min(len(lanes)*(1+s.trialsPerLane/trialsPerLaneCost), r.Parallel)
		s.cost.inotify = len(lanes) * inotifyOf(c, s.trialsPerLane)
		all = append(all, s)
	}
	return all
}

func groupByLane(arms []*Arm) (lanes [][]*Arm) {
	for _, arm := range arms {
		if arm.NotApplicable != "" {
			continue
		}
		at := slices.IndexFunc(lanes, func(others []*Arm) bool { return arm.sharesLane(others[0]) })
		if at < 0 {
			lanes = append(lanes, []*Arm{arm})
		} else {
			lanes[at] = append(lanes[at], arm)
		}
	}
	return lanes
}

func (s *series) laneOf(arm *Arm) int {
	return slices.IndexFunc(s.lanes, func(arms []*Arm) bool { return slices.Contains(arms, arm) })
}

// trialsInTurn is how many of a round's trials run one after another, on the busiest lane.
func (s *series) trialsInTurn() (most int) {
	for _, arms := range s.lanes {
		most = max(most, len(arms))
	}
	return most
}

// trialsPerLane is how many of a case's trials run at once on each of so many lanes.
func (r *Runner) trialsPerLane(c *plan.Case, lanes int) int {
	// A cluster that is kept must hold one trial's objects alone.
	if r.Keep != nil || c.Schedule != nil && c.Schedule.DisturbsOthers(c.Record.Subject) {
		return 1
	}
	trials := min(lane.HostingOf(c.Scenario.Subject).TrialsPerLane(), c.Platform.Limits().TrialsPerLane, 2*r.Parallel-1)
	for trials > 1 && lanes*inotifyOf(c, trials) > r.budget.inotify {
		trials--
	}
	return trials
}
