package kubelet_test

import (
	"context"
	"math/rand/v2"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/wedge-k8s/wedge/fakes/kubelet"
	"github.com/wedge-k8s/wedge/fakes/scheduler"
	"github.com/wedge-k8s/wedge/harness"
)

// A scenario gets a node with eight GPUs, whose pods succeed after a second,
// and a scheduler whose timing can be set, drawn and swept.
func Example() {
	delay := harness.Param[time.Duration]{
		Name: "scheduler-delay",
		Doc:  "how long the scheduler takes over a pod",
		Draw: func(r *rand.Rand) time.Duration { return time.Duration(r.IntN(200)) * time.Millisecond },
	}
	workload := func(_ context.Context, t *harness.Trial) error {
		t.Go(func(ctx context.Context) error {
			return kubelet.Kubelet{
				Namespace: t.Name(),
				Register:  []*corev1.Node{kubelet.Node(t.Name(), corev1.ResourceList{"nvidia.com/gpu": resource.MustParse("8")})},
				Rules:     []kubelet.Rule{{Phase: corev1.PodSucceeded, RunFor: time.Second}},
			}.Run(ctx, t.Config("kubelet"))
		})
		t.Go(func(ctx context.Context) error {
			return scheduler.Scheduler{Namespace: t.Name(), Script: scheduler.Constant(delay.In(t.Values()))}.Run(ctx, t.Config("scheduler"))
		})
		return nil
	}
	_ = harness.Scenario{Parameters: []harness.Parameter{delay}, Workload: workload}
}
