package emptyslice

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/harness"
)

// slice is what every version of ResourceSlice has in common.
type slice struct {
	Spec struct {
		NodeName string                  `json:"nodeName"`
		Pool     resourcev1.ResourcePool `json:"pool"`
		Devices  []struct{}              `json:"devices"`
	} `json:"spec"`
}

// look runs after the workload, so the driver has all of its GPUs.
func look(ctx context.Context, t *harness.Trial) (harness.Sight, error) {
	var pod corev1.Pod
	if err := t.Reader().Get(ctx, client.ObjectKey{Namespace: t.Name(), Name: "victim"}, &pod); err != nil {
		return harness.Sight{}, err
	}
	all, err := harness.List[slice](ctx, t, schema.GroupKind{Group: resourcev1.GroupName, Kind: "ResourceSlice"})
	if err != nil {
		return harness.Sight{}, err
	}
	sight := judge(&pod, all, machineOf(t).Node(), gpus.In(t.Values()))
	if sight.IsThrough() && !machineOf(t).Runs(&pod) {
		sight = harness.Waiting("the victim is bound, and the node has yet to run it")
	}
	return sight, nil
}

func judge(victim *corev1.Pod, all []slice, node string, want int) harness.Sight {
	devices, whole := published(all, node)
	refused := slices.ContainsFunc(victim.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodScheduled && c.Reason == corev1.PodReasonUnschedulable
	})
	switch bound := victim.Spec.NodeName != ""; {
	case !whole:
		return harness.Waiting("the node has published no whole pool")
	case bound && devices == want:
		return harness.Through("the node publishes %d of its %d GPUs, and the victim is bound", devices, want)
	case !bound && refused && devices < want:
		return harness.Stuck("the node publishes %d of its %d GPUs, and the victim is unschedulable", devices, want)
	case bound:
		return harness.Waiting("the victim is bound, but the node publishes %d of its %d GPUs", devices, want)
	}
	return harness.Waiting("the node publishes %d of its %d GPUs, and the victim waits for the scheduler", devices, want)
}

// published counts a node's devices as the scheduler does, in each pool's
// newest generation. Whole is whether there are pools, and none lacks a slice.
func published(all []slice, node string) (devices int, whole bool) {
	pools := map[string][]slice{}
	for _, s := range all {
		switch pool := pools[s.Spec.Pool.Name]; {
		case s.Spec.NodeName != node:
		case len(pool) == 0 || s.Spec.Pool.Generation > pool[0].Spec.Pool.Generation:
			pools[s.Spec.Pool.Name] = []slice{s}
		case s.Spec.Pool.Generation == pool[0].Spec.Pool.Generation:
			pools[s.Spec.Pool.Name] = append(pool, s)
		}
	}
	whole = len(pools) > 0
	for _, pool := range pools {
		whole = whole && int64(len(pool)) == pool[0].Spec.Pool.ResourceSliceCount
		for _, s := range pool {
			devices += len(s.Spec.Devices)
		}
	}
	return devices, whole
}

// probe tells a plugin that is content with its slice from one that hangs.
func probe(ctx context.Context, t *harness.Trial) error {
	return t.Until(ctx, "the plugin to answer on its registration socket", func() (bool, error) {
		ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
		defer cancel()
		return machineOf(t).Ping(ctx) == nil, nil
	})
}
