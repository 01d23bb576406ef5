//go:build oldkueue

package scenarios_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/reports/record"
	"github.com/wedge-k8s/wedge/scenarios/internal/suite"
	"github.com/wedge-k8s/wedge/scenarios/staleretry"
)

// This is behind a tag because Kueue v0.11.4 takes minutes to build.
var _ = It("stale-retry gets stuck on the field report's version, in a sandbox", Label("old-kueue"), func(ctx SpecContext) {
	old := suite.Wedge(ctx, staleretry.Scenario(), "--use", "kueue=v0.11.4", "--arms", "candidate", "-n", "1")
	Expect(old.Outcomes(record.Candidate, record.Stuck)).To(ConsistOf("stuck"))
})
