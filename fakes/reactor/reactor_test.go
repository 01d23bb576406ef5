package reactor_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/yaml"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/fakes/autoscaler"
	"github.com/wedge-k8s/wedge/fakes/internal/fakestest"
	"github.com/wedge-k8s/wedge/fakes/kubelet"
	"github.com/wedge-k8s/wedge/fakes/reactor"
	"github.com/wedge-k8s/wedge/internal/testbed"
)

func TestReactor(t *testing.T) {
	fakestest.RunAll(t, testbed.Start(t, clusters.Spec{}).Config(), map[string]func(*fakestest.Trial){
		"a rule acts once each time it comes to fit": actsOnce,
		"other trials' objects are left alone":       keepsToItsObjects,
		"mistakes end the run":                       reportsMistakes,
		"the autoscaler answers in order":            answersRequests,
	})
}

func core(resource string) schema.GroupVersionResource {
	return corev1.SchemeGroupVersion.WithResource(resource)
}

func labelled(state string) func(reactor.Object) (bool, error) {
	return func(o reactor.Object) (bool, error) { return o.GetLabels()["state"] == state, nil }
}

func actsOnce(r *fakestest.Trial) {
	addMark := func(o reactor.Object) ([]byte, error) {
		return fmt.Appendf(nil, `{"metadata":{"annotations":{"marks":"%s%d"}}}`, o.GetAnnotations()["marks"], o.Nth), nil
	}
	r.AddPod("first", func(*corev1.Pod) {})
	r.AddPod("second", func(*corev1.Pod) {})
	r.Start(reactor.Reactor{Resource: core("pods"), Namespace: r.Name, Rules: []reactor.Rule{
		{When: labelled("mark"), Patch: addMark},
		{When: labelled("later"), Delete: true, Delay: func(reactor.Object) time.Duration { return time.Hour }},
		{When: labelled("now"), Delete: true},
	}}.Run)
	label := func(state string) {
		patch := fmt.Appendf(nil, `{"metadata":{"labels":{"state":%q}}}`, state)
		r.Expect(r.Pods(r.Name).Patch(r.T.Context(), "second", types.MergePatchType, patch, metav1.PatchOptions{})).NotTo(BeNil())
	}
	for _, marks := range []string{"2", "22"} {
		label("mark")
		r.Eventually(r.Pod("second")).Should(HaveField("Annotations", HaveKeyWithValue("marks", marks)))
		label("later")
		r.Consistently(r.Pod("second")).Should(HaveField("Annotations", HaveKeyWithValue("marks", marks)))
	}
	label("now")
	r.Eventually(func() error { _, err := r.Pod("second")(); return err }).Should(MatchError(apierrors.IsNotFound, "gone"))
	r.Expect(r.Pod("first")()).To(HaveField("Annotations", BeEmpty()))
}

func constant(patch string) func(reactor.Object) ([]byte, error) {
	return func(reactor.Object) ([]byte, error) { return []byte(patch), nil }
}

func keepsToItsObjects(r *fakestest.Trial) {
	r.AddNode(kubelet.Node("strangers", nil))
	r.AddNode(kubelet.Node(r.Name, nil))
	cordon := reactor.Rule{Patch: constant(`{"spec":{"unschedulable":true}}`)}
	r.Start(reactor.Reactor{Resource: core("nodes"), ClusterScoped: true, Namespace: r.Name, Rules: []reactor.Rule{cordon}}.Run)
	r.Eventually(r.Node(r.Name)).Should(HaveField("Spec.Unschedulable", true))
	r.Consistently(r.Node("strangers")).Should(HaveField("Spec.Unschedulable", false))
}

func reportsMistakes(r *fakestest.Trial) {
	r.AddPod("a", func(*corev1.Pod) {})
	for cause, c := range map[string]struct {
		resource string
		rule     reactor.Rule
	}{
		"either patch or delete":               {"pods", reactor.Rule{}},
		"listing widgets":                      {"widgets", reactor.Rule{Delete: true}},
		`no subresource "state"`:               {"pods", reactor.Rule{Patch: constant(`{}`), Subresource: "state"}},
		"for pods, on a: Pod \"a\" is invalid": {"pods", reactor.Rule{Patch: constant(`{"spec":{"nodeName":"n"}}`)}},
	} {
		err := reactor.Reactor{Resource: core(c.resource), Namespace: r.Name, Rules: []reactor.Rule{c.rule}}.Run(r.T.Context(), r.Config)
		r.Expect(err).To(MatchError(ContainSubstring(cause)))
	}
}

func answersRequests(r *fakestest.Trial) {
	ctx, cancel := context.WithCancel(r.T.Context())
	defer cancel()
	client := dynamic.NewForConfigOrDie(r.Config)
	create := func(api dynamic.ResourceInterface, manifest string) error {
		var object unstructured.Unstructured
		r.Expect(yaml.Unmarshal([]byte(manifest), &object)).To(Succeed())
		_, err := api.Create(ctx, &object, metav1.CreateOptions{})
		return err
	}
	crds := client.Resource(schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"})
	r.Expect(create(crds, autoscaler.Manifests())).To(Succeed())
	requests := client.Resource(schema.GroupVersionResource{Group: "autoscaling.x-k8s.io", Version: "v1", Resource: "provisioningrequests"}).Namespace(r.Name)
	ask := func(name string) error {
		return create(requests, "{apiVersion: autoscaling.x-k8s.io/v1, kind: ProvisioningRequest, metadata: {name: "+name+"}}")
	}
	conditions := func(name string) ([]any, error) {
		request, err := requests.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return nil, err
		}
		found, _, err := unstructured.NestedSlice(request.Object, "status", "conditions")
		return found, err
	}
	r.Eventually(ask).WithArguments("before").Should(Succeed())

	var asked []int
	ended := make(chan error, 1)
	go func() {
		ended <- autoscaler.Run(ctx, r.Config, r.Name, func(nth int) autoscaler.Answer {
			asked = append(asked, nth)
			return map[int]autoscaler.Answer{1: {Failure: "no room"}}[nth]
		})
	}()
	r.Eventually(conditions).WithArguments("before").Should(ConsistOf(And(HaveKeyWithValue("type", "Failed"), HaveKeyWithValue("message", "no room"))))
	r.Expect(ask("after")).To(Succeed())
	r.Eventually(conditions).WithArguments("after").Should(ConsistOf(HaveKeyWithValue("type", "Provisioned")))
	cancel()
	r.Expect(<-ended).To(MatchError(context.Canceled))
	r.Expect(asked).To(Equal([]int{1, 2}))
}
