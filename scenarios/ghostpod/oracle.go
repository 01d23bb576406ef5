package ghostpod

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/wedge-k8s/wedge/harness"
)

const deadline = 90 * time.Second

// oracle needs no probe: the rollout that it waits for comes after the pods have
// failed, and takes the work of the kubelet, the scheduler and the controllers.
func oracle() harness.Oracle {
	return harness.Oracle{
		Look: func(ctx context.Context, t *harness.Trial) (harness.Sight, error) {
			pods, err := listPods(ctx, t, server)
			return sight(pods, replicas.In(t.Values())), err
		},
		Settle:   time.Second,
		Deadline: deadline,
		WhyFinal: "Failed is a final phase, and the kubelet never admits such a pod again. A ReplicaSet neither counts nor deletes failed pods, " +
			"the Deployment keeps ten old ReplicaSets, and the pod garbage collector waits until a cluster has 12,500 finished pods.",
	}
}

// sight judges the Deployment's pods once the rollout has begun.
func sight(pods []corev1.Pod, wanted int) harness.Sight {
	var rolled, ghosts int
	for _, pod := range pods {
		switch _, restarted := pod.Annotations[restartedAt]; {
		case restarted && ready(pod):
			rolled++
		case pod.Status.Phase == corev1.PodFailed && pod.Status.Reason == "UnexpectedAdmissionError" && pod.DeletionTimestamp == nil:
			ghosts++
		}
	}
	switch {
	case rolled != wanted:
		return harness.Waiting("the rollout does not have all its pods ready")
	case rolled+ghosts < len(pods):
		return harness.Waiting("the rollout's pods are ready, and others remain that the kubelet did not refuse")
	case ghosts > 0:
		return harness.Stuck("the rollout is complete, and %d of the pods are still in UnexpectedAdmissionError", ghosts)
	}
	return harness.Through("the rollout is complete, and no failed pod is left")
}
