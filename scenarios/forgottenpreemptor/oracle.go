package forgottenpreemptor

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/scenarios/internal/conditions"
)

func look(ctx context.Context, t *harness.Trial) (harness.Sight, error) {
	if through, err := runs(ctx, t, "urgent"); through || err != nil {
		return harness.Through("the urgent Job is unsuspended"), err
	}
	workloads, err := harness.List[conditions.Object](ctx, t, schema.GroupKind{Group: "kueue.x-k8s.io", Kind: "Workload"})
	if err != nil {
		return harness.Sight{}, err
	}
	byJob := map[string]conditions.Object{}
	for _, w := range workloads {
		if owner := metav1.GetControllerOf(&w); owner != nil {
			byJob[owner.Name] = w
		}
	}
	quota := meta.FindStatusCondition(byJob["urgent"].Status.Conditions, "QuotaReserved")
	switch {
	case byJob["batch"].Is("Evicted") || !byJob["batch"].Is("Admitted"):
		return harness.Waiting("the Job of low priority is making room"), nil
	case quota == nil || quota.Reason != "Pending":
		return harness.Waiting("the scheduler has not turned the urgent Workload away"), nil
	}
	return harness.Stuck("the urgent Workload is pending, and the one that it should preempt is not evicted"), nil
}

// probe sends a Job of low priority that needs no GPU through the same queue.
// The scheduler takes one Workload of a queue at a time, the highest priority
// first, so if the urgent one is still in line it has had its turn by then.
func probe(ctx context.Context, t *harness.Trial) error {
	return start(ctx, t, jobValues{Name: "probe-" + rand.String(5), Priority: "low"})
}
