package staleretry_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gstruct"

	"github.com/wedge-k8s/wedge/reports/record"
	"github.com/wedge-k8s/wedge/scenarios/internal/queuedjob/queuedjobtest"
	"github.com/wedge-k8s/wedge/scenarios/internal/suite"
	"github.com/wedge-k8s/wedge/scenarios/staleretry"
)

func TestMain(m *testing.M) { suite.Main(m, staleretry.Scenario()) }

func TestStaleRetry(t *testing.T) { suite.Run(t, "stale-retry") }

var _ = suite.Describe(staleretry.Scenario(), func(stuck suite.Evidence) {
	queuedjobtest.ExpectNeverRetried(stuck, 1)
	Expect(stuck.Log).To(ContainSubstring("clearing admission: Operation cannot be fulfilled"))
}, func(run *suite.Results) {
	ginkgo.It("has its stale write refused when fixed", ginkgo.Label("fixed"), func() {
		Expect(run.Evidence(record.Fixed, record.Clean).Timeline).To(ContainElement(gstruct.MatchFields(gstruct.IgnoreExtras, gstruct.Fields{
			"Witness": BeTrue(), "Status": Equal(409), "Held": BeNumerically(">", 0),
			"FieldManager": Equal("kueue.x-k8s.io/provisioning-request"),
		})))
	})
	ginkgo.It("gets stuck on the field report's version, in a sandbox", ginkgo.Label("candidate"), func(ctx ginkgo.SpecContext) {
		if os.Getenv("WEDGE_TEST_OLD_KUEUE") == "" {
			fmt.Fprintln(os.Stderr, "SKIPPED Kueue v0.11.4, which takes minutes to build: set WEDGE_TEST_OLD_KUEUE=1")
			ginkgo.Skip("WEDGE_TEST_OLD_KUEUE is not set")
		}
		old := suite.Wedge(ctx, staleretry.Scenario(), "--use", "kueue=v0.11.4", "--arms", "candidate", "-n", "1")
		Expect(old.Outcomes(record.Candidate, record.Stuck)).To(ConsistOf("stuck"))
	})
})
