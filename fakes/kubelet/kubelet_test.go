package kubelet_test

import (
	"errors"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	gomegatypes "github.com/onsi/gomega/types"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	coordinationclient "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/rest"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/fakes/internal/fakestest"
	"github.com/wedge-k8s/wedge/fakes/kubelet"
	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/harness/proxy/proxytest"
	"github.com/wedge-k8s/wedge/internal/testbed"
)

func TestKubelet(t *testing.T) {
	fakestest.RunAll(t, testbed.Start(t, clusters.Spec{}).Config(), map[string]func(*fakestest.Trial){
		"pods follow their rules":                     followsRules,
		"a deleted pod ends and goes, or lingers":     terminates,
		"a silent node has no heartbeat and no pods":  fallsSilent,
		"a Lease is renewed until its node is silent": renewsLease,
		"other trials' nodes are left alone":          keepsToItsNodes,
		"a held or failed write delays no other pod":  survivesFaults,
		"a selector's error ends the run":             reportsErrors,
	})
}

func named(name string) func(*corev1.Pod) (bool, error) {
	return func(pod *corev1.Pod) (bool, error) { return pod.Name == name, nil }
}

func on(node string) func(*corev1.Pod) { return func(pod *corev1.Pod) { pod.Spec.NodeName = node } }

func beIn(phase corev1.PodPhase) gomegatypes.GomegaMatcher { return HaveField("Status.Phase", phase) }

func haveReady(status corev1.ConditionStatus) gomegatypes.GomegaMatcher {
	return HaveField("Status.Conditions", ContainElement(And(HaveField("Type", BeEquivalentTo("Ready")), HaveField("Status", status))))
}

func haveExited(code int32) gomegatypes.GomegaMatcher {
	return HaveField("Status.ContainerStatuses", HaveExactElements(And(
		HaveField("State.Running", BeNil()), HaveField("State.Terminated.ExitCode", code),
	)))
}

func followsRules(r *fakestest.Trial) {
	doomed := func(pod *corev1.Pod) (bool, error) { return pod.Labels["doomed"] != "", nil }
	r.Start(kubelet.Kubelet{Namespace: r.Name, Rules: []kubelet.Rule{
		{When: doomed, Phase: corev1.PodFailed, ExitCode: 137, Reason: "OOMKilled"},
		{When: named("pending"), Phase: corev1.PodPending},
		{When: named("slow"), Start: time.Hour},
		{When: named("long"), Phase: corev1.PodSucceeded, RunFor: time.Hour},
		{When: named("short"), Phase: corev1.PodSucceeded, RunFor: time.Millisecond},
	}}.Run)
	r.AddPod("unbound", on(""))
	for _, name := range []string{"pending", "slow", "long", "short", "plain"} {
		r.AddPod(name, on("no-such-node"))
	}
	r.Eventually(r.Pod("plain")).Should(And(beIn(corev1.PodRunning), haveReady(corev1.ConditionTrue)))
	r.Eventually(r.Pod("long")).Should(beIn(corev1.PodRunning))
	r.Eventually(r.Pod("short")).Should(And(beIn(corev1.PodSucceeded), haveReady(corev1.ConditionFalse), haveExited(0)))

	for _, name := range []string{"short", "plain"} {
		patch := []byte(`{"metadata":{"labels":{"doomed":"yes"}}}`)
		r.Expect(r.Pods(r.Name).Patch(r.T.Context(), name, types.MergePatchType, patch, metav1.PatchOptions{})).NotTo(BeNil())
	}
	r.Eventually(r.Pod("plain")).Should(And(beIn(corev1.PodFailed), haveExited(137), HaveField("Status.Reason", "OOMKilled")))
	r.Consistently(r.Pod("short")).Should(beIn(corev1.PodSucceeded))
	for _, name := range []string{"unbound", "pending", "slow"} {
		r.Expect(r.Pod(name)()).To(beIn(corev1.PodPending), name)
	}
}

func terminates(r *fakestest.Trial) {
	r.Start(kubelet.Kubelet{Namespace: r.Name, Rules: []kubelet.Rule{{When: named("lingers"), Linger: kubelet.Forever}}}.Run)
	for _, name := range []string{"lingers", "tracked", "plain"} {
		r.AddPod(name, func(pod *corev1.Pod) {
			pod.Spec.NodeName = r.Name
			if name == "tracked" {
				pod.Finalizers = []string{"example.com/tracking"}
			}
		})
		r.Eventually(r.Pod(name)).Should(beIn(corev1.PodRunning))
		r.Expect(r.Pods(r.Name).Delete(r.T.Context(), name, metav1.DeleteOptions{})).To(Succeed())
	}
	r.Eventually(func() error { _, err := r.Pod("plain")(); return err }).Should(MatchError(apierrors.IsNotFound, "gone"))
	r.Eventually(r.Pod("tracked")).Should(And(beIn(corev1.PodFailed), haveExited(143), HaveField("DeletionGracePeriodSeconds", HaveValue(BeZero()))))
	r.Consistently(r.Pod("lingers")).Should(beIn(corev1.PodRunning))
}

