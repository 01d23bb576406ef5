package scheduler

import (
	"slices"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelpers "k8s.io/component-helpers/resource"
	corev1helpers "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
)

// host is a node with what its pods have taken.
type host struct {
	node *corev1.Node
	used corev1.ResourceList
}

// hosts are sorted by name.
type hosts []*host

func (all hosts) find(name string) *host {
	for _, h := range all {
		if h.node.Name == name {
			return h
		}
	}
	return nil
}

// firstFit returns the name of the first node that fits, or "".
func (all hosts) firstFit(pod *corev1.Pod) string {
	for _, h := range all {
		if h.fits(pod) {
			return h.node.Name
		}
	}
	return ""
}

// add counts a pod against a node. A terminating pod keeps its room until it has ended.
func (all hosts) add(pod *corev1.Pod, node string) {
	h := all.find(node)
	if h == nil || ended(pod) {
		return
	}
	for name, amount := range requests(pod) {
		amount.Add(h.used[name])
		h.used[name] = amount
	}
}

func (h *host) fits(pod *corev1.Pod) bool {
	node := h.node
	ready := slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
	})
	repels := func(t *corev1.Taint) bool { return t.Effect != corev1.TaintEffectPreferNoSchedule }
	_, tainted := corev1helpers.FindMatchingUntoleratedTaint(logr.Discard(), node.Spec.Taints, pod.Spec.Tolerations, repels, true)
	// As in kube-scheduler, a term that cannot be parsed matches nothing.
	wanted, _ := nodeaffinity.GetRequiredNodeAffinity(pod).Match(node)
	return ready && !tainted && wanted && !node.Spec.Unschedulable && node.DeletionTimestamp == nil && h.hasRoom(pod)
}

func (h *host) hasRoom(pod *corev1.Pod) bool {
	allocatable := h.node.Status.Allocatable
	if len(allocatable) == 0 {
		return true
	}
	for name, amount := range requests(pod) {
		limit, limited := allocatable[name]
		if amount.IsZero() || name == corev1.ResourcePods && !limited {
			continue
		}
		amount.Add(h.used[name])
		if amount.Cmp(limit) > 0 {
			return false
		}
	}
	return true
}

// requests returns what a pod takes of a node, its own place included.
func requests(pod *corev1.Pod) corev1.ResourceList {
	all := resourcehelpers.PodRequests(pod, resourcehelpers.PodResourcesOptions{})
	all[corev1.ResourcePods] = *resource.NewQuantity(1, resource.DecimalSI)
	return all
}
