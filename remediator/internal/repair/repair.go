// Package repair carries out the plans of confirmed findings on a live cluster.
// Each is judged again on fresh reads, backed up, written under preconditions,
// recorded in an Event, and checked afterwards.
package repair

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/wedge-k8s/wedge/remediator/internal/live"
	"github.com/wedge-k8s/wedge/remediator/internal/objects"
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
	// Irreversible says that the remedy cannot be undone, and Undo what that means.
	Irreversible bool   `json:"irreversible,omitempty"`
	Undo         string `json:"undo,omitempty"`
	// Recovered says whether the victim of a repaired state was seen to move on,
	// and is nil if that could not be checked. Recovery says what was seen.
	Recovered *bool  `json:"recovered,omitempty"`
	Recovery  string `json:"recovery,omitempty"`

	// mayHaveWritten says that a write went through, or that its fate is not known.
	mayHaveWritten bool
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
	// RecoveryWait is how long after that to wait for its victim to recover.
	RecoveryWait time.Duration
	// Namespace is the one that was scanned, or "" for all.
	Namespace string
	// Max is the most repairs, or 0 for no limit. One that fails and writes nothing does not count.
	Max int
	// Limit, if set, is asked before each repair, in order, and returns why it must be left for later.
	Limit func(rules.Finding) (reason string)
}

type pass struct {
	Options
	cluster *live.Cluster
	backups *backups
	pods    *nodePods
}

// Run returns one result for each finding, in order. Once ctx ends it starts
// no repair, but finishes the writes of those that it has begun.
func Run(ctx context.Context, cluster *live.Cluster, findings []rules.Finding, o Options) ([]Result, error) {
	p := pass{o, cluster, &backups{dir: o.Backups}, &nodePods{byNode: map[string]*recent[[]objects.Object]{}}}
	earlier, err := p.backups.list()
	if err != nil {
		return nil, err
	}
	results := make([]Result, len(findings))
	queue := make([]*Result, len(findings))
	for i, f := range findings {
		results[i].Finding = f
		queue[i] = &results[i]
	}
	// Repairs that always fail must not take the limits' room in every run.
	slices.SortStableFunc(queue, func(a, b *Result) int {
		return earlier.lastFailure(&a.Finding).Compare(earlier.lastFailure(&b.Finding))
	})

	room := cmp.Or(o.Max, len(queue))
	for room > 0 && len(queue) > 0 {
		var batch []*Result
		batch, queue = p.admit(earlier, queue, room)
		if o.Apply {
			p.repairAll(ctx, batch)
		}
		for _, r := range batch {
			if r.Outcome != Failed || r.mayHaveWritten {
				room--
			}
		}
	}
	for _, r := range queue {
		if r.mayRepair(earlier) {
			r.end(Deferred, fmt.Sprintf("Over the limit of %d repairs a run (--max).", o.Max))
		}
	}
	p.verify(ctx, results)
	for i := range results {
		if plan := results[i].Plan; plan != nil {
			results[i].Irreversible, results[i].Undo = plan.Irreversible, plan.Undo
		}
	}
	return results, nil
}

func (r *Result) end(outcome Outcome, detail string) { r.Outcome, r.Detail = outcome, detail }

// admit takes findings from the queue, with no request, until so many are planned.
func (p pass) admit(earlier listing, queue []*Result, most int) (planned, rest []*Result) {
	for len(queue) > 0 && len(planned) < most {
		r := queue[0]
		queue = queue[1:]
		if !r.mayRepair(earlier) {
			continue
		}
		if p.Limit != nil {
			if reason := p.Limit(r.Finding); reason != "" {
				r.end(Deferred, reason)
				continue
			}
		}
		r.end(Planned, "")
		planned = append(planned, r)
	}
	return planned, queue
}

// mayRepair reports whether there is a plan that the breaker allows. If not, it ends the result.
func (r *Result) mayRepair(earlier listing) bool {
	if r.Plan == nil {
		r.end(Withheld, r.Advice)
		return false
	}
	switch count, last := earlier.history(&r.Finding, time.Now().Add(-BreakerWindow)); {
	case count >= BreakerLimit:
		r.end(Tripped, fmt.Sprintf("This %s has been repaired %d times within %.0f hours and is stuck again. A person is needed.",
			r.Plan.Counted.Kind(), count, BreakerWindow.Hours()))
	case r.Plan.Pause > 0 && time.Since(last) < r.Plan.Pause:
		r.end(Deferred, fmt.Sprintf("The last repair was less than %s ago, and may yet work.", r.Plan.Pause))
	default:
		return true
	}
	return false
}

func (p pass) repairAll(ctx context.Context, batch []*Result) {
	var group errgroup.Group
	group.SetLimit(workers)
	for _, r := range batch {
		group.Go(func() error {
			if backup := p.prepare(ctx, r); backup != nil {
				p.write(context.WithoutCancel(ctx), r, backup)
			}
			return nil
		})
	}
	_ = group.Wait() // each result has its own error
}
