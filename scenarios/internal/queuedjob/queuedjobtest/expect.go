// Package queuedjobtest has what the suites of both Kueue scenarios expect of a stuck trial.
package queuedjobtest

import (
	"fmt"

	"github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/wedge-k8s/wedge/scenarios/internal/suite"
)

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

// ExpectNeverRetried checks the Workload's status as users have reported it,
// and that Kueue made that many ProvisioningRequests and no more.
func ExpectNeverRetried(stuck suite.Evidence, requests int) {
	ginkgo.GinkgoHelper()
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
