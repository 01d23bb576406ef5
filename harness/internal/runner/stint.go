package runner

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/wedge-k8s/wedge/harness/internal/lane"
	"github.com/wedge-k8s/wedge/harness/schedule"
)

const (
	// A stint's lanes are replaced after this many rounds or this long, which
	// keeps their memory and disk flat and gives other cases their turn.
	stintRounds = 50
	stintTime   = 5 * time.Minute
	// nodesPerLane is how many per-node trials share a control plane, and
	// nodesPerWeight how many of them cost as much as a lane.
	nodesPerLane   = 10
	nodesPerWeight = 5
)

// layout is how a case's arms are put on lanes.
type layout struct {
	// laneOf gives each arm's lane by index, and leaders an arm for each lane.
	laneOf  map[*Arm]int
	leaders []*Arm
	// slots is the number of trials at once on a lane, and weight what a stint counts towards --parallel.
	slots  int
	weight int64
}

func (s *series) layout() layout {
	l := layout{laneOf: map[*Arm]int{}, slots: 1}
	for _, arm := range s.arms {
		at := slices.IndexFunc(l.leaders, arm.sharesLane)
		if at < 0 {
			at, l.leaders = len(l.leaders), append(l.leaders, arm)
		}
		l.laneOf[arm] = at
	}
	subject := s.of.Scenario.Subject
	if subject.PerNode && s.Keep == nil && s.of.Record.Cluster == "envtest" && !holdsOthersWatches(s.of.Schedule, subject.Program.Name) {
		l.slots = min(nodesPerLane, 2*s.Parallel-1)
	}
	l.weight = int64(min(len(l.leaders)*(1+l.slots/nodesPerWeight), s.Parallel))
	return l
}

// holdsOthersWatches reports whether a schedule could stop a watch that serves
// a whole cluster, and with it every other trial there.
func holdsOthersWatches(s *schedule.Schedule, subject string) bool {
	return s != nil && slices.ContainsFunc(s.Steps, func(step schedule.Step) bool {
		matcher := s.Matchers[step.Hold+step.Delay]
		return matcher.Verb == "watch" && matcher.Client != subject
	})
}

// stint runs rounds on lanes of its own. Trials start in their seeded order, so
// no arm gets ahead of another and a noisy minute hits all alike.
func (s *series) stint(ctx context.Context, l layout) {
	if s.of.Record.Cluster == "kind" && len(l.leaders) > s.Parallel && s.Run.For == 0 {
		s.stintInTurn(ctx, l)
		return
	}
	lanes, slots := make([]*lane.Lane, len(l.leaders)), make([]chan struct{}, len(l.leaders))
	for i, leader := range l.leaders {
		lanes[i], slots[i] = leader.NewLane(s.Remediator, s.Dir), make(chan struct{}, l.slots)
	}
	busy := make(chan struct{}, int(l.weight)*l.slots)
	var running sync.WaitGroup
	for taken, end := 0, time.Now().Add(s.stintLength()); s.goesOn(taken, end) && ctx.Err() == nil; taken++ {
		round, ok := s.takeRound()
		if !ok {
			break
		}
		for _, arm := range turns(s.arms, roundSeed(s.Run.Seed, s.of.Record.ID, round)) {
			at := l.laneOf[arm]
			slots[at] <- struct{}{}
			busy <- struct{}{}
			running.Go(func() {
				defer func() { <-slots[at]; <-busy }()
				if ctx.Err() == nil && s.wanted(arm, round) {
					s.trial(ctx, lanes[at], arm, round)
				}
			})
		}
	}
	running.Wait()
	for _, l := range lanes {
		running.Go(func() {
			if err := l.Close(); err != nil {
				s.Warn("closing a lane: " + err.Error())
			}
		})
	}
	running.Wait()
}

// goesOn reports whether a stint takes another round. Past its limits it still
// takes its share of a case's last rounds, which would not pay for fresh lanes.
func (s *series) goesOn(taken int, end time.Time) bool {
	return taken == 0 || taken < stintRounds && time.Now().Before(end) || !s.wantsStint()
}

// stintInTurn has one lane at a time run its arms' share of the rounds. That
// gives up the even mix of arms, where clusters are too heavy to stand side by side.
func (s *series) stintInTurn(ctx context.Context, l layout) {
	var rounds []int
	for len(rounds) < stintRounds {
		round, ok := s.takeRound()
		if !ok {
			break
		}
		rounds = append(rounds, round)
	}
	for at, leader := range l.leaders {
		on := leader.NewLane(s.Remediator, s.Dir)
		for _, round := range rounds {
			for _, arm := range turns(s.arms, roundSeed(s.Run.Seed, s.of.Record.ID, round)) {
				if l.laneOf[arm] == at && ctx.Err() == nil && s.wanted(arm, round) {
					s.trial(ctx, on, arm, round)
				}
			}
		}
		if err := on.Close(); err != nil {
			s.Warn("closing a lane: " + err.Error())
		}
	}
}

// stintLength lets every case of a short timed run have its turn.
func (s *series) stintLength() time.Duration {
	longest := stintTime
	if s.of.Record.Cluster == "kind" {
		longest *= 4 // Its clusters take that much longer to start.
	}
	if s.Run.For == 0 {
		return longest
	}
	turns := max(1, 3*len(s.Run.Cases)/s.Parallel+1)
	return min(longest, s.Run.For/time.Duration(turns+1))
}
