package repair

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wedge-k8s/wedge/remediator/internal/live"
	"github.com/wedge-k8s/wedge/remediator/internal/rules"
)

// many is the number of repairs from which listing their kinds costs less than asking about each.
const many = 100

var errStillThere = errors.New("the state is still there")

// verify waits for the state behind each written repair to go, and marks those repaired.
func (p pass) verify(ctx context.Context, results []Result) {
	var pending []*Result
	for i := range results {
		if results[i].Outcome == Unverified {
			pending = append(pending, &results[i])
		}
	}
	lastSeen, deadline := map[*Result]error{}, time.Now().Add(p.Wait)
	for pause := 50 * time.Millisecond; len(pending) > 0; pause = min(2*pause, 2*time.Second) {
		view := p.viewOf(ctx, pending)
		pending = slices.DeleteFunc(pending, func(r *Result) bool {
			if lastSeen[r] = p.healed(view, &r.Finding); lastSeen[r] == nil {
				r.Outcome = Repaired
			}
			return r.Outcome == Repaired
		})
		if len(pending) == 0 || ctx.Err() != nil || !time.Now().Before(deadline) {
			break
		}
		select {
		case <-time.After(min(pause, time.Until(deadline))):
		case <-ctx.Done():
		}
	}
	for _, r := range pending {
		r.Detail = strings.TrimSpace(fmt.Sprintf("The repair was written, but %v. %s", lastSeen[r], r.Detail))
	}
}

func (p pass) viewOf(ctx context.Context, pending []*Result) *live.View {
	if len(pending) < many {
		return p.cluster.Fresh(ctx)
	}
	// The user may have rights in that one namespace only.
	namespace := pending[0].Namespace
	if slices.ContainsFunc(pending, func(r *Result) bool { return r.Namespace != namespace }) {
		namespace = ""
	}
	return p.cluster.Survey(ctx, namespace, p.Rules)
}

// healed returns nil if the view shows that the finding's state is gone.
func (p pass) healed(view *live.View, f *rules.Finding) error {
	gone := f.Healed(view, p.Rules)
	if err := view.Err(); err != nil {
		return fmt.Errorf("it could not be checked: %w", err)
	}
	if !gone {
		return errStillThere
	}
	return nil
}
