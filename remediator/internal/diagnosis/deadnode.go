package diagnosis

import (
	"slices"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

func deadNode() Diagnosis {
	return Diagnosis{
		Name:      "dead-node",
		Title:     "Node is not ready, and its pods can neither run nor go",
		Finds:     "A node whose kubelet has stopped reporting, or reports that it is not ready.",
		LeftAlone: []string{"a node that is restarting", "a node that is marked out of service, or is cordoned for some hours' maintenance"},
		Subject:   objects.KindNode,
		explain:   on(explainDeadNode),
	}
}

func notReady(node *objects.Node) bool {
	c := node.Status.Conditions.Get("Ready")
	return c.Type != "" && c.Status != "True"
}

func taintOf(node *objects.Node, key string) (objects.Taint, bool) {
	i := slices.IndexFunc(node.Spec.Taints, func(t objects.Taint) bool { return t.Key == key })
	if i < 0 {
		return objects.Taint{}, false
	}
	return node.Spec.Taints[i], true
}

func explainDeadNode(w *walk, node *objects.Node) *Step {
	if !notReady(node) {
		return nil
	}
	c := node.Status.Conditions.Get("Ready")
	since := objects.Latest(node.Created, c.LastTransitionTime)
	// A large machine takes longer than the minimum age to restart.
	s := w.fault(node, since, slow, "has not been ready for %s%s", w.age(since), telling(c.Reason, c.Message))
	if _, outOfService := taintOf(node, "node.kubernetes.io/out-of-service"); outOfService {
		return s.asEvidence().adds("; it is marked out of service").do("kube-controller-manager should release its pods and volumes, so read its log.")
	}
	if node.Spec.Unschedulable {
		s.adds("; it is cordoned").suspect().allowUntil(w.after(since, unending))
	}
	if c.Status == "False" {
		return s.do("Its kubelet is running, and gives the reason. Mend that on the machine, starting with the kubelet's log.")
	}
	return s.do("Look at the machine. If it runs, restart its kubelet or mend its network. Only once you are sure that it is off, have Kubernetes release its pods and volumes: %s",
		kubectl("taint", node, "node.kubernetes.io/out-of-service=nodeshutdown:NoExecute"))
}

// deadNodeOf returns the step of a pod's node if that is not ready or is gone, or nil.
func (w *walk) deadNodeOf(pod *objects.Pod) *Step {
	if pod.Spec.NodeName == "" {
		return nil
	}
	return w.deadNodeNamed(pod.Spec.NodeName)
}

func (w *walk) deadNodeNamed(name string) *Step {
	switch node, presence := objects.Get[*objects.Node](w, "", name); {
	case presence == objects.Absent:
		return factAbout(Ref{Kind: objects.KindNode, Name: name}, "does not exist").suspect().
			do("Make sure that the machine is gone. kube-controller-manager cleans up after a deleted node within minutes, so read its log.")
	case presence == objects.Unknown || !notReady(node):
		return nil
	case w.open[node]:
		return explainDeadNode(w, node).asEvidence()
	default:
		return w.explain(node)
	}
}
