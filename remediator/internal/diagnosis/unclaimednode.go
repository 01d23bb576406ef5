package diagnosis

import "github.com/wedge-k8s/wedge/remediator/internal/objects"

func unclaimedNode() Diagnosis {
	return Diagnosis{
		Name:    "unclaimed-node",
		Title:   "Karpenter's Node has no NodeClaim, so nothing will ever remove it",
		Finds:   "A node that Karpenter made, whose NodeClaim is gone.",
		Subject: objects.KindNode,
		Reads:   []objects.Kind{objects.KindNodeClaim},
		explain: on(explainUnclaimedNode),
	}
}

func explainUnclaimedNode(w *walk, node *objects.Node) *Step {
	if node.Labels.Get("karpenter.sh/nodepool") == "" || !w.whole(objects.KindNodeClaim, "") || w.claimOf(node) != nil {
		return nil
	}
	return w.fault(node, node.Created, slow, "is of the NodePool %s, and has no NodeClaim for its machine %s", node.Labels.Get("karpenter.sh/nodepool"), node.Spec.ProviderID).
		suspect().do("Karpenter will neither replace nor consolidate it. Drain it, and end the machine at the provider.")
}
