package diagnosis

import (
	"fmt"
	"slices"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

// barredNodes returns the steps of the nodes that have a pod's devices, if a taint or a cordon keeps it off every one.
// The scheduler's message hides that, since it also counts the nodes without devices as "Insufficient".
func (w *walk) barredNodes(pod *objects.Pod) []*Step {
	type key struct{ needs string }
	if len(pod.Spec.Devices) == 0 {
		return nil
	}
	p := pod.Spec.Placement
	return cached(w, key{fmt.Sprint(p.Selector, p.Affinity, p.Tolerations, pod.Spec.Devices)}, func() []*Step {
		var steps []*Step
		for _, node := range w.candidates(p) {
			if slices.ContainsFunc(pod.Spec.Devices, func(device string) bool { return node.Status.Allocatable.Amount(device) == 0 }) {
				continue
			}
			taint, barred := p.BarredBy(node)
			// A node that is starting, going or being upgraded has a diagnosis, and a patience, of its own.
			if own := w.explain(node); !barred || own != nil && own.fault {
				return nil
			}
			steps = append(steps, w.barredBy(node, taint))
		}
		return firstFew(steps)
	})
}

func (w *walk) barredBy(node *objects.Node, taint objects.Taint) *Step {
	due := w.after(objects.Latest(w.lastDeviceChange(node), taint.TimeAdded), lengthy)
	if taint.Key == "node.kubernetes.io/unschedulable" {
		return fact(node, "has those devices, and is cordoned").allowUntil(due).
			do("Find out why it was cordoned. Only if that reason has passed: %s", kubectl("uncordon", node))
	}
	return fact(node, "has those devices, and the taint %s, which the pod does not tolerate", taint.Key).allowUntil(due).
		do("If the taint reserves the node for such pods, give the pod a toleration. If it marks a fault or a start-up, mend that instead.")
}
