package ghostpod_test

import (
	"slices"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/wedge-k8s/wedge/reports/record"
	"github.com/wedge-k8s/wedge/scenarios/ghostpod"
	"github.com/wedge-k8s/wedge/scenarios/internal/suite"
)

func TestMain(m *testing.M) { suite.Main(m, ghostpod.Scenario()) }

func TestGhostPod(t *testing.T) { suite.Run(t, "ghost-pod") }

var _ = suite.Describe(ghostpod.Scenario(), func(stuck suite.Evidence) {
	sets := map[string]appsv1.ReplicaSet{}
	for _, set := range suite.Objects[appsv1.ReplicaSet](stuck, "ReplicaSet") {
		sets[set.Name] = set
	}
	var ghosts, running int
	for _, pod := range suite.Objects[corev1.Pod](stuck, "Pod") {
		set, ok := sets[metav1.GetControllerOf(&pod).Name]
		switch {
		case !ok:
		case pod.Status.Phase == corev1.PodRunning:
			running++
			Expect(set.Status.ReadyReplicas).To(BeEquivalentTo(2))
		default:
			ghosts++
			Expect(pod.Status.Phase).To(Equal(corev1.PodFailed))
			Expect(pod.Status.Reason).To(Equal("UnexpectedAdmissionError"))
			Expect(pod.Status.Message).To(Equal("Pod was rejected: Allocate failed due to no healthy devices present; " +
				"cannot allocate unhealthy devices nvidia.com/mig-1g.6gb, which is unexpected"))
			Expect(pod.Status.ContainerStatuses).To(BeEmpty())
			Expect(*set.Spec.Replicas).To(BeZero(), "a ghost's ReplicaSet is the old one")
		}
	}
	Expect([]int{ghosts, running}).To(Equal([]int{2, 2}))
	Expect(stuck.Log).To(ContainSubstring("Pod admission denied"))
}, func(run *suite.Results) {
	It("keeps the old ReplicaSet when it heals", Label(string(record.Remediated)), func() {
		var deleted []string
		for _, event := range run.Evidence(record.Remediated, record.Healed).Timeline {
			if event.Client == "unwedge" && event.Kind == record.Request && event.Verb == "delete" {
				deleted = append(deleted, event.Resource)
			}
		}
		Expect(slices.Compact(deleted)).To(Equal([]string{"pods"}))
	})
}, suite.Diagnosed("Deployment/server", "matches the rule ghost-pod"))
