package diagnosis

import (
	"strconv"
	"time"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

func blockedDrain() Diagnosis {
	return Diagnosis{
		Name:      "blocked-drain",
		Title:     "Node is being drained, and a disruption budget keeps a pod on it",
		Finds:     "A node that an autoscaler has marked for removal, on which a PodDisruptionBudget allows no eviction.",
		LeftAlone: []string{"a node that is merely cordoned; `why` still says what would stop its drain"},
		Subject:   objects.KindNode,
		Reads:     []objects.Kind{objects.KindPod, objects.KindBudget},
		explain:   on(explainCordonedNode),
	}
}

func explainCordonedNode(w *walk, node *objects.Node) *Step {
	taint, removing := taintOf(node, "ToBeDeletedByClusterAutoscaler")
	if !removing && !node.Spec.Unschedulable {
		return nil
	}
	blocked := w.drainBlockers(node)
	// The autoscaler puts the time in the taint's value.
	seconds, err := strconv.ParseInt(taint.Value, 10, 64)
	if err != nil || len(blocked) == 0 {
		return fact(node, "is cordoned").ordinary().because(blocked...)
	}
	since := time.Unix(seconds, 0)
	return w.fault(node, since, slower, "has been drained by the cluster autoscaler for %s", w.age(since)).because(blocked...).allowAsLongAsNext()
}

// drainBlockers returns the steps of the pods that would keep an ordinary drain, such as kubectl's, from ending.
func (w *walk) drainBlockers(node *objects.Node) []*Step {
	var steps []*Step
	for _, pod := range w.podsOn(node.Name) {
		switch {
		case pod.Controller().Is("apps", "DaemonSet"):
		case pod.Deleting():
			steps = append(steps, w.explain(pod))
		case !pod.Finished() && w.protectedByBudget(pod) != nil:
			steps = append(steps, w.protectedByBudget(pod))
		}
	}
	return steps
}
