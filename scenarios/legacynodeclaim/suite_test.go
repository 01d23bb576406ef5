package legacynodeclaim_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/reports/record"
	"github.com/wedge-k8s/wedge/scenarios/internal/nodeclaim/nodeclaimtest"
	"github.com/wedge-k8s/wedge/scenarios/internal/suite"
	"github.com/wedge-k8s/wedge/scenarios/legacynodeclaim"
)

func TestMain(m *testing.M) { suite.Main(m, legacynodeclaim.Scenario()) }

func TestLegacyNodeClaim(t *testing.T) { suite.Run(t, "legacy-nodeclaim") }

var _ = suite.Describe(legacynodeclaim.Scenario(), func(e suite.Evidence) {
	claim := nodeclaimtest.Stuck(e, nodeclaimtest.Immutable)
	Expect(claim.Spec.NodeClassRef).To(Equal(map[string]string{"name": e.Name}))
})

var _ = Describe("legacy-nodeclaim without validation ratcheting", Label("legacy-nodeclaim", "karpenter"), func() {
	It("is not fixed by v1.0.2, but is still healed", func(ctx SpecContext) {
		run := suite.Wedge(ctx, legacynodeclaim.Scenario(), "--set", "ratcheting=false", "-n", "1")
		Expect(run.Outcomes(record.Fixed, record.Stuck)).To(ConsistOf("stuck"))
		Expect(run.Outcomes(record.Remediated, record.Healed)).To(ConsistOf("healed"))
		Expect(run.Status).To(Equal(1))
		nodeclaimtest.Stuck(run.Evidence(record.Fixed, record.Stuck), `.*spec.nodeClassRef.kind: Required value`)
	})
})
