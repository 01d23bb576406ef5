package stuckclusterqueue_test

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/wedge-k8s/wedge/scenarios/internal/suite"
	"github.com/wedge-k8s/wedge/scenarios/stuckclusterqueue"
)

func TestMain(m *testing.M) { suite.Main(m, stuckclusterqueue.Scenario()) }

func TestStuckClusterQueue(t *testing.T) { suite.Run(t, "stuck-clusterqueue") }

var _ = suite.Describe(stuckclusterqueue.Scenario(), func(stuck suite.Evidence) {
	Expect(suite.Objects[metav1.PartialObjectMetadata](stuck, "ClusterQueue")).To(ConsistOf(And(
		HaveField("Name", stuck.Name),
		HaveField("DeletionTimestamp", Not(BeNil())),
		HaveField("Finalizers", ConsistOf("kueue.x-k8s.io/resource-in-use")),
	)))
	Expect(suite.Objects[struct{}](stuck, "LocalQueue")).To(BeEmpty())
	Expect(suite.Objects[struct{}](stuck, "Workload")).To(BeEmpty())
	Expect(stuck.Timeline).To(ContainElement(And(
		HaveField("Fatal", true), HaveField("Resource", "workloads"), HaveField("Status", 404), HaveField("Held", BeNumerically(">", 0)),
	)))
})
