package staleretry_test

import (
	"testing"

	"github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gstruct"

	"github.com/wedge-k8s/wedge/internal/reports/record"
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
})
