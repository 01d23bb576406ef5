package oracle

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
)

func object(kind, name string, revision uint64) *unstructured.Unstructured {
	o := &unstructured.Unstructured{}
	o.SetAPIVersion("v1")
	o.SetKind(kind)
	o.SetName(name)
	o.SetUID(types.UID(name))
	o.SetResourceVersion(strconv.FormatUint(revision, 10))
	return o
}

func states(h *history) (all []string) {
	for _, objects := range h.unchecked() {
		var names []string
		for _, o := range objects {
			names = append(names, o.GetName())
		}
		slices.Sort(names)
		all = append(all, strings.Join(names, " "))
	}
	return all
}

func TestALateEventIsPutInItsPlace(t *testing.T) {
	g := NewWithT(t)
	var h history
	h.addInitial([]unstructured.Unstructured{*object("Node", "node", 1)})
	g.Expect(h.add(change{5, object("Pod", "pod", 5), false})).To(Succeed())
	g.Expect(h.add(change{8, object("Pod", "pod", 8), true})).To(Succeed())
	g.Expect(states(&h)).To(Equal([]string{"node pod", "node"}))
	g.Expect(states(&h)).To(BeEmpty())

	g.Expect(h.add(change{6, object("Node", "node", 6), true})).To(Succeed())
	g.Expect(states(&h)).To(Equal([]string{"pod", ""}), "the pod outlived its node for a moment")
}

func TestCatchingUpWithAList(t *testing.T) {
	g := NewWithT(t)
	pods := schema.GroupKind{Kind: "Pod"}
	list := &unstructured.UnstructuredList{Items: []unstructured.Unstructured{*object("Pod", "b", 7)}}
	list.SetResourceVersion("9")
	var h history
	for _, c := range []change{{5, object("Pod", "a", 5), false}, {7, object("Pod", "b", 7), false}, {20, object("Node", "n", 20), false}} {
		g.Expect(h.add(c)).To(Succeed())
		g.Expect(h.includes(pods, list)).To(BeFalse())
	}
	g.Expect(h.add(change{8, object("Pod", "a", 8), true})).To(Succeed())
	g.Expect(h.includes(pods, list)).To(BeTrue())
	g.Expect(h.add(change{10, object("Pod", "b", 10), true})).To(Succeed())
	g.Expect(h.includes(pods, list)).To(BeTrue(), "a later change does not undo it")
}
