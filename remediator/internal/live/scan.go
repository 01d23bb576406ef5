package live

import (
	"context"
	"slices"
	"time"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
	"github.com/wedge-k8s/wedge/remediator/internal/rules"
)

// confirmAfter is far longer than a healthy controller takes to act on a change.
const confirmAfter = 2 * time.Second

// Scan runs the rules over a namespace, or everywhere for "". It returns what
// it found, and an error for each kind that it could not read.
func (c *Cluster) Scan(ctx context.Context, selected []rules.Rule, namespace string, o rules.Options) ([]rules.Finding, []error) {
	view := c.Survey(ctx, namespace, o)
	findings, errs := c.Confirm(ctx, rules.Scan(view, selected, namespace, o), selected, namespace, o)
	return findings, append(view.Errors(), errs...)
}

// Confirm reads the objects of transient rules' findings again after a moment,
// and drops those that have changed: their controller was about to act.
func (c *Cluster) Confirm(ctx context.Context, findings []rules.Finding, selected []rules.Rule, namespace string, o rules.Options) ([]rules.Finding, []error) {
	var errs []error
	for _, r := range selected {
		doubtful := func(f rules.Finding) bool { return f.Rule == r.Name && f.Confidence == rules.Confirmed }
		if !r.Transient || o.MinAge == 0 || !slices.ContainsFunc(findings, doubtful) {
			continue
		}
		select {
		case <-time.After(min(confirmAfter, o.MinAge)):
		case <-ctx.Done():
		}
		again := c.Survey(ctx, namespace, o)
		findings = slices.DeleteFunc(findings, func(f rules.Finding) bool {
			if !doubtful(f) {
				return false
			}
			now, presence := again.Get(r.Subject, f.Namespace, f.Name)
			return presence == objects.Absent || presence == objects.Present && now.Metadata().ResourceVersion != f.ResourceVersion
		})
		errs = append(errs, again.Errors()...)
	}
	return findings, errs
}

// Survey returns a view that has read nothing yet, for judging many objects.
func (c *Cluster) Survey(ctx context.Context, namespace string, o rules.Options) *View {
	v := c.Fresh(ctx)
	v.bulk = objects.NewSnapshot(o.Wanted)
	v.namespace = namespace
	return v
}
