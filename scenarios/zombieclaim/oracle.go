package zombieclaim

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/wedge-k8s/wedge/harness"
)

const finalizer = "resource.kubernetes.io/delete-protection"

// claim is what the oracle reads of a ResourceClaim, in any version.
type claim struct {
	metav1.ObjectMeta `json:"metadata"`
	Status            struct {
		Allocation *struct{} `json:"allocation"`
	} `json:"status"`
}

// claimOf returns the claim that was made for a pod, or nil.
func claimOf(ctx context.Context, t *harness.Trial, pod string) (*claim, error) {
	claims, err := harness.List[claim](ctx, t, schema.GroupKind{Group: "resource.k8s.io", Kind: "ResourceClaim"})
	for _, c := range claims {
		if owner := metav1.GetControllerOf(&c); owner != nil && owner.Name == pod {
			return &c, nil
		}
	}
	return nil, err
}

// look runs after the workload, so pod a is gone.
func look(ctx context.Context, t *harness.Trial) (harness.Sight, error) {
	zombie, err := claimOf(ctx, t, "a")
	if err != nil {
		return harness.Sight{}, err
	}
	victim, err := readPod(ctx, t, "b")
	if err != nil {
		return harness.Sight{}, err
	}
	unschedulable := slices.ContainsFunc(victim.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodScheduled && c.Reason == corev1.PodReasonUnschedulable
	})
	switch {
	case victim.Spec.NodeName != "":
		return harness.Through("pod b is bound"), nil
	case zombie == nil || zombie.Status.Allocation == nil:
		return harness.Waiting("pod b is not bound, though pod a's claim holds no device"), nil
	case zombie.DeletionTimestamp == nil || !slices.Contains(zombie.Finalizers, finalizer):
		return harness.Waiting("pod a's claim holds the GPU, but no finalizer is delaying its deletion"), nil
	case !unschedulable:
		return harness.Waiting("the scheduler has yet to judge pod b"), nil
	}
	return harness.Stuck("pod a is gone, its deleted claim keeps its finalizer and the GPU, and pod b is unschedulable"), nil
}

// probe takes another pod's claim through its whole life, in the controller's
// own queue. The pod is gated, so the scheduler leaves it alone.
func probe(ctx context.Context, t *harness.Trial) error {
	name := "probe-" + rand.String(5)
	if err := t.Create(ctx, gpuPod, podValues{Name: name, Gated: true}); err != nil {
		return err
	}
	err := t.Until(ctx, "a claim to be made for another pod", func() (bool, error) {
		pod, err := readPod(ctx, t, name)
		return len(pod.Status.ResourceClaimStatuses) > 0, err
	})
	if err != nil {
		return err
	}
	if err := forceDelete(ctx, t, name); err != nil {
		return err
	}
	return t.Until(ctx, "the other pod's claim to be collected", func() (bool, error) {
		left, err := claimOf(ctx, t, name)
		return left == nil, err
	})
}
