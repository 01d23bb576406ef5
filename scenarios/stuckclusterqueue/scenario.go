// Package stuckclusterqueue is the scenario stuck-clusterqueue.
//
// A team's queues and its Workload are deleted while Kueue's scheduler is writing
// that Workload's admission. The scheduler already counts it in the ClusterQueue,
// so the queue keeps its finalizer. Then the write fails and the scheduler
// forgets the Workload, but tells nobody, and the empty queue stays Terminating.
package stuckclusterqueue

import (
	"context"
	"embed"
	"io/fs"
	"math/rand/v2"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/wedge-k8s/wedge/clusters/subjects"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/internal/pause"
)

const kueueGroup = "kueue.x-k8s.io"

var (
	//go:embed schedules
	files embed.FS
	//go:embed queue.yaml
	sharedQueue string
	//go:embed team.yaml
	teamsWork string
)

var teardownAfter = harness.Param[time.Duration]{
	Name: "teardown-after",
	Doc:  "how long after submitting the Workload the user begins to delete everything",
	Draw: func(r *rand.Rand) time.Duration { return time.Duration(r.IntN(50)) * time.Millisecond },
}

// Scenario returns the scenario.
func Scenario() harness.Scenario {
	schedules, _ := fs.Sub(files, "schedules")
	return harness.Scenario{
		Name:    "stuck-clusterqueue",
		Summary: "an empty Kueue ClusterQueue keeps its finalizer after an admission fails",
		Victim:  "the deleted ClusterQueue to go",
		Links: []string{
			"https://github.com/kubernetes-sigs/kueue/issues/10759",
			"https://github.com/kubernetes-sigs/kueue/pull/10821",
		},

		Subject: subjects.Kueue(),
		Unfixed: "v0.12.3",
		Fixed:   "v0.17.8",

		Parameters: []harness.Parameter{teardownAfter},
		Workload:   workload,
		Schedules:  schedules,
		Schedule:   "late-admission",
		Oracle: harness.Oracle{
			Look:     look,
			Settle:   batchPeriod * 3 / 2,
			Probe:    probe,
			Deadline: 30 * time.Second,
			WhyFinal: "Kueue looks at a ClusterQueue a second after an event of one of its Workloads, and none is left. " +
				"The queue stays until someone changes it, Kueue restarts, or Kueue's cache resyncs, which it does about every ten hours.",
		},
	}
}

func workload(ctx context.Context, t *harness.Trial) error {
	if err := openQueue(ctx, t, t.Name()); err != nil {
		return err
	}
	if err := t.Create(ctx, teamsWork, nil); err != nil {
		return err
	}
	if err := pause.For(ctx, teardownAfter.In(t.Values())); err != nil {
		return err
	}
	// In the order in which they were made, as `kubectl delete -f` goes.
	if err := remove(ctx, t, "ClusterQueue", t.Name()); err != nil {
		return err
	}
	if err := remove(ctx, t, "LocalQueue", "team"); err != nil {
		return err
	}
	return remove(ctx, t, "Workload", "train")
}

// openQueue creates a ClusterQueue and waits until it admits.
func openQueue(ctx context.Context, t *harness.Trial, name string) error {
	if err := t.Create(ctx, sharedQueue, name); err != nil {
		return err
	}
	return t.Until(ctx, "ClusterQueue "+name+" to be active", func() (bool, error) {
		queue, err := readQueue(ctx, t, name)
		return queue != nil && queue.Is("Active"), err
	})
}

// remove deletes one of Kueue's objects, and does not wait for it to go.
func remove(ctx context.Context, t *harness.Trial, kind, name string) error {
	user := t.Client("user")
	mapping, err := user.RESTMapper().RESTMapping(schema.GroupKind{Group: kueueGroup, Kind: kind})
	if err != nil {
		return err
	}
	doomed := new(unstructured.Unstructured)
	doomed.SetGroupVersionKind(mapping.GroupVersionKind)
	doomed.SetNamespace(t.Name()) // The client disregards it for a kind that has none.
	doomed.SetName(name)
	return user.Delete(ctx, doomed)
}
