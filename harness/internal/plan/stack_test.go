package plan

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/subjects"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/reports/record"
)

func TestTheGatesOfKubernetesReachItsPartsAlone(t *testing.T) {
	g := NewWithT(t)
	type gates = map[string]bool
	stack := record.Stack{
		Kubernetes: record.Component{Settings: record.Settings{FeatureGates: gates{"A": true, "B": true}}},
		Subjects:   map[string]record.Component{"kube-scheduler": {Settings: record.Settings{FeatureGates: gates{"B": false}}}},
	}
	scenario := harness.Scenario{Subject: subjects.Kueue(), Support: []clusters.Subject{subjects.Scheduler()}}
	arm := &Arm{Cluster: clusters.Spec{FeatureGates: gates{"C": true}}}
	g.Expect(arm.applyStack(scenario, stack)).To(Succeed())
	g.Expect(arm.NotApplicable).To(BeEmpty())
	g.Expect(arm.Cluster.FeatureGates).To(Equal(gates{"A": true, "B": true, "C": true}))
	g.Expect(arm.Settings).To(Equal(map[string]record.Settings{
		APIServer:        {FeatureGates: gates{"A": true, "B": true}},
		"kube-scheduler": {FeatureGates: gates{"A": true, "B": false}},
	}))

	replayed := &Arm{}
	g.Expect(replayed.applyStack(scenario, stackOfGates(arm.Settings))).To(Succeed())
	g.Expect(replayed.Settings).To(Equal(arm.Settings))

	opposed := &Arm{Cluster: clusters.Spec{FeatureGates: gates{"A": false}}}
	g.Expect(opposed.applyStack(scenario, stack)).To(Succeed())
	g.Expect(opposed.NotApplicable).To(Equal("it needs the feature gate A=false, and the stack has it true"))
}
