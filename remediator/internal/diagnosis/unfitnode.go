package diagnosis

import (
	"strings"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

func unfitNode() Diagnosis {
	return Diagnosis{
		Name:  "unfit-node",
		Title: "Node is ready, and yet unfit for pods",
		Finds: "A ready node that has long been under pressure, that a health monitor reports a fault of, " +
			"or that its cloud controller has never initialised.",
		LeftAlone: []string{"a node that is cordoned", "a condition that gives no time"},
		Subject:   objects.KindNode,
		Reads:     []objects.Kind{objects.KindNodeClaim},
		explain:   on(explainUnfitNode),
	}
}

func explainUnfitNode(w *walk, node *objects.Node) *Step {
	const uninitialized = "node.cloudprovider.kubernetes.io/uninitialized"
	if _, tainted := taintOf(node, uninitialized); tainted {
		return w.fault(node, node.Created, slow, "has had the taint %s for %s", uninitialized, w.age(node.Created)).
			do("Check that the cloud controller manager is running, and search its log for the node's name.").
			dont("remove the taint by hand: the node would get no provider ID, zone or addresses.")
	}
	for _, c := range node.Status.Conditions {
		if !reportsNodeFault(c) || c.LastTransitionTime.IsZero() {
			continue
		}
		s := w.fault(node, c.LastTransitionTime, slower, "has had %s for %s", describeCondition(c), w.age(c.LastTransitionTime)).suspect()
		if strings.HasSuffix(c.Type, "Pressure") {
			return s.do("Free that resource on the machine. Until then the kubelet evicts pods, and refuses new ones.").
				dont("remove the node's taint, or tolerate it: the pods would only be evicted.")
		}
		return s.do("Check on the machine what the condition reports. To keep new pods away meanwhile: %s", kubectl("cordon", node))
	}
	if taint, tainted := taintOf(node, "karpenter.sh/disrupted"); tainted {
		return fact(node, "has the taint %s, so it takes no new pods", taint.Key).lacks(w.unseen("", objects.KindNodeClaim)...)
	}
	return nil
}

// reportsNodeFault judges a node's condition by its name, since each health monitor has its own.
func reportsNodeFault(c objects.Condition) bool {
	switch {
	case containsAny(c.Type, "Pressure", "Unavailable", "Unhealthy", "Deadlock", "Readonly", "ReadOnly", "Xid", "XID", "Missing"):
		return c.Status == "True"
	case c.Type != "Ready" && (strings.HasSuffix(c.Type, "Ready") || strings.HasSuffix(c.Type, "Healthy")):
		return c.Status == "False"
	}
	return false
}
