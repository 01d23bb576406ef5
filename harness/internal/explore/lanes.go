package explore

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync/atomic"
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

// SearchCase searches the one arm of a case on warm lanes. It sets Subject, Settle and Run of the options.
func SearchCase(ctx context.Context, store *binaries.Store, c *plan.Case, options Options) (_ Summary, err error) {
	arms, err := runner.Fetch(ctx, store, c)
	if err != nil {
		return Summary{}, err
	}
	arm := arms[0]
	work, err := workdir.Create()
	if err != nil {
		return Summary{}, err
	}
	pool := lane.NewPool(arm.LaneConfig(work.Path, options.Say), options.Lanes, 1)
	defer func() { err = errors.Join(err, pool.Close(), work.Remove()) }()

	var started atomic.Int32
	options.Subject = c.Record.Subject
	options.Settle = c.Record.Settle
	options.Run = func(ctx context.Context, s *schedule.Schedule, settle time.Duration) (name string, result trial.Result) {
		seat := pool.Take()
		spec := arm.Spec(options.Seed, int(started.Add(1)), nil)
		spec.Schedule = s
		spec.Settle = settle
		spec.WaitForRetries = s == nil
		trial.Run(ctx, seat, spec, func(r trial.Result) { result = r })
		return spec.Name, result
	}
	options.Say(fmt.Sprintf("exploring %s %s with seed %d on %d lanes", options.Subject, arm.Subject.Version, options.Seed, options.Lanes))
	return Search(ctx, options)
}

// Replays returns a request for each finding, which runs it as an ordinary case.
func (s Summary) Replays(base plan.Request) []plan.Request {
	var requests []plan.Request
	for i, finding := range s.Findings {
		r := base.Variant(fmt.Sprint("finding.", i+1))
		r.Schedule = finding.Schedule
		if r.Schedule == nil {
			r.Timing = record.Natural
			r.Set = searchedValues(r)
		}
		requests = append(requests, r)
	}
	return requests
}

// searchedValues sets every parameter to what it was in the search, so that natural timing draws none.
func searchedValues(r plan.Request) map[string]string {
	set := map[string]string{}
	for _, p := range r.Scenario.Parameters {
		name, _, value := p.Describe()
		set[name] = value
	}
	maps.Copy(set, r.Set)
	return set
}

// Record describes the search as the journal stores it.
func (s Summary) Record(interrupted bool) *record.Search {
	return &record.Search{Derived: s.Derived, Tried: s.Tried, Played: s.Tried - s.Infeasible - s.Failed, Interrupted: interrupted}
}
