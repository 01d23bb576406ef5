package stucknodeclaim_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/reports/record"
	"github.com/wedge-k8s/wedge/scenarios/internal/nodeclaim/nodeclaimtest"
	"github.com/wedge-k8s/wedge/scenarios/internal/suite"
	"github.com/wedge-k8s/wedge/scenarios/stucknodeclaim"
)

func TestMain(m *testing.M) { suite.Main(m, stucknodeclaim.Scenario()) }

func TestStuckNodeClaim(t *testing.T) { suite.Run(t, "stuck-nodeclaim") }

var _ = suite.Describe(stucknodeclaim.Scenario(), func(e suite.Evidence) {
	claim := nodeclaimtest.Stuck(e, nodeclaimtest.Immutable)
	Expect(claim.Spec.Resources.Requests).To(HaveKeyWithValue("memory", "3774144000"))
	Expect(e.Timeline).To(ContainElement(And(HaveField("Client", "karpenter"), HaveField("Verb", "create"), HaveField("Resource", "nodeclaims"))))
})

var _ = Describe("stuck-nodeclaim with the requests in the other order", Label("stuck-nodeclaim", "karpenter"), func() {
	It("tests nothing, and says so", func(ctx SpecContext) {
		run := suite.Wedge(ctx, stucknodeclaim.Scenario(), "--set", "requests=3512M+250Mi", "--set", "delete=node", "--arms", "unfixed", "-n", "1")
		Expect(run.Outcomes(record.Unfixed, record.Missed)).To(ConsistOf("missed"))
	})
})
