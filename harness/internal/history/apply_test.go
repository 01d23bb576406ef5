package history_test

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/harness/internal/history"
	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/internal/testbed"
)

// What After foretells of each apply is what the real API server then stores.
func TestAnApplyIsForetold(t *testing.T) {
	g := NewWithT(t)
	p, err := proxy.Start(testbed.Start(t, clusters.Spec{}).Config())
	g.Expect(err).NotTo(HaveOccurred())
	defer p.Close()
	past := history.New()
	past.Follow("nodes")
	tap := p.Tap(proxy.TapOptions{Record: past.Record})
	nodes := corev1client.NewForConfigOrDie(p.Config("writer")).Nodes()
	g.Expect(nodes.Create(t.Context(), &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "n"}}, metav1.CreateOptions{})).NotTo(BeNil())

	for _, c := range []struct{ why, manager, subresource, fields string }{
		{"a map and a set are filled", "a", "", `metadata: {name: "n", labels: {p: "1", q: "1"}, finalizers: [a.io/one, a.io/two]}`},
		{"another manager adds to both", "b", "", `metadata: {name: "n", labels: {q: "1", r: "1"}, finalizers: [b.io/one]}`},
		{"only what a alone owned goes", "a", "", `metadata: {name: "n", finalizers: [a.io/two]}`},
		{"an atomic list is set", "a", "", `metadata: {name: "n"}, spec: {taints: [{key: one, effect: NoSchedule}]}`},
		{"an atomic list is replaced", "b", "", `metadata: {name: "n"}, spec: {taints: [{key: two, effect: NoSchedule}]}`},
		{"a keyed list is filled", "a", "status", `metadata: {name: "n"}, status: {conditions: [{type: A, status: "True", reason: R}, {type: B, status: "True"}]}`},
		{"another manager adds an item", "b", "status", `metadata: {name: "n"}, status: {conditions: [{type: C, status: "True"}]}`},
		{"an item loses a field, and one goes", "a", "status", `metadata: {name: "n"}, status: {conditions: [{type: A, status: "False"}]}`},
		{"a write of the status leaves the spec", "a", "status", `metadata: {name: "n"}, spec: {taints: []}, status: {conditions: [{type: A, status: "True"}]}`},
	} {
		var subresources []string
		if c.subresource != "" {
			subresources = []string{c.subresource}
		}
		sent := tap.Await(proxy.Match{Verb: "apply"})
		patch := []byte("{apiVersion: v1, kind: Node, " + c.fields + "}")
		stored, err := nodes.Patch(t.Context(), "n", types.ApplyYAMLPatchType, patch, metav1.PatchOptions{FieldManager: c.manager, Force: new(true)}, subresources...)
		g.Expect(err).NotTo(HaveOccurred(), c.why)

		encoded, err := past.After(sent.Message().Request)
		g.Expect(err).NotTo(HaveOccurred(), c.why)
		var foretold corev1.Node
		g.Expect(json.Unmarshal(encoded, &foretold)).To(Succeed())
		g.Expect(foretold.Labels).To(Or(Equal(stored.Labels), And(BeEmpty(), HaveLen(len(stored.Labels)))), c.why)
		g.Expect(foretold.Finalizers).To(ConsistOf(stored.Finalizers), c.why)
		g.Expect(foretold.Spec.Taints).To(ConsistOf(stored.Spec.Taints), c.why)
		g.Expect(foretold.Status.Conditions).To(ConsistOf(stored.Status.Conditions), c.why)
	}
}
