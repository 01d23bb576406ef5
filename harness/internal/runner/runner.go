// Package runner runs a plan's trials on lanes, side by side, and records them.
//
// One queue holds the rounds of every case. It gives turns to workers as far as
// one budget allows, and a worker runs its rounds on lanes of its own.
package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/wedge-k8s/wedge/clusters/binaries"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/plan"
	"github.com/wedge-k8s/wedge/harness/internal/trial"
	"github.com/wedge-k8s/wedge/reports/record"
)

// Journal is where records go.
type Journal interface {
	Setup(record.Setup) error
	Trial(record.Trial, *record.Artifacts) error
	TimeUp() error
}

// Options describe a run.
type Options struct {
	Run record.Run
	// Setups and Done hold what an earlier attempt at this run recorded.
	Setups     []record.Setup
	Done       []record.Trial
	Journal    Journal
	Store      *binaries.Store
	Remediator harness.Remediator
	// Dir is for the lanes' files.
	Dir string
	// Parallel is the number of lanes side by side.
	Parallel int
	// Keep, if set, is offered the cluster of each trial that ends stuck.
	Keep func(*trial.Kept) bool
	// Finished is told of each recorded trial, and Say of what else the user should know.
	Finished func(record.Trial)
	Say      func(string)
}

// Runner runs cases.
type Runner struct {
	Options
	budget   budget
	throttle *throttle
}

// New returns a runner.
func New(options Options) *Runner {
	return &Runner{Options: options, budget: machineBudget(options.Parallel), throttle: newThrottle(coreShare, options.Say)}
}

// FetchError is a case that could not run for want of a binary.
type FetchError struct{ Err error }

func (e FetchError) Error() string { return e.Err.Error() }

// execution is one call of [Runner.Cases].
type execution struct {
	*Runner
	queue   *queue
	workers sync.WaitGroup
	abort   context.CancelCauseFunc
}

// Cases runs the cases. If ctx ends, the trials under way are dropped and the finished ones stay recorded.
func (r *Runner) Cases(ctx context.Context, cases ...*plan.Case) error {
	work, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	e := &execution{Runner: r, queue: newQueue(r.Run, r.budget), abort: abort}

	// A case that must be built first joins the others when it is ready. A timed
	// run waits for it, so that building does not use up the case's share of the time.
	var atHand, building sync.WaitGroup
	started := make(chan struct{})
	failures := make([]error, len(cases))
	for i, c := range cases {
		if r.Run.For > 0 || r.isCached(c) {
			atHand.Go(func() { failures[i] = e.enqueue(work, i, c) })
			continue
		}
		building.Go(func() {
			failures[i] = e.enqueue(work, i, c)
			<-started
			e.dispatch(work)
		})
	}
	atHand.Wait()
	e.queue.startClock(time.Now(), r.Run.For-timeSpent(r.Done))
	e.dispatch(work)
	close(started)
	building.Wait()
	e.workers.Wait()

	switch {
	case ctx.Err() != nil:
		return nil
	case work.Err() != nil:
		return context.Cause(work)
	case e.queue.timeIsUp(time.Now()):
		failures = append(failures, r.Journal.TimeUp())
	}
	return errors.Join(failures...)
}

// dispatch starts as many workers as the queue allows. Each does so again when it ends.
func (e *execution) dispatch(ctx context.Context) {
	for ctx.Err() == nil {
		t := e.queue.nextTurn(time.Now())
		if t == nil {
			return
		}
		e.workers.Go(func() {
			e.work(ctx, t)
			e.queue.endTurn(t)
			e.dispatch(ctx)
		})
	}
}

func (r *Runner) isCached(c *plan.Case) bool {
	return !slices.ContainsFunc(c.Pins(), func(pin binaries.Pin) bool { return !r.Store.Has(pin) })
}

// enqueue gets a case's binaries, records its set-ups, and queues its rounds.
func (e *execution) enqueue(ctx context.Context, index int, c *plan.Case) error {
	if err := check(c, e.budget); err != nil {
		e.Say("warning: " + c.Record.ID + " cannot run on this machine: " + err.Error())
		return e.CannotRun(c.Record, err.Error())
	}
	arms, err := Fetch(ctx, e.Store, c)
	if ctx.Err() != nil {
		return nil
	}
	if err != nil {
		return errors.Join(FetchError{fmt.Errorf("%s: %w", c.Record.ID, err)}, e.CannotRun(c.Record, err.Error()))
	}
	for _, arm := range arms {
		if err := checkSameBinaries(e.Setups, arm.Setup()); err != nil {
			e.abort(err)
			return nil
		}
	}
	for _, arm := range arms {
		if err := e.Journal.Setup(arm.Setup()); err != nil {
			return err
		}
	}
	e.queue.add(e.planSeries(index, c, arms)...)
	return nil
}

// CannotRun records why a case has no trials, unless an earlier attempt had its binaries.
func (r *Runner) CannotRun(c record.Case, reason string) error {
	if slices.ContainsFunc(r.Setups, func(s record.Setup) bool { return s.Case == c.ID && s.CannotRun == "" }) {
		return nil
	}
	for _, arm := range c.Arms {
		if err := r.Journal.Setup(record.Setup{Case: c.ID, Arm: arm, Subject: record.Binary{Name: c.Subject}, CannotRun: reason}); err != nil {
			return err
		}
	}
	return nil
}
