package doublerun_test

import (
	"testing"

	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/wedge-k8s/wedge/scenarios/doublerun"
	"github.com/wedge-k8s/wedge/scenarios/internal/suite"
)

func TestMain(m *testing.M) { suite.Main(m, doublerun.Scenario()) }

func TestDoubleRun(t *testing.T) { suite.Run(t, "double-run") }

var _ = suite.Describe(doublerun.Scenario(), func(stuck suite.Evidence) {
	Expect(suite.Objects[batchv1.Job](stuck, "Job")).To(ContainElement(And(
		HaveField("Name", "a"),
		HaveField("Status.Succeeded", BeEquivalentTo(1)),
		HaveField("Status.Active", BeZero()),
		HaveField("Status.Conditions", ContainElement(HaveField("Type", batchv1.JobComplete))),
	)), "the Job's status shows nothing of the second pod")
	var phases []corev1.PodPhase
	for _, pod := range suite.Objects[corev1.Pod](stuck, "Pod") {
		if pod.Labels[batchv1.JobNameLabel] == "a" && pod.DeletionTimestamp == nil {
			phases = append(phases, pod.Status.Phase)
		}
	}
	Expect(phases).To(ConsistOf(corev1.PodSucceeded, corev1.PodPending))
})
