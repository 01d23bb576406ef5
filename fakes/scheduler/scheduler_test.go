package scheduler_test

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/fakes/scheduler"
	"github.com/wedge-k8s/wedge/internal/testbed"
)

func TestSeeded(t *testing.T) {
	g := NewWithT(t)
	script := scheduler.Seeded(7, time.Second)
	g.Expect(scheduler.Seeded(7, time.Second)("a")).To(Equal(script("a")))
	g.Expect(script("b")).NotTo(Equal(script("a")))
	g.Expect(scheduler.Seeded(8, time.Second)("a")).NotTo(Equal(script("a")))
	g.Expect(max(script("a").Refuse, script("a").Bind)).To(BeNumerically("<=", time.Second))
	g.Expect(scheduler.Seeded(7, 0)("a")).To(BeZero())
}

func TestRun(t *testing.T) {
	config := testbed.Start(t, clusters.Spec{}).Config()
	g := NewWithT(t)
	api := corev1client.NewForConfigOrDie(config)
	g.SetDefaultEventuallyTimeout(time.Minute)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	delays := map[string]scheduler.Delays{"late": {Refuse: time.Hour, Bind: time.Hour}, "soon": {Bind: 300 * time.Millisecond}}
	ended := make(chan error, 1)
	go func() {
		ended <- scheduler.Run(ctx, config, "default", func(pod string) scheduler.Delays { return delays[pod] })
	}()

	gpu := map[string]string{"pool": "gpu"}
	addNode := func(name string, labels map[string]string, ready corev1.ConditionStatus, spec corev1.NodeSpec) {
		g.Expect(api.Nodes().Create(ctx, &corev1.Node{
			ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels}, Spec: spec,
			Status: corev1.NodeStatus{Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: ready}}},
		}, metav1.CreateOptions{})).NotTo(BeNil())
	}
	addNode("a-other-pool", nil, corev1.ConditionTrue, corev1.NodeSpec{})
	addNode("b-not-ready", gpu, corev1.ConditionFalse, corev1.NodeSpec{})
	addNode("c-cordoned", gpu, corev1.ConditionTrue, corev1.NodeSpec{Unschedulable: true})
	addNode("d-tainted", gpu, corev1.ConditionTrue, corev1.NodeSpec{Taints: []corev1.Taint{{Key: "k", Effect: corev1.TaintEffectNoExecute}}})
	for _, name := range []string{"gated", "late", "soon"} {
		pod := &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Name: name},
			Spec:       corev1.PodSpec{NodeSelector: gpu, Containers: []corev1.Container{{Name: "main", Image: "none"}}},
		}
		if name == "gated" {
			pod.Spec.SchedulingGates = []corev1.PodSchedulingGate{{Name: "wait"}}
		}
		g.Expect(api.Pods("default").Create(ctx, pod, metav1.CreateOptions{})).NotTo(BeNil())
	}
	read := func(name string) (*corev1.Pod, error) { return api.Pods("default").Get(ctx, name, metav1.GetOptions{}) }
	refused := HaveField("Status.Conditions", ContainElement(HaveField("Reason", corev1.PodReasonUnschedulable)))
	g.Eventually(read).WithArguments("soon").Should(refused)

	before := time.Now()
	addNode("e-fits", gpu, corev1.ConditionTrue, corev1.NodeSpec{})
	g.Eventually(read).WithArguments("soon").Should(HaveField("Spec.NodeName", "e-fits"))
	g.Expect(time.Since(before)).To(BeNumerically(">=", delays["soon"].Bind))
	for _, name := range []string{"gated", "late"} {
		g.Expect(read(name)).To(And(Not(refused), HaveField("Spec.NodeName", "")))
	}
	cancel()
	g.Eventually(ended).Should(Receive(BeNil()))
}
