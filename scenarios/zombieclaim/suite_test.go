package zombieclaim_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"

	"github.com/wedge-k8s/wedge/reports/record"
	"github.com/wedge-k8s/wedge/scenarios/internal/suite"
	"github.com/wedge-k8s/wedge/scenarios/zombieclaim"
)

func TestMain(m *testing.M) { suite.Main(m, zombieclaim.Scenario()) }

func TestZombieClaim(t *testing.T) { suite.Run(t, "zombie-claim") }

// looksAsInTheField checks for a claim that kubectl shows as deleted,allocated,reserved.
func looksAsInTheField(e suite.Evidence) {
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

var _ = suite.Describe(zombieclaim.Scenario(), looksAsInTheField)

var _ = Describe("zombie-claim's other ways", Label("zombie-claim", "kube-controller-manager"), func() {
	It("gets stuck across a restart, unless fixed", func(ctx SpecContext) {
		run := suite.Wedge(ctx, zombieclaim.Scenario(), "--schedule", "restart", "--arms", "unfixed,fixed", "-n", "1")
		Expect(run.Outcomes(record.Unfixed, record.Stuck)).To(ConsistOf("stuck"))
		Expect(run.Outcomes(record.Fixed, record.Clean)).To(ConsistOf("clean"))
		looksAsInTheField(run.Evidence(record.Unfixed, record.Stuck))
	})

	It("gets stuck on 1.32, which serves only v1beta1", func(ctx SpecContext) {
		run := suite.Wedge(ctx, zombieclaim.Scenario(), "--kubernetes", "1.32.3", "--use", "unfixed:kubernetes=1.32.3", "--arms", "unfixed", "-n", "1")
		Expect(run.Outcomes(record.Unfixed, record.Stuck)).To(ConsistOf("stuck"))
		Expect(run.Evidence(record.Unfixed, record.Stuck).Objects).To(ContainElement(HaveField("Object", HaveKeyWithValue("apiVersion", "resource.k8s.io/v1beta1"))))
	})
})
