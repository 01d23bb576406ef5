package emptyslice_test

import (
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/wedge-k8s/wedge/reports/record"
	"github.com/wedge-k8s/wedge/scenarios/emptyslice"
	"github.com/wedge-k8s/wedge/scenarios/internal/suite"
)

func TestMain(m *testing.M) { suite.Main(m, emptyslice.Scenario()) }

func TestEmptySlice(t *testing.T) { suite.Run(t, "empty-slice") }

// acts lists what happened on the machine, without immediate repeats.
func acts(e suite.Evidence) (names []string) {
	for _, event := range e.Timeline {
		if event.Verb == "act" && event.Kind == record.Response {
			names = append(names, event.Name)
		}
	}
	return slices.Compact(names)
}

func stuck(e suite.Evidence) {
	published := suite.Objects[resourcev1.ResourceSlice](e, "ResourceSlice")
	Expect(published).To(HaveLen(1))
	slice := published[0]
	Expect(slice.Spec).To(Equal(resourcev1.ResourceSliceSpec{
		Driver: "gpu.nvidia.com", NodeName: &e.Name, Devices: nil,
		Pool: resourcev1.ResourcePool{Name: e.Name, Generation: 1, ResourceSliceCount: 1},
	}))
	Expect(slice.Generation).To(BeEquivalentTo(1), "it was never updated")
	Expect(slice.GenerateName).To(And(ContainSubstring(e.Name), ContainSubstring("gpu.nvidia.com")))
	Expect(metav1.GetControllerOf(&slice)).To(And(HaveField("Kind", "Node"), HaveField("Name", e.Name)))

	Expect(suite.Objects[corev1.Pod](e, "Pod")).To(ConsistOf(
		And(HaveField("GenerateName", "gpu-plugin-"), HaveField("Status.Phase", corev1.PodRunning)),
		And(HaveField("Name", "victim"), HaveField("Status.Conditions", ContainElement(And(
			HaveField("Reason", corev1.PodReasonUnschedulable),
			HaveField("Message", ContainSubstring("cannot allocate all claims")),
		)))),
	))
	Expect(acts(e)).To(ConsistOf("install", "load", "counts-no-gpus", "bind"))
	Expect(e.Log).To(ContainSubstring("stand-in: publishing 0 GPUs"))
}

var _ = suite.Describe(emptyslice.Scenario(), stuck, func(run *suite.Results) {
	It("is healed by a new pod of the DaemonSet's, whose plugin counts again", Label(string(record.Remediated)), func() {
		healed := run.Evidence(record.Remediated, record.Healed)
		Expect(strings.Join(acts(healed), " ")).To(HaveSuffix("bind counts-all-gpus"))
		Expect(healed.Timeline).To(ContainElement(And(
			HaveField("Client", "unwedge"), HaveField("Verb", "delete"), HaveField("Name", HavePrefix("gpu-plugin-")),
		)))
	})
	It("says that its subject is a stand-in", func() {
		for _, arm := range run.Records.Setups {
			Expect(arm.Subject.StandIn).To(BeTrue(), "in the %s arm", arm.Arm)
		}
	})
}, suite.Diagnosed("Pod/victim", "matches the rule empty-slice"))

var _ = It("empty-slice is not mitigated by the retry when the GPUs come one by one", Label("empty-slice", "nvidia-dra"), func(ctx SpecContext) {
	run := suite.Wedge(ctx, emptyslice.Scenario(), "-n", "1", "--arms", "fixed", "--set", "bind-gap=10s", "--settle", "1s")
	Expect(run.Outcomes(record.Fixed, record.Stuck)).To(Equal([]string{"stuck"}))
	Expect(run.Records.Trials[0].Reason).To(ContainSubstring("publishes 1 of its 2 GPUs"))
})
