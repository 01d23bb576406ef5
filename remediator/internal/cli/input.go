package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/wedge-k8s/wedge/remediator/internal/diagnosis"
	"github.com/wedge-k8s/wedge/remediator/internal/live"
	"github.com/wedge-k8s/wedge/remediator/internal/objects"
	"github.com/wedge-k8s/wedge/remediator/internal/rules"
)

// input is a cluster or files, as scan and why read it.
type input interface {
	diagnosis.Source
	// names returns the kinds that it has, each with the names that kubectl has for it.
	names() map[objects.Kind][]string
	// describe fills in what has been read and what has not, given the kinds that were wanted.
	describe(e *examined, wanted []objects.Kind)
	// problems are what makes any answer incomplete.
	problems() []error
	// judgeable fails if there is nothing to judge in the namespace, or anywhere for "".
	judgeable(namespace string) error
}

func (a *app) open(ctx context.Context, f *scanFlags) (input, error) {
	if len(f.files) > 0 {
		return a.readFiles(f), nil
	}
	config, err := f.scope.connection()
	if err != nil {
		return nil, err
	}
	cluster, err := live.Connect(ctx, config)
	if err != nil {
		return nil, err
	}
	in := &clusterInput{Reader: cluster.Reader(ctx), ctx: ctx, cluster: cluster, host: config.Host, context: f.scope.contextName()}
	in.Namespace = f.scope.namespace
	return in, nil
}

// clusterInput is a live cluster.
type clusterInput struct {
	*live.Reader
	ctx           context.Context
	cluster       *live.Cluster
	host, context string
}

func (c *clusterInput) Judge(selected []rules.Rule, namespace string, o rules.Options) ([]rules.Finding, []error) {
	view := c.Strict(namespace, rules.Kinds(selected...))
	findings, errs := c.cluster.Confirm(c.ctx, rules.Scan(view, selected, namespace, o), selected, namespace, o)
	return findings, append(view.Errors(), errs...)
}

// withoutLeaving drops the diagnoses whose objects have begun to go since they were listed.
func (c *clusterInput) withoutLeaving(findings []diagnosis.Finding) []diagnosis.Finding {
	// Each costs a request, and with this many findings one too many is no great matter.
	const mostChecked = 200
	checked := 0
	return slices.DeleteFunc(findings, func(f diagnosis.Finding) bool {
		if f.Chain == nil || checked == mostChecked {
			return false
		}
		checked++
		return c.Leaving(objects.KindOf(f.Group, string(f.Kind)), f.Namespace, f.Name)
	})
}

func (c *clusterInput) names() map[objects.Kind][]string { return c.Names() }

func (c *clusterInput) problems() []error { return nil }

func (c *clusterInput) judgeable(namespace string) error {
	if namespace == "" {
		return nil
	}
	if _, presence := c.cluster.Fresh(c.ctx).Get(objects.KindNamespace, "", namespace); presence == objects.Absent {
		return fmt.Errorf("the namespace %q does not exist in the cluster at %s", namespace, c.host)
	}
	return nil
}

func (c *clusterInput) describe(e *examined, wanted []objects.Kind) {
	e.Cluster = c.host
	e.Context = c.context
	counts := c.Counts()
	e.count(counts)
	kinds, groups := c.Failures()
	var missing []objects.Kind
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		reason := kinds[kind].Error()
		if apierrors.IsForbidden(kinds[kind]) {
			reason = "forbidden"
		}
		e.NotExamined = append(e.NotExamined, gap{kind.Resource(), reason})
		if slices.Contains(diagnosis.Reads(), kind) {
			missing = append(missing, kind)
		}
	}
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		e.NotExamined = append(e.NotExamined, gap{"*." + group, groups[group].Error()})
	}
	if _, listed := counts[objects.KindSecret]; !listed && slices.Contains(wanted, objects.KindSecret) {
		e.NotExamined = append(e.NotExamined, gap{objects.KindSecret.Resource(), "listed only when one is in the way"})
	}
	e.Fetch = diagnosis.GetCommands(missing)
}
