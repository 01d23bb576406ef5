package scenarios_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/reports/record"
	"github.com/wedge-k8s/wedge/scenarios/doublerun"
	"github.com/wedge-k8s/wedge/scenarios/internal/suite"
	"github.com/wedge-k8s/wedge/scenarios/zombieclaim"
)

func TestZombieClaimDoesNotApplyBefore132(t *testing.T) {
	g, applies := NewWithT(t), zombieclaim.Scenario().Applies
	g.Expect(applies(harness.Situation{Version: "1.31.4", Kubernetes: "1.31.4"})).To(MatchError(ContainSubstring("before Kubernetes 1.32")))
	g.Expect(applies(harness.Situation{Version: "1.31.4", Kubernetes: "1.32.3"})).NotTo(Succeed())
	g.Expect(applies(harness.Situation{Version: "1.32.3", Kubernetes: "1.32.3"})).To(Succeed())
}

// expectZombie checks for a claim that kubectl shows as deleted,allocated,reserved.
func expectZombie(e suite.Evidence) {
	GinkgoHelper()
	var zombie resourcev1.ResourceClaim
	Expect(suite.Objects[resourcev1.ResourceClaim](e, "ResourceClaim")).To(ContainElement(HaveField("Name", HavePrefix("a-")), &zombie))
	Expect(zombie.DeletionTimestamp).NotTo(BeNil())
	Expect(zombie.Finalizers).To(ConsistOf("resource.kubernetes.io/delete-protection"))
	Expect(zombie.Annotations).To(HaveKey("resource.kubernetes.io/pod-claim-name"))
	Expect(zombie.Status.Allocation.Devices.Results).To(ConsistOf(HaveField("Device", "gpu-0")))
	Expect(zombie.OwnerReferences).To(ConsistOf(And(HaveField("Kind", "Pod"), HaveField("Name", "a"))))
	Expect(zombie.Status.ReservedFor).To(ConsistOf(And(HaveField("Resource", "pods"), HaveField("UID", zombie.OwnerReferences[0].UID))))

	Expect(suite.Objects[corev1.Pod](e, "Pod")).To(ConsistOf(And(
		HaveField("Name", "b"),
		HaveField("Status.Phase", corev1.PodPending),
		HaveField("Status.Conditions", ContainElement(HaveField("Message", ContainSubstring("cannot allocate all claims")))),
	)))
}

var _ = suite.Describe(zombieclaim.Scenario(), expectZombie, suite.Diagnosed("Pod/b", "matches the rule zombie-claim"))

var _ = Describe("zombie-claim's other ways", Label("zombie-claim", "kube-controller-manager"), func() {
	It("gets stuck across a restart, unless fixed", func(ctx SpecContext) {
		run := suite.Wedge(ctx, zombieclaim.Scenario(), "--schedule", "restart", "--arms", "unfixed,fixed", "-n", "1")
		Expect(run.Outcomes(record.Unfixed, record.Stuck)).To(ConsistOf("stuck"))
		Expect(run.Outcomes(record.Fixed, record.Clean)).To(ConsistOf("clean"))
		expectZombie(run.Evidence(record.Unfixed, record.Stuck))
	})

	It("gets stuck on 1.32, which serves only v1beta1", func(ctx SpecContext) {
		run := suite.Wedge(ctx, zombieclaim.Scenario(), "--kubernetes", "1.32.3", "--use", "unfixed:kubernetes=1.32.3", "--arms", "unfixed", "-n", "1")
		Expect(run.Outcomes(record.Unfixed, record.Stuck)).To(ConsistOf("stuck"))
		Expect(run.Evidence(record.Unfixed, record.Stuck).Objects).To(ContainElement(HaveField("Object", HaveKeyWithValue("apiVersion", "resource.k8s.io/v1beta1"))))
	})
})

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
}, suite.Diagnosed("Job/a", "may run a second time"))
