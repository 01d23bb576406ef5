package repair

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wedge-k8s/wedge/remediator/internal/live"
	"github.com/wedge-k8s/wedge/remediator/internal/rules"
)

// many is the number of repairs from which listing their kinds costs less than asking about each.
const many = 100

// watched is a written repair whose effect is awaited.
type watched struct {
	*Result
	// missing is why it is not yet known to have worked.
	missing  error
	deadline time.Time
	done     bool
}

// verify waits for each written repair to work, marks those that do as
// repaired, and then waits for their victims.
func (p pass) verify(ctx context.Context, results []Result) {
	var all []*watched
	for i := range results {
		if results[i].Outcome == Unverified {
			all = append(all, &watched{Result: &results[i], deadline: time.Now().Add(p.Wait)})
		}
	}
	pending := slices.Clone(all)
	for pause := 50 * time.Millisecond; len(pending) > 0; pause = min(2*pause, 2*time.Second) {
		p.check(ctx, pending)
		pending = slices.DeleteFunc(pending, func(w *watched) bool { return w.done || !time.Now().Before(w.deadline) })
		if len(pending) == 0 || ctx.Err() != nil {
			break
		}
		last := slices.MaxFunc(pending, func(a, b *watched) int { return a.deadline.Compare(b.deadline) })
		select {
		case <-time.After(min(pause, time.Until(last.deadline))):
		case <-ctx.Done():
		}
	}
	for _, w := range all {
		if w.Outcome == Unverified {
			w.Detail = strings.TrimSpace(fmt.Sprintf("The repair was written, but %v. %s", w.missing, w.Detail))
		}
	}
}

// check reads the cluster once for all the pending repairs.
func (p pass) check(ctx context.Context, pending []*watched) {
	view := p.viewFor(ctx, len(pending))
	verifier := rules.NewVerifier(view, p.Rules)
	for _, w := range pending {
		if w.Outcome == Repaired {
			continue
		}
		w.missing = verifier.Worked(&w.Finding)
		if err := view.Err(); err != nil {
			w.missing = fmt.Errorf("it could not be checked: %w", err)
		}
		if w.missing == nil {
			w.Outcome = Repaired
			w.deadline = time.Now().Add(p.RecoveryWait)
		}
	}
	// These reads come second, so that an error in one cannot void the proof of a repair.
	for _, w := range pending {
		if w.Outcome != Repaired {
			continue
		}
		recovery := verifier.Recovery(&w.Finding)
		if err := view.Err(); err != nil {
			w.Recovered, w.Recovery = nil, "It could not be checked: "+err.Error()
			continue
		}
		w.Recovered, w.Recovery = &recovery.Recovered, recovery.Says
		w.done = recovery.Final
	}
}

func (p pass) viewFor(ctx context.Context, repairs int) *live.View {
	if repairs < many {
		return p.cluster.Fresh(ctx)
	}
	return p.cluster.Survey(ctx, p.Namespace, p.Rules)
}
