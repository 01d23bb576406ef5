// Package repair carries out the plans of confirmed findings on a live cluster.
// Each is judged again on fresh reads, backed up, written under preconditions,
// recorded in an Event, and checked afterwards.
package repair

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/wedge-k8s/wedge/remediator/internal/live"
	"github.com/wedge-k8s/wedge/remediator/internal/rules"
)

// The breaker refuses a repair of an object or node that has had this many within the window.
const (
	BreakerLimit  = 3
	BreakerWindow = 24 * time.Hour
)

// workers is how many repairs are under way at once.
const workers = 16

// Outcome is what became of a finding.
type Outcome string

// The outcomes. After the first two, nothing is left stuck.
const (
	Repaired   Outcome = "repaired"   // written, and the state is gone
	Resolved   Outcome = "resolved"   // no longer stuck when read again; nothing was written
	Planned    Outcome = "planned"    // a dry run would have repaired it
	Unverified Outcome = "unverified" // written, but the state was not seen to go
	Withheld   Outcome = "withheld"   // there is no safe remedy
	Changed    Outcome = "changed"    // a precondition stopped the write
	Deferred   Outcome = "deferred"   // over a limit, or interrupted
	Tripped    Outcome = "tripped"    // the breaker refused it
	Failed     Outcome = "failed"
)

// Result is a finding and what was done about it.
type Result struct {
	rules.Finding
	Outcome Outcome `json:"outcome"`
	// Detail says why, where the outcome does not.
	Detail string `json:"detail,omitempty"`
	Backup string `json:"backup,omitempty"`
}

// Stuck reports whether the finding still stands.
func (r Result) Stuck() bool { return r.Outcome != Repaired && r.Outcome != Resolved }

// Options steer a pass.
type Options struct {
	Rules rules.Options
	// Apply is unset for a dry run.
	Apply bool
	// Backups is the folder for backups.
	Backups string
	// Wait is how long to wait for a repaired state to go.
	Wait time.Duration
	// Limit, if set, is asked before each repair, in order, and returns why it must be left for later.
	Limit func(rules.Finding) (reason string)
}

// AtMost returns a Limit that lets n repairs through.
func AtMost(n int) func(rules.Finding) string {
	left := n
	return func(rules.Finding) string {
		if left--; left < 0 {
			return fmt.Sprintf("Over the limit of %d repairs a run (--max).", n)
		}
		return ""
	}
}

type pass struct {
	Options
	cluster *live.Cluster
	backups *backups
}

// Run returns one result for each finding, in order. Once ctx ends it starts
// no repair, but finishes the writes of those that it has begun.
func Run(ctx context.Context, cluster *live.Cluster, findings []rules.Finding, o Options) ([]Result, error) {
	b, err := openBackups(o.Backups)
	if err != nil {
		return nil, err
	}
	p := pass{o, cluster, b}
	results := make([]Result, len(findings))
	var group errgroup.Group
	group.SetLimit(workers)
	for i, f := range findings {
		r := &results[i]
		r.Finding = f
		if r.Outcome, r.Detail = p.admit(&f); r.Outcome == Planned && o.Apply {
			group.Go(func() error {
				r.Outcome, r.Detail = p.repair(ctx, r)
				return nil
			})
		}
	}
	err = group.Wait()
	p.verify(ctx, results)
	return results, err
}

// admit decides, with no request, whether a finding gets a repair in this pass.
func (p pass) admit(f *rules.Finding) (Outcome, string) {
	if f.Plan == nil {
		return Withheld, f.Advice
	}
	switch count, last := p.backups.history(f, time.Now().Add(-BreakerWindow)); {
	case count >= BreakerLimit:
		return Tripped, fmt.Sprintf("This %s has been repaired %d times within %.0f hours and is stuck again. A person is needed.",
			f.Plan.Counted.Kind(), count, BreakerWindow.Hours())
	case f.Plan.Pause > 0 && time.Since(last) < f.Plan.Pause:
		return Deferred, fmt.Sprintf("The last repair was less than %s ago, and may yet work.", f.Plan.Pause)
	}
	if p.Limit != nil {
		if reason := p.Limit(*f); reason != "" {
			return Deferred, reason
		}
	}
	return Planned, ""
}

// repair takes a finding as far as its last write; verify goes on from there.
func (p pass) repair(ctx context.Context, r *Result) (Outcome, string) {
	view := p.cluster.Fresh(ctx)
	f := r.Recheck(view, p.Rules)
	switch {
	case ctx.Err() != nil:
		return Deferred, "Interrupted."
	case view.Err() != nil:
		return Failed, view.Err().Error()
	case f == nil:
		return Resolved, ""
	}
	f.Waiting, f.WaitingCount = r.Waiting, r.WaitingCount
	r.Finding = *f
	if f.Plan == nil {
		return Withheld, f.Advice
	}

	object, err := view.JSON(f.Plan.Target)
	if errors.Is(err, live.ErrChanged) {
		return Changed, changed
	} else if err != nil {
		return Failed, err.Error()
	}
	if r.Backup, err = p.backups.save(f, object); err != nil {
		return Failed, "nothing was written, for lack of a backup: " + err.Error()
	}

	steady := context.WithoutCancel(ctx)
	switch sent, err := p.write(steady, f.Plan); {
	case errors.Is(err, live.ErrChanged) && sent == 0:
		p.backups.discard(f)
		r.Backup = ""
		if p.healed(p.cluster.Fresh(ctx), f) == nil {
			return Resolved, ""
		}
		return Changed, changed
	case errors.Is(err, live.ErrChanged):
		// Its own controller often takes the last step, once the first has woken it.
		if p.healed(p.cluster.Fresh(steady), f) != nil {
			return Changed, changed
		}
	case err != nil:
		return Failed, fmt.Sprintf("write %d of %d: %v", sent+1, len(f.Plan.Writes), err)
	}

	if err := p.cluster.Event(steady, *f); err != nil {
		// A namespace that is being deleted takes no Events, and is a common home of stuck objects.
		return Unverified, "No Event could be left: " + err.Error()
	}
	return Unverified, ""
}

const changed = "It changed after it was read. The next run will judge it afresh."

// write sends a plan's writes, each conditional on the result of the one
// before, and returns how many went through.
func (p pass) write(ctx context.Context, plan *rules.Plan) (sent int, err error) {
	version := plan.Target.Metadata().ResourceVersion
	for i, w := range plan.Writes {
		if version, err = p.cluster.Write(ctx, plan.Target, version, w); err != nil {
			return i, err
		}
	}
	return len(plan.Writes), nil
}
