// Package nodeclaimtest holds what the suites of both NodeClaim scenarios assert.
package nodeclaimtest

import (
	"github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/wedge-k8s/wedge/scenarios/internal/nodeclaim"
	"github.com/wedge-k8s/wedge/scenarios/internal/suite"
)

// Stuck checks for a claim that has outlived its Node, and for the log line in
// which Karpenter gives the API server's reason, a regular expression. It returns the claim.
func Stuck(e suite.Evidence, reason string) (claim nodeclaim.Claim) {
	ginkgo.GinkgoHelper()
	Expect(suite.Objects[nodeclaim.Claim](e, "NodeClaim")).To(ContainElement(HaveField("DeletionTimestamp", Not(BeNil())), &claim))
	Expect(claim.Finalizers).To(ConsistOf("karpenter.sh/termination"))
	for _, condition := range []string{"Launched", "Registered", "InstanceTerminating"} {
		Expect(claim.Is(condition)).To(BeTrue(), condition)
	}
	Expect(suite.Objects[corev1.Node](e, "Node")).NotTo(ContainElement(HaveField("Name", claim.Status.NodeName)))
	Expect(e.Log).To(MatchRegexp(`"message":"Reconciler error".*"controller":"nodeclaim.termination".*`+
		`"error":"removing termination finalizer, NodeClaim.karpenter.sh \\"%s\\" is invalid: %s`, claim.Name, reason))
	return claim
}

// Immutable is the reason that users report.
const Immutable = `spec: Invalid value: \\"object\\": spec is immutable`
