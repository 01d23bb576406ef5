// Package zombieclaim is the scenario zombie-claim.
//
// Pod a holds a node's only GPU through a ResourceClaim, and is force-deleted.
// kube-controller-manager looks at a claim when its pod goes, but an inverted
// condition keeps it from looking when the claim itself changes. If it did not
// know of the reservation when the pod went, it never looks again: the claim
// keeps its finalizer and the GPU, and pod b waits for ever.
package zombieclaim

import (
	"context"
	"embed"
	"io/fs"
	"math/rand/v2"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/subjects"
	"github.com/wedge-k8s/wedge/harness"
)

var (
	//go:embed schedules
	files embed.FS
	//go:embed node.yaml
	gpuNode string
	//go:embed pod.yaml
	gpuPod string
)

var patience = harness.Param[time.Duration]{
	Name:    "patience",
	Doc:     "the user force-deletes the first pod once it is bound, or this long after creating it",
	Default: 5 * time.Minute,
	Draw:    func(r *rand.Rand) time.Duration { return time.Duration(r.IntN(81)) * time.Millisecond },
}

// Scenario returns the scenario.
func Scenario() harness.Scenario {
	schedules, _ := fs.Sub(files, "schedules")
	return harness.Scenario{
		Name:    "zombie-claim",
		Summary: "a ResourceClaim keeps its device after its pod is gone",
		Victim:  "the next pod that needs the device to be bound",
		Links: []string{
			"https://github.com/kubernetes-sigs/dra-driver-nvidia-gpu/issues/725",
			"https://github.com/kubernetes/kubernetes/pull/132533",
		},

		Subject: subjects.ControllerManager("resourceclaim-controller", "garbage-collector-controller"),
		Unfixed: "1.33.4",
		Fixed:   "1.34.3",
		Support: []clusters.Subject{subjects.Scheduler()},
		Cluster: func(harness.Values) clusters.Spec { return clusters.Spec{DRA: true} },

		Parameters: []harness.Parameter{patience},
		Workload:   workload,
		Schedules:  schedules,
		Schedule:   "hold-the-watch",
		Oracle: harness.Oracle{
			Look:     look,
			Settle:   time.Second,
			Probe:    probe,
			Deadline: time.Minute,
			// The scheduler's longest back-off is 10 s. A repair that only removes
			// the finalizer leaves the pod waiting for five minutes, and must not pass.
			Heal: 15 * time.Second,
			WhyFinal: "The controller has nothing queued and does not resync. Only an event of a pod that names the claim " +
				"makes it look again, and the one such pod is gone. The scheduler never frees a claim that is being deleted.",
		},
		Rule: "zombie-claim",
	}
}

// podValues fill in pod.yaml.
type podValues struct {
	Name  string
	Gated bool
}

func workload(ctx context.Context, t *harness.Trial) error {
	if err := t.Create(ctx, gpuNode, nil); err != nil {
		return err
	}
	if err := t.Create(ctx, gpuPod, podValues{Name: "a"}); err != nil {
		return err
	}
	if err := awaitBinding(ctx, t, "a", patience.In(t.Values())); err != nil {
		return err
	}
	if err := forceDelete(ctx, t, "a"); err != nil {
		return err
	}
	return t.Create(ctx, gpuPod, podValues{Name: "b"})
}

// awaitBinding returns when the pod is bound or the user's patience ends.
func awaitBinding(ctx context.Context, t *harness.Trial, name string, patience time.Duration) error {
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	err := t.Until(waiting, "pod "+name+" to be bound", func() (bool, error) {
		pod, err := readPod(ctx, t, name)
		return pod.Spec.NodeName != "", err
	})
	if waiting.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func forceDelete(ctx context.Context, t *harness.Trial, name string) error {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: t.Name(), Name: name}}
	return t.Client("user").Delete(ctx, pod, client.GracePeriodSeconds(0))
}

func readPod(ctx context.Context, t *harness.Trial, name string) (*corev1.Pod, error) {
	pod := new(corev1.Pod)
	return pod, t.Reader().Get(ctx, client.ObjectKey{Namespace: t.Name(), Name: name}, pod)
}
