package doublerun

import (
	"context"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/harness"
)

// look judges the first stage's Jobs, after the last Job has completed. The
// controller heard of that one after their completion, on the same watch, so it
// can no longer take them for unfinished. No pod is ever deleted here: one that
// the controller made and took back would still be there, terminating.
func look(ctx context.Context, t *harness.Trial) (harness.Sight, error) {
	for _, job := range []string{"a", "b"} {
		var pods corev1.PodList
		if err := t.Reader().List(ctx, &pods, client.InNamespace(t.Name()), client.MatchingLabels{batchv1.JobNameLabel: job}); err != nil {
			return harness.Sight{}, err
		}
		if len(pods.Items) > 1 {
			return harness.Stuck("Job %s is complete, and has %d pods for its one completion", job, len(pods.Items)), nil
		}
	}
	return harness.Through("the pipeline has ended, and Jobs a and b had one pod each"), nil
}
