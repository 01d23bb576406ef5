package scheduler_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	gomegatypes "github.com/onsi/gomega/types"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/fakes/internal/fakestest"
	"github.com/wedge-k8s/wedge/fakes/kubelet"
	"github.com/wedge-k8s/wedge/fakes/scheduler"
	"github.com/wedge-k8s/wedge/internal/testbed"
)

func TestScheduler(t *testing.T) {
	fakestest.RunAll(t, testbed.Start(t, clusters.Spec{}).Config(), map[string]func(*fakestest.Trial){
		"a GPU goes to one pod at a time":            sharesNoGPU,
		"room is taken from the decision on":         assumesDuringTheDelay,
		"taints, affinity and init containers count": fitsAsUpstream,
		"other trials' nodes are left alone":         keepsToItsNodes,
	})
}

func gpus(n int64) corev1.ResourceList {
	return corev1.ResourceList{"nvidia.com/gpu": *resource.NewQuantity(n, resource.DecimalSI)}
}

func wantGPUs(n int64) func(*corev1.Pod) {
	return func(pod *corev1.Pod) { pod.Spec.Containers[0].Resources.Limits = gpus(n) }
}

func readyNode(name string, resources corev1.ResourceList) *corev1.Node {
	node := kubelet.Node(name, resources)
	node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}
	return node
}

func beOn(node string) gomegatypes.GomegaMatcher { return HaveField("Spec.NodeName", node) }

func beRefused() gomegatypes.GomegaMatcher {
	return And(beOn(""), HaveField("Status.Conditions", ContainElement(HaveField("Reason", corev1.PodReasonUnschedulable))))
}

func sharesNoGPU(r *fakestest.Trial) {
	r.AddNode(readyNode(r.Name+"-cpu", nil))
	r.AddNode(readyNode(r.Name+"-gpu", gpus(2)))
	for _, name := range []string{"a", "b", "c", "d"} {
		r.AddPod(name, wantGPUs(1))
	}
	r.Start(scheduler.Scheduler{Namespace: r.Name}.Run)
	r.Eventually(r.Pod("a")).Should(beOn(r.Name + "-gpu"))
	r.Eventually(r.Pod("b")).Should(beOn(r.Name + "-gpu"))
	r.Eventually(r.Pod("c")).Should(beRefused())

	r.Expect(r.Pods(r.Name).Delete(r.T.Context(), "a", metav1.DeleteOptions{})).To(Succeed())
	r.Consistently(r.Pod("c")).Should(beRefused(), "a terminating pod keeps its GPU")
	succeeded := []byte(`{"status":{"phase":"Succeeded"}}`)
	r.Expect(r.Pods(r.Name).Patch(r.T.Context(), "b", types.MergePatchType, succeeded, metav1.PatchOptions{}, "status")).NotTo(BeNil())
	r.Eventually(r.Pod("c")).Should(beOn(r.Name + "-gpu"))
	r.Consistently(r.Pod("d")).Should(beOn(""))
}

func assumesDuringTheDelay(r *fakestest.Trial) {
	r.AddNode(readyNode(r.Name, gpus(1)))
	r.AddPod("a-slow", wantGPUs(1))
	r.AddPod("b-quick", wantGPUs(1))
	r.Start(scheduler.Scheduler{Namespace: r.Name, Script: func(pod string) scheduler.Delays {
		return map[string]scheduler.Delays{"a-slow": {Bind: time.Hour}}[pod]
	}}.Run)
	r.Eventually(r.Pod("b-quick")).Should(beRefused())
	r.Expect(r.Pod("a-slow")()).To(beOn(""))
}

func fitsAsUpstream(r *fakestest.Trial) {
	tainted := readyNode(r.Name+"-a", gpus(1))
	tainted.Spec.Taints = []corev1.Taint{{Key: "gpu", Effect: corev1.TaintEffectNoSchedule}}
	r.AddNode(tainted)
	r.AddNode(readyNode(r.Name+"-b", nil))
	r.AddNode(readyNode(r.Name+"-c", nil))
	r.Start(scheduler.Scheduler{Namespace: r.Name}.Run)

	r.AddPod("plain", func(*corev1.Pod) {})
	r.AddPod("tolerant", func(pod *corev1.Pod) {
		pod.Spec.Tolerations = []corev1.Toleration{{Key: "gpu", Operator: corev1.TolerationOpExists}}
	})
	r.AddPod("choosy", func(pod *corev1.Pod) {
		notB := corev1.NodeSelectorRequirement{Key: corev1.LabelHostname, Operator: corev1.NodeSelectorOpNotIn, Values: []string{r.Name + "-b"}}
		pod.Spec.Affinity = &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: &corev1.NodeSelector{
			NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchExpressions: []corev1.NodeSelectorRequirement{notB}}},
		}}}
	})
	r.AddPod("huge-init", func(pod *corev1.Pod) {
		memory := corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("1Ti")}}
		pod.Spec.InitContainers = []corev1.Container{{Name: "init", Image: "none", Resources: memory}}
	})
	r.Eventually(r.Pod("plain")).Should(beOn(r.Name + "-b"))
	r.Eventually(r.Pod("tolerant")).Should(beOn(r.Name + "-a"))
	r.Eventually(r.Pod("choosy")).Should(beOn(r.Name + "-c"))
	r.Eventually(r.Pod("huge-init")).Should(beRefused())
}

func keepsToItsNodes(r *fakestest.Trial) {
	r.AddNode(readyNode("a-strangers", nil))
	r.AddPod("a", func(*corev1.Pod) {})
	r.Start(scheduler.Scheduler{Namespace: r.Name, Script: scheduler.Constant(fakestest.Moment)}.Run)
	r.Eventually(r.Pod("a")).Should(beRefused())
	labelled := readyNode("labelled", nil)
	labelled.Labels["pool"] = r.Name
	before := time.Now()
	r.AddNode(labelled)
	r.Eventually(r.Pod("a")).Should(beOn("labelled"))
	r.Expect(time.Since(before)).To(BeNumerically(">=", fakestest.Moment))
}
