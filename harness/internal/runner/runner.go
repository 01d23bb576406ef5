// Package runner runs a plan's trials on lanes, side by side, and records them.
package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/wedge-k8s/wedge/clusters/binaries"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/lane"
	"github.com/wedge-k8s/wedge/harness/internal/plan"
	"github.com/wedge-k8s/wedge/internal/pause"
	"github.com/wedge-k8s/wedge/reports/record"
)

// Journal is where records go.
type Journal interface {
	Setup(record.Setup) error
	Trial(record.Trial, *record.Artifacts) error
}

// Tally counts a case's outcomes by arm.
type Tally map[record.Arm]map[record.Outcome]int

// Options describe a run.
type Options struct {
	Run record.Run
	// Done holds the trials that an earlier attempt at this run finished.
	Done       []record.Trial
	Journal    Journal
	Store      *binaries.Store
	Remediator harness.Remediator
	// Dir is for the lanes' files.
	Dir string
	// Parallel is the number of lanes side by side. With Sparing, one case
	// takes all of them only if the cores have time for them.
	Parallel int
	Sparing  bool
	// Enough, if set, says when an arm needs no more trials.
	Enough func(Tally, record.Arm) bool
	// Keep, if set, is offered the cluster of each trial that ends stuck.
	Keep func(*lane.Kept) bool
	// Finished is told of each recorded trial, and Warn of trouble that spoils none.
	Finished func(record.Trial)
	Warn     func(string)
}

// Runner runs cases.
type Runner struct {
	Options
	lanes *semaphore.Weighted
	// left is how long a timed run may still take, and end when that is. The
	// clock starts with the first lane, since building binaries is not soaking.
	left time.Duration
	end  func() time.Time
}

// New returns a runner.
func New(options Options) *Runner {
	r := &Runner{Options: options, lanes: semaphore.NewWeighted(int64(options.Parallel))}
	r.left = options.Run.For - timeSpent(options.Done)
	r.end = sync.OnceValue(func() time.Time { return time.Now().Add(r.left) })
	return r
}

// timeSpent adds up the time in which trials were running, or about to.
func timeSpent(done []record.Trial) (spent time.Duration) {
	const longestGap = 30 * time.Second
	var reached time.Time
	for _, t := range done { // The journal has them in the order in which they ended.
		if ended := t.Started.Add(t.Took); ended.After(reached) {
			spent, reached = spent+min(ended.Sub(reached), t.Took+longestGap), ended
		}
	}
	return spent
}

func (r *Runner) timeIsUp() bool { return r.Run.For > 0 && time.Now().After(r.end()) }

// FetchError is a case that could not run for want of a binary.
type FetchError struct{ Err error }

func (e FetchError) Error() string { return e.Err.Error() }

// Cases runs the cases, each as soon as its own binaries are ready. If ctx
// ends, the trials under way are dropped and the finished ones stay recorded.
func (r *Runner) Cases(ctx context.Context, cases ...*plan.Case) error {
	work, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	failures := make([]error, len(cases))
	var all sync.WaitGroup
	for i, c := range cases {
		all.Go(func() {
			if pause.For(work, handicap(c, cases)) == nil {
				failures[i] = r.runCase(work, abort, c)
			}
		})
	}
	all.Wait()
	if ctx.Err() != nil {
		return nil
	}
	if err := context.Cause(work); err != nil {
		return fmt.Errorf("the run cannot go on, and --resume will take it up again: %w", err)
	}
	return errors.Join(failures...)
}

// handicap lets per-node cases reach the lanes first, if their binaries are cached.
// They are the longest and mostly wait, so at a run's end they would leave the cores idle.
func handicap(c *plan.Case, all []*plan.Case) time.Duration {
	perNode := func(c *plan.Case) bool { return c.Scenario.Subject.PerNode }
	if perNode(c) || !slices.ContainsFunc(all, perNode) {
		return 0
	}
	return 2 * time.Second
}

func (r *Runner) runCase(ctx context.Context, abort context.CancelCauseFunc, c *plan.Case) error {
	if c.CannotRun != "" {
		r.Warn(c.Record.ID + " cannot run on this machine: " + c.CannotRun)
		return r.CannotRun(c.Record, c.CannotRun)
	}
	arms, err := Fetch(ctx, r.Store, c)
	if ctx.Err() != nil {
		return nil
	} else if err != nil {
		return errors.Join(FetchError{fmt.Errorf("%s: %w", c.Record.ID, err)}, r.CannotRun(c.Record, err.Error()))
	}
	for _, arm := range arms {
		if err := r.Journal.Setup(arm.Setup()); err != nil {
			return err
		}
	}
	newSeries(r, c, arms, abort).run(ctx)
	return nil
}

// CannotRun records why a case has no trials, unless an earlier attempt ran some.
func (r *Runner) CannotRun(c record.Case, reason string) error {
	for _, done := range r.Done {
		if done.Case == c.ID {
			return nil
		}
	}
	for _, arm := range c.Arms {
		if err := r.Journal.Setup(record.Setup{Case: c.ID, Arm: arm, Subject: record.Binary{Name: c.Subject}, CannotRun: reason}); err != nil {
			return err
		}
	}
	return nil
}
