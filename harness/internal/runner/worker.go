package runner

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/wedge-k8s/wedge/harness/internal/lane"
	"github.com/wedge-k8s/wedge/harness/internal/trial"
	"github.com/wedge-k8s/wedge/reports/record"
)

// work runs a turn's rounds on lanes of its own. Trials start in their seeded
// order, so no arm gets ahead of another and a noisy minute hits all alike.
func (e *execution) work(ctx context.Context, t *turn) {
	pools := make([]*lane.Pool, len(t.lanes))
	for i, arms := range t.lanes {
		pools[i] = lane.NewPool(arms[0].LaneConfig(e.Dir, e.Say), 1, t.trialsPerLane)
	}
	var trials errgroup.Group
	trials.SetLimit(t.cost.lanes * t.trialsPerLane)
	for ctx.Err() == nil {
		for _, pool := range pools {
			t.slowestStart = max(t.slowestStart, pool.LastStart())
		}
		round, ok := e.queue.nextRound(t, time.Now())
		if !ok {
			break
		}
		for _, arm := range inSeededOrder(t.arms, roundSeed(e.Run.Seed, t.of.ID, round)) {
			seat := pools[t.laneOf(arm)].Take()
			leave := e.throttle.enter()
			trials.Go(func() error {
				ended := e.runTrial(ctx, seat, t.standing, arm, round)
				leave(suffered(ended, t.of.Timing))
				return nil
			})
		}
	}
	_ = trials.Wait() // No trial returns an error.

	var closing errgroup.Group
	for _, pool := range pools {
		closing.Go(pool.Close)
	}
	if err := closing.Wait(); err != nil {
		e.Say("warning: closing a lane: " + err.Error())
	}
}

// runTrial runs one trial and records it. One that is no longer wanted has no outcome.
func (e *execution) runTrial(ctx context.Context, seat *lane.Seat, s *standing, arm *Arm, round int) (ended record.Trial) {
	if ctx.Err() != nil || !s.wants(arm.Name) || s.finishedEarlier(arm.Name, round) {
		seat.Leave(true)
		return record.Trial{}
	}
	spec := arm.Spec(e.Run.Seed, round, e.Remediator)
	spec.Keep = e.Keep
	// The result is recorded before the seat is given back, so the next trial knows whether it is still wanted.
	trial.Run(ctx, seat, spec, func(result trial.Result) {
		result.ID = trialID(s.of.ID, arm.Name, round)
		result.Case = s.of.ID
		result.Arm = arm.Name
		result.Round = round
		result.Seed = int64(spec.Seed)
		ended = result.Trial
		if err := e.record(s, arm, result); err != nil {
			e.abort(fmt.Errorf("the run cannot go on, and --resume will take it up again: %w", err))
		}
	})
	return ended
}

func (e *execution) record(s *standing, arm *Arm, result trial.Result) error {
	if result.Outcome == "" {
		return nil
	}
	if result.NotApplicable != "" {
		s.drop(arm.Name)
		setup := arm.Setup()
		setup.NotApplicable = result.NotApplicable
		return e.Journal.Setup(setup)
	}
	var artifacts *record.Artifacts
	if s.count(result.Trial) && result.Artifacts != nil {
		artifacts = result.Artifacts()
	}
	if err := e.Journal.Trial(result.Trial, artifacts); err != nil {
		return err
	}
	e.Finished(result.Trial)
	if s.countStart(arm.Name, !result.NeverStarted) {
		s.drop(arm.Name)
		e.Say(fmt.Sprintf("giving up the %s arm of %s: it failed to start %d times", arm.Name, s.of.ID, maxFailedStarts))
	}
	return nil
}
