package scenarios_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/wedge-k8s/wedge/reports/record"
	"github.com/wedge-k8s/wedge/scenarios/forgottenpreemptor"
	"github.com/wedge-k8s/wedge/scenarios/internal/suite"
	"github.com/wedge-k8s/wedge/scenarios/secondretry"
	"github.com/wedge-k8s/wedge/scenarios/staleretry"
	"github.com/wedge-k8s/wedge/scenarios/stuckclusterqueue"
)

var _ = suite.Describe(staleretry.Scenario(), func(stuck suite.Evidence) {
	expectNeverRetried(stuck, 1)
	Expect(stuck.Log).To(ContainSubstring("clearing admission: Operation cannot be fulfilled"))
}, suite.Diagnosed("Job/train", "matches the rule stale-retry"), func(run *suite.Results) {
	It("has its stale write refused when fixed", Label("fixed"), func() {
		Expect(run.Evidence(record.Fixed, record.Clean).Timeline).To(ContainElement(And(
			HaveField("Witness", true), HaveField("Status", 409), HaveField("Held", BeNumerically(">", 0)),
			HaveField("FieldManager", "kueue.x-k8s.io/provisioning-request"),
		)))
	})
})

var _ = suite.Describe(secondretry.Scenario(), func(stuck suite.Evidence) {
	expectNeverRetried(stuck, 2)
}, suite.Diagnosed("Job/train", "matches the rule stale-retry"))

var _ = suite.Describe(forgottenpreemptor.Scenario(), func(stuck suite.Evidence) {
	Expect(stuck.Log).To(ContainSubstring("Failed to preempt workloads"))
	var running []string
	for _, job := range suite.Objects[batchv1.Job](stuck, "Job") {
		if !*job.Spec.Suspend {
			running = append(running, job.Name)
		}
	}
	Expect(running).To(ConsistOf("batch", HavePrefix("probe-")), "the urgent Job is overtaken")
}, suite.Diagnosed("Job/urgent", "none is being preempted"), func(run *suite.Results) {
	It("writes the eviction again when fixed", Label("fixed"), func() {
		var answers []int
		for _, event := range run.Evidence(record.Fixed, record.Clean).Timeline {
			if event.Witness {
				answers = append(answers, event.Status)
			}
		}
		Expect(answers).To(Equal([]int{500, 200}))
	})
})

var _ = suite.Describe(stuckclusterqueue.Scenario(), func(stuck suite.Evidence) {
	Expect(suite.Objects[metav1.PartialObjectMetadata](stuck, "ClusterQueue")).To(ConsistOf(And(
		HaveField("Name", stuck.Name),
		HaveField("DeletionTimestamp", Not(BeNil())),
		HaveField("Finalizers", ConsistOf("kueue.x-k8s.io/resource-in-use")),
	)))
	Expect(suite.Objects[struct{}](stuck, "LocalQueue")).To(BeEmpty())
	Expect(suite.Objects[struct{}](stuck, "Workload")).To(BeEmpty())
	Expect(stuck.Timeline).To(ContainElement(And(
		HaveField("Fatal", true), HaveField("Resource", "workloads"), HaveField("Status", 404), HaveField("Held", BeNumerically(">", 0)),
	)))
}, suite.Diagnosed("ClusterQueue/", "though no Workload has quota in it"))

type workload struct {
	Status struct {
		Conditions      []metav1.Condition `json:"conditions"`
		AdmissionChecks []struct {
			State   string `json:"state"`
			Message string `json:"message"`
		} `json:"admissionChecks"`
		RequeueState struct {
			Count int `json:"count"`
		} `json:"requeueState"`
	} `json:"status"`
}

// expectNeverRetried checks the Workload's status as users have reported it,
// and that Kueue made that many ProvisioningRequests and no more.
func expectNeverRetried(stuck suite.Evidence, requests int) {
	GinkgoHelper()
	workloads := suite.Objects[workload](stuck, "Workload")
	Expect(workloads).To(HaveLen(1))
	status := workloads[0].Status
	Expect(status.AdmissionChecks).To(ConsistOf(And(HaveField("State", "Retry"), HaveField("Message", HavePrefix("Retrying after failure: ")))))
	Expect(status.RequeueState.Count).To(Equal(1))
	var conditions []string
	for _, c := range status.Conditions {
		conditions = append(conditions, fmt.Sprintf("%s=%s %s: %s", c.Type, c.Status, c.Reason, c.Message))
	}
	Expect(conditions).To(ContainElements(
		"QuotaReserved=False Pending: The workload has failed admission checks",
		"Evicted=True AdmissionCheck: At least one admission check is false",
		"Requeued=True BackoffFinished: The workload backoff was finished",
	))
	made := 0
	for _, event := range stuck.Timeline {
		if event.Verb == "create" && event.Resource == "provisioningrequests" && event.Status == 201 {
			made++
		}
	}
	Expect(made).To(Equal(requests))
}
