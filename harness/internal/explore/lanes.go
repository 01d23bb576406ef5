package explore

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/wedge-k8s/wedge/clusters/binaries"
	"github.com/wedge-k8s/wedge/harness/internal/lane"
	"github.com/wedge-k8s/wedge/harness/internal/plan"
	"github.com/wedge-k8s/wedge/harness/internal/runner"
	"github.com/wedge-k8s/wedge/harness/internal/trial"
	"github.com/wedge-k8s/wedge/harness/internal/workdir"
	"github.com/wedge-k8s/wedge/harness/schedule"
	"github.com/wedge-k8s/wedge/reports/record"
)

// defaultLanes keeps the order of a search meaningful: the likeliest are tried first, not all at once.
const defaultLanes = 4

// DefaultLanes returns how many of the machine's lanes a search takes unless it is told.
func DefaultLanes(available int) int { return min(available, defaultLanes) }

// Request narrows a request to the arm that is searched: the candidate, or else the control.
func Request(r plan.Request) plan.Request {
	r.Timing = record.Forced
	r.Arms = []record.Arm{record.Unfixed}
	if r.Picks.Has(record.Candidate) {
		r.Arms = []record.Arm{record.Candidate}
	}
	return r
}

// SearchCase searches the one arm of a case on warm lanes, and goes on from what the folder holds.
// It sets Subjects, Settle, Run and Store of the options.
func SearchCase(ctx context.Context, store *binaries.Store, c *plan.Case, folder Folder, options Options) (_ *State, err error) {
	state, err := folder.Load()
	if err != nil {
		return nil, err
	}
	arms, err := runner.Fetch(ctx, store, c)
	if err != nil {
		return nil, err
	}
	arm := arms[0]
	if err := folder.Journal.Setup(arm.Setup()); err != nil {
		return nil, err
	}
	work, err := workdir.Create()
	if err != nil {
		return nil, err
	}
	pool := lane.NewPool(arm.LaneConfig(work.Path, options.Say), options.Lanes, 1)
	defer func() { err = errors.Join(err, pool.Close(), work.Remove()) }()

	options.Subjects = subjectsOf(c.Scenario)
	options.Settle = c.Record.Settle
	options.Store = folder
	options.Run = func(ctx context.Context, number int, s *schedule.Schedule, settle time.Duration) (name string, result trial.Result) {
		spec := arm.Spec(options.Seed, number, nil)
		spec.Schedule = s
		spec.Settle = settle
		// The generic oracles wait by themselves. Without them, the trial's end may be learnt from.
		spec.WaitForRetries = s == nil || s.Undisturbed == nil
		trial.Run(ctx, pool.Take(), spec, func(r trial.Result) { result = r })
		result.Seed = int64(spec.Seed)
		return spec.Name, result
	}
	options.Say(fmt.Sprintf("exploring %s %s with seed %d on %d lanes", c.Record.Subject, arm.Subject.Version, options.Seed, options.Lanes))
	return state, Search(ctx, options, state)
}
