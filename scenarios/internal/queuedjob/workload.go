// Package queuedjob is the story that stale-retry and second-retry share: a GPU
// Job waits in Kueue while a cloud refuses its first requests for nodes.
package queuedjob

import (
	"context"
	_ "embed"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/wedge-k8s/wedge/clusters/subjects"
	"github.com/wedge-k8s/wedge/fakes/autoscaler"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/scenarios/internal/conditions"
)

var (
	//go:embed queues.yaml
	queues string
	//go:embed job.yaml
	job string

	answerDelay = harness.Param[time.Duration]{
		Name: "answer-delay", Doc: "how long the autoscaler takes to answer a ProvisioningRequest",
		Draw: func(r *rand.Rand) time.Duration { return time.Duration(r.IntN(100)) * time.Millisecond },
	}
)

// Scenario has all but a name, links and schedules. The cloud refuses that many requests.
func Scenario(refusals int) harness.Scenario {
	return harness.Scenario{
		Victim:     "the Job to be unsuspended",
		Subject:    subjects.Kueue(),
		Unfixed:    "v0.12.3",
		Fixed:      "v0.17.8",
		Manifests:  autoscaler.Manifests(),
		Parameters: []harness.Parameter{answerDelay},
		Workload:   func(ctx context.Context, t *harness.Trial) error { return submit(ctx, t, refusals) },
		Oracle:     oracle(),
		Rule:       "stale-retry",
	}
}

func submit(ctx context.Context, t *harness.Trial, refusals int) error {
	var asked atomic.Bool
	t.Go(func(ctx context.Context) error {
		return autoscaler.Run(ctx, t.Config("autoscaler"), t.Name(), func(nth int) autoscaler.Answer {
			asked.Store(true)
			answer := autoscaler.Answer{After: answerDelay.In(t.Values())}
			if nth <= refusals {
				answer.Failure = "the node pool is at its largest"
			}
			return answer
		})
	})
	if err := t.Create(ctx, queues, nil); err != nil {
		return err
	}
	if err := t.Until(ctx, "the LocalQueue to be active", func() (bool, error) {
		found, err := harness.List[conditions.Object](ctx, t, schema.GroupKind{Group: kueueGroup, Kind: "LocalQueue"})
		return slices.ContainsFunc(found, func(q conditions.Object) bool { return q.Is("Active") }), err
	}); err != nil {
		return err
	}
	if err := t.Create(ctx, job, nil); err != nil {
		return err
	}
	// A Job that starts without asking the cloud has not been through this story at all.
	return t.Until(ctx, "Kueue to ask for nodes", func() (bool, error) { return asked.Load(), nil })
}
