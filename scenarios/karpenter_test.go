package scenarios_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/wedge-k8s/wedge/reports/record"
	"github.com/wedge-k8s/wedge/scenarios/internal/suite"
	"github.com/wedge-k8s/wedge/scenarios/legacynodeclaim"
	"github.com/wedge-k8s/wedge/scenarios/stucknodeclaim"
)

var _ = suite.Describe(stucknodeclaim.Scenario(), func(e suite.Evidence) {
	claim := expectOutlivedItsNode(e, immutable)
	Expect(claim.Spec.Resources.Requests).To(HaveKeyWithValue("memory", "3774144000"))
	Expect(e.Timeline).To(ContainElement(And(HaveField("Client", "karpenter"), HaveField("Verb", "create"), HaveField("Resource", "nodeclaims"))))
}, suite.Diagnosed("NodeClaim/", "which Karpenter writes back as"))

var _ = Describe("stuck-nodeclaim's other ways", Label("stuck-nodeclaim", "karpenter"), func() {
	It("tests nothing with the requests in the other order, and says so", func(ctx SpecContext) {
		run := suite.Wedge(ctx, stucknodeclaim.Scenario(), "--set", "requests=3512M+250Mi", "--set", "delete=node", "--arms", "unfixed", "-n", "1")
		Expect(run.Outcomes(record.Unfixed, record.Missed)).To(ConsistOf("missed"))
	})

	It("is healed by an upgrade", Label(string(record.Upgraded)), func(ctx SpecContext) {
		run := suite.Wedge(ctx, stucknodeclaim.Scenario(), "--arms", "upgraded", "-n", "1")
		Expect(run.Outcomes(record.Upgraded, record.Healed)).To(ConsistOf("healed"))
		Expect(run.Records.Trials).To(ContainElement(HaveField("Repairs", ConsistOf("upgraded karpenter to v1.0.2"))))
	})
})

var _ = suite.Describe(legacynodeclaim.Scenario(), func(e suite.Evidence) {
	claim := expectOutlivedItsNode(e, immutable)
	Expect(claim.Spec.NodeClassRef).To(Equal(map[string]string{"name": e.Name}))
}, suite.Diagnosed("NodeClaim/", "matches the rule stuck-nodeclaim"))

var _ = Describe("legacy-nodeclaim without validation ratcheting", Label("legacy-nodeclaim", "karpenter"), func() {
	It("is not fixed by v1.0.2, but is still healed", func(ctx SpecContext) {
		run := suite.Wedge(ctx, legacynodeclaim.Scenario(), "--set", "ratcheting=false", "-n", "1")
		Expect(run.Outcomes(record.Fixed, record.Stuck)).To(ConsistOf("stuck"))
		Expect(run.Outcomes(record.Remediated, record.Healed)).To(ConsistOf("healed"))
		Expect(run.Status).To(Equal(1))
		expectOutlivedItsNode(run.Evidence(record.Fixed, record.Stuck), `.*spec.nodeClassRef.kind: Required value`)
	})
})

// immutable is the reason that users report.
const immutable = `spec: Invalid value: \\"object\\": spec is immutable`

type nodeClaim struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		NodeClassRef map[string]string `json:"nodeClassRef"`
		Resources    struct {
			// Requests are text, since how they are spelt is the point.
			Requests map[string]string `json:"requests"`
		} `json:"resources"`
	} `json:"spec"`
	Status struct {
		NodeName   string             `json:"nodeName"`
		Conditions []metav1.Condition `json:"conditions"`
	} `json:"status"`
}

// expectOutlivedItsNode checks for such a claim, and for the log line in which
// Karpenter gives the API server's reason, a regular expression. It returns the claim.
func expectOutlivedItsNode(e suite.Evidence, reason string) (claim nodeClaim) {
	GinkgoHelper()
	Expect(suite.Objects[nodeClaim](e, "NodeClaim")).To(ContainElement(HaveField("DeletionTimestamp", Not(BeNil())), &claim))
	Expect(claim.Finalizers).To(ConsistOf("karpenter.sh/termination"))
	for _, condition := range []string{"Launched", "Registered", "InstanceTerminating"} {
		Expect(meta.IsStatusConditionTrue(claim.Status.Conditions, condition)).To(BeTrue(), condition)
	}
	Expect(suite.Objects[corev1.Node](e, "Node")).NotTo(ContainElement(HaveField("Name", claim.Status.NodeName)))
	Expect(e.Log).To(MatchRegexp(`"message":"Reconciler error".*"controller":"nodeclaim.termination".*`+
		`"error":"removing termination finalizer, NodeClaim.karpenter.sh \\"%s\\" is invalid: %s`, claim.Name, reason))
	return claim
}