func fallsSilent(r *fakestest.Trial) {
	var silent atomic.Bool
	wake := make(chan struct{})
	lost := r.Name + "-lost"
	healthy := r.Name + "-healthy"
	r.Start(kubelet.Kubelet{
		Namespace: r.Name,
		Register:  []*corev1.Node{kubelet.Node(lost, nil), kubelet.Node(healthy, nil)},
		Heartbeat: 20 * time.Millisecond,
		Silent:    func(node *corev1.Node) (bool, error) { return node.Name == lost && silent.Load(), nil },
		Wake:      wake,
	}.Run)
	awaitHeartbeats := func(name string) {
		for range 3 {
			node, _ := r.Node(name)()
			r.Eventually(r.Node(name)).Should(And(haveReady(corev1.ConditionTrue), HaveField("ResourceVersion", Not(Equal(node.ResourceVersion)))))
		}
	}
	awaitHeartbeats(lost)

	silent.Store(true)
	wake <- struct{}{}
	r.AddPod("stranded", on(lost))
	r.Consistently(r.Pod("stranded")).Should(beIn(corev1.PodPending))
	last, err := r.Node(lost)()
	r.Expect(err).NotTo(HaveOccurred())
	awaitHeartbeats(healthy)
	r.Expect(r.Node(lost)()).To(HaveField("ResourceVersion", last.ResourceVersion))

	silent.Store(false)
	wake <- struct{}{}
	awaitHeartbeats(lost)
	r.Eventually(r.Pod("stranded")).Should(beIn(corev1.PodRunning))
}

func renewsLease(r *fakestest.Trial) {
	var silent atomic.Bool
	wake := make(chan struct{})
	r.Start(kubelet.Kubelet{
		Namespace: r.Name,
		Register:  []*corev1.Node{kubelet.Node(r.Name, nil)},
		Lease:     20 * time.Millisecond,
		Silent:    func(*corev1.Node) (bool, error) { return silent.Load(), nil },
		Wake:      wake,
	}.Run)
	leases := coordinationclient.NewForConfigOrDie(r.Config).Leases(corev1.NamespaceNodeLease)
	renewed := func() (time.Time, error) {
		lease, err := leases.Get(r.T.Context(), r.Name, metav1.GetOptions{})
		if err != nil {
			return time.Time{}, err
		}
		return lease.Spec.RenewTime.Time, nil
	}
	for range 2 {
		r.Eventually(renewed).Should(BeTemporally(">", time.Now()))
	}

	silent.Store(true)
	wake <- struct{}{}
	age := func() (time.Duration, error) {
		last, err := renewed()
		return time.Since(last), err
	}
	r.Eventually(age).Should(BeNumerically(">", 2*fakestest.Moment))
	r.Consistently(age).Should(BeNumerically(">", 2*fakestest.Moment))
}

func keepsToItsNodes(r *fakestest.Trial) {
	r.AddNode(kubelet.Node("strangers", nil))
	r.AddPod("elsewhere", on("strangers"))
	launched := kubelet.Node("launched", nil)
	launched.Labels["pool"] = r.Name
	r.AddNode(launched)
	r.Start(kubelet.Kubelet{Namespace: r.Name}.Run)
	r.Eventually(r.Node("launched")).Should(haveReady(corev1.ConditionTrue))
	r.Consistently(r.Node("strangers")).Should(HaveField("Status.Conditions", BeEmpty()))
	r.Expect(r.Pod("elsewhere")()).To(beIn(corev1.PodPending))
}

func survivesFaults(r *fakestest.Trial) {
	var tap *proxy.Tap
	r.Config, tap = proxytest.Wrap(r.T, r.Config)
	held := tap.Hold(proxy.Match{Verb: "patch", Name: "held"})
	tap.FailRepeatedly(proxy.Match{Verb: "patch", Name: "failed"}, proxy.Failures{Status: 500, Times: 7})
	again := tap.Await(proxy.Match{Verb: "patch", Name: "held", Skip: 1})
	r.Start(kubelet.Kubelet{Namespace: r.Name, Rules: []kubelet.Rule{{Phase: corev1.PodSucceeded}}}.Run)
	r.AddPod("held", on(r.Name))
	r.Eventually(held).Should(proxytest.HaveCaught())
	r.AddPod("failed", on(r.Name))
	r.Eventually(r.Pod("failed")).Should(beIn(corev1.PodSucceeded))
	r.Expect(r.Pod("held")()).To(beIn(corev1.PodPending))
	held.Release()
	r.Eventually(r.Pod("held")).Should(beIn(corev1.PodSucceeded))
	r.Consistently(again).ShouldNot(proxytest.HaveCaught(), "a pod that never runs ends in one write")
}

func reportsErrors(r *fakestest.Trial) {
	r.AddPod("a", on(r.Name))
	broken := kubelet.Rule{When: func(*corev1.Pod) (bool, error) { return false, errors.New("no such key") }}
	err := kubelet.Kubelet{Namespace: r.Name, Rules: []kubelet.Rule{broken}}.Run(r.T.Context(), r.Config)
	r.Expect(err).To(MatchError("the fake kubelet's rule 1: selecting a: no such key"))
	err = kubelet.Kubelet{Namespace: r.Name, Register: []*corev1.Node{kubelet.Node("Not A Name", nil)}}.Run(r.T.Context(), r.Config)
	r.Expect(err).To(And(MatchError(apierrors.IsInvalid, "invalid"), MatchError(HavePrefix("registering node Not A Name"))))
}

func TestABadRuleIsRefused(t *testing.T) {
	for cause, rule := range map[string]kubelet.Rule{
		`phase "Done"`:          {Phase: "Done"},
		"cannot be negative":    {Linger: -1},
		"Succeeded or Failed":   {RunFor: time.Second},
		"with the phase Failed": {Phase: corev1.PodSucceeded, ExitCode: 1},
	} {
		err := kubelet.Kubelet{Namespace: "a", Rules: []kubelet.Rule{rule}}.Run(t.Context(), &rest.Config{})
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(cause)))
	}
}
