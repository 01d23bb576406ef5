package qualify_test

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/binaries"
	"github.com/wedge-k8s/wedge/harness/internal/plan"
	"github.com/wedge-k8s/wedge/harness/internal/qualify"
	"github.com/wedge-k8s/wedge/reports/record"
	"github.com/wedge-k8s/wedge/scenarios"
)

func flags(uses ...string) plan.Flags {
	return plan.Flags{BuiltIn: scenarios.All(), Timing: string(record.Forced), Cluster: plan.DefaultPlatform, Use: uses}
}

func TestFlagsThatAskForAnotherStack(t *testing.T) {
	g := NewWithT(t)
	planned, err := qualify.FromFlags(flags("kueue=v0.17.8", "kubernetes=1.31.4", "karpenter=v1.0.1"), nil)
	g.Expect(err).NotTo(HaveOccurred())
	request := planned.Requests[0]
	candidate := &plan.Arm{
		Name: record.Candidate, Cluster: clusters.Spec{Kubernetes: "1.34.3"},
		Subject: binaries.Pin{Program: request.Scenario.Subject.Program, Version: "v0.17.8"},
	}
	q := planned.Record([]*plan.Case{{Record: record.Case{ID: request.ID}, Scenario: request.Scenario, Arms: []*plan.Arm{candidate}}})

	g.Expect(q.Differences).To(ConsistOf(HavePrefix("In stale-retry, the candidate runs on Kubernetes 1.34.3 and not on 1.31.4")))
	g.Expect(q.NotCovered).To(ContainElement(record.Omission{Scenario: "empty-slice", Why: "the stack names no nvidia-dra"}))
	g.Expect(q.Remedies["ghost-pod"]).To(Equal(record.Remedy{Mitigation: "drain before the reboot", Rule: "ghost-pod"}))
	g.Expect(q.Remedies["stale-retry"].Fixes).To(ConsistOf(record.Fix{Subject: "kueue", Version: "v0.17.8"}))
	g.Expect(q.Remedies["stuck-nodeclaim"].Fixes).To(ConsistOf(record.Fix{Subject: "karpenter", Version: "v1.0.2", First: true}))
}

func TestPartsOfKubernetesTakeItsVersionUnlessNamed(t *testing.T) {
	g := NewWithT(t)
	path := filepath.Join(t.TempDir(), "stack.yaml")
	text := "{version: 1, kubernetes: {version: 1.33.4}, subjects: {kubelet: {version: 1.31.4}, karpenter-aws: {version: v1.0.8}, kueue: {version: ./kueue}}}"
	g.Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
	planned, err := qualify.FromFile(flags(), []string{"double-run", "ghost-pod", "stuck-nodeclaim", "stale-retry"}, path)
	g.Expect(err).NotTo(HaveOccurred())

	for i, want := range []plan.Ref{
		{Text: "1.33.4"}, {Text: "1.31.4"}, {Text: "v1.0.8", Distribution: "karpenter-aws"}, {Text: filepath.Join(filepath.Dir(path), "kueue")},
	} {
		request := planned.Requests[i]
		g.Expect(request.Picks).To(Equal(plan.Picks{{Arm: record.Candidate, Subject: request.Subject()}: want}))
		g.Expect(request.Stacks).To(SatisfyAll(HaveLen(1), HaveKey(record.Candidate)))
	}
}
