package queuedjob

import (
	"context"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/harness"
)

const kueueGroup = "kueue.x-k8s.io"

type workload struct {
	Status struct {
		Conditions      []metav1.Condition `json:"conditions"`
		AdmissionChecks []struct {
			State string `json:"state"`
		} `json:"admissionChecks"`
	} `json:"status"`
}

func oracle() harness.Oracle {
	return harness.Oracle{
		Look:     look,
		Settle:   time.Second,
		Deadline: 30 * time.Second,
		WhyFinal: "Kueue has itself declared the back-off over. It admits no Workload with a check at Retry, and only an eviction resets a check, which needs quota that this Workload no longer has",
	}
}

func look(ctx context.Context, t *harness.Trial) (harness.Sight, error) {
	var job batchv1.Job
	if err := t.Reader().Get(ctx, client.ObjectKey{Namespace: t.Name(), Name: "train"}, &job); err != nil {
		return harness.Sight{}, err
	}
	if job.Spec.Suspend == nil || !*job.Spec.Suspend {
		return harness.Through("the Job is unsuspended"), nil
	}
	workloads, err := harness.List[workload](ctx, t, schema.GroupKind{Group: kueueGroup, Kind: "Workload"})
	if err != nil || len(workloads) != 1 || len(workloads[0].Status.AdmissionChecks) != 1 {
		return harness.Waiting("the Job has no Workload with an admission check"), err
	}
	conditions, check := workloads[0].Status.Conditions, workloads[0].Status.AdmissionChecks[0].State
	switch {
	case meta.IsStatusConditionTrue(conditions, "QuotaReserved"):
		return harness.Waiting("the Workload has quota, and its check is %s", check), nil
	case !meta.IsStatusConditionTrue(conditions, "Requeued"):
		return harness.Waiting("the Workload is backing off, and its check is %s", check), nil
	case check == "Retry" && meta.IsStatusConditionTrue(conditions, "Evicted"):
		return harness.Stuck("the Workload's back-off is over, but its check is still Retry and it gets no quota"), nil
	}
	return harness.Waiting("the Workload is queued, and its check is %s", check), nil
}
