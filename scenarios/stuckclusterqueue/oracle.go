package stuckclusterqueue

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/internal/pause"
	"github.com/wedge-k8s/wedge/scenarios/internal/conditions"
)

const (
	finalizer = "kueue.x-k8s.io/resource-in-use"
	// batchPeriod is how long Kueue lets a Workload's event wait before it looks at the ClusterQueue.
	batchPeriod = time.Second
)

// readQueue returns nil if there is no such ClusterQueue.
func readQueue(ctx context.Context, t *harness.Trial, name string) (*conditions.Object, error) {
	queues, err := harness.List[conditions.Object](ctx, t, schema.GroupKind{Group: kueueGroup, Kind: "ClusterQueue"})
	if at := slices.IndexFunc(queues, func(q conditions.Object) bool { return q.Name == name }); at >= 0 {
		return &queues[at], nil
	}
	return nil, err
}

// look runs after the workload, so everything has been deleted.
func look(ctx context.Context, t *harness.Trial) (harness.Sight, error) {
	queue, err := readQueue(ctx, t, t.Name())
	if err != nil {
		return harness.Sight{}, err
	}
	if queue == nil {
		return harness.Through("the ClusterQueue is gone"), nil
	}
	workloads, err := harness.List[struct{}](ctx, t, schema.GroupKind{Group: kueueGroup, Kind: "Workload"})
	switch {
	case err != nil:
		return harness.Sight{}, err
	case len(workloads) > 0:
		return harness.Waiting("the ClusterQueue's Workload is still there"), nil
	case !slices.Contains(queue.Finalizers, finalizer):
		return harness.Waiting("the ClusterQueue is held by %v, not by Kueue", queue.Finalizers), nil
	}
	return harness.Stuck("the deleted ClusterQueue has no Workload, and keeps Kueue's finalizer"), nil
}

// probe takes another ClusterQueue through its whole life, in the same
// controller. That life spans a batch period, so that a Kueue which was merely
// behind when it began has got to the first queue before it ends.
func probe(ctx context.Context, t *harness.Trial) error {
	name := t.Name() + "-probe-" + rand.String(5)
	if err := openQueue(ctx, t, name); err != nil {
		return err
	}
	if err := pause.For(ctx, batchPeriod); err != nil {
		return err
	}
	if err := remove(ctx, t, "ClusterQueue", name); err != nil {
		return err
	}
	return t.Until(ctx, "another ClusterQueue to go", func() (bool, error) {
		left, err := readQueue(ctx, t, name)
		return left == nil, err
	})
}
