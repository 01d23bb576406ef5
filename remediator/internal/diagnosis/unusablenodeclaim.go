package diagnosis

import (
	"slices"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

func unusableNodeClaim() Diagnosis {
	return Diagnosis{
		Name:      "unusable-nodeclaim",
		Title:     "NodeClaim never became usable, or has lost its Node",
		Finds:     "One of Karpenter's claims that was never launched, registered or initialized, or whose Node is gone.",
		LeftAlone: []string{"a machine that is still starting"},
		Subject:   objects.KindNodeClaim,
		Reads:     []objects.Kind{objects.KindNode, objects.KindPod, objects.KindEvent, objects.KindDeployment},
		explain:   on(explainNodeClaim),
	}
}

func explainNodeClaim(w *walk, claim *objects.NodeClaim) *Step {
	const keepFinalizer = "remove the claim's finalizer: its machine would run on, and be paid for, with nothing to track it."
	conditions := claim.Status.Conditions
	launched, registered, initialized := conditions.Get("Launched"), conditions.Get("Registered"), conditions.Get("Initialized")
	remove := kubectl("delete", claim)
	switch {
	case len(conditions) == 0:
		return nil
	case launched.Type != "" && launched.Status != "True":
		return w.fault(claim, claim.Created, prompt, "has not been Launched in %s%s", w.age(claim.Created), telling(launched.Reason, launched.Message)).
			because(w.nodeClassOf(claim.Spec.NodeClassRef), w.stoppedController([]string{"karpenter"})).
			do("Mend what the provider reports, such as a quota or a permission. Karpenter's log has it in full.")
	case registered.Type != "" && registered.Status != "True":
		since := objects.Latest(claim.Created, launched.LastTransitionTime)
		s := w.fault(claim, since, slow, "was launched %s ago as %s, and is not Registered%s", w.age(since), claim.Status.ProviderID, telling(registered.Reason, registered.Message))
		s.because(w.stoppedController([]string{"karpenter"})).dont(keepFinalizer)
		if node, presence := w.nodeOf(claim); presence == objects.Present {
			return s.adds(", though its Node %s has joined", node.Name).do("Check that Karpenter is running, and search its log for the claim's name.")
		}
		return s.do("Read the machine's console and its kubelet's log, for its role, network or start-up script. Karpenter gives such a claim up after 15 minutes, so check that it is running too. Deleting the claim ends the machine: %s", remove)
	}

	node, presence := w.nodeOf(claim)
	lost := presence == objects.Absent
	if presence == objects.Unknown {
		lost = slices.ContainsFunc(w.events(claim), func(e *objects.Event) bool {
			return containsAny(e.Message, "does not have an associated node") && e.Last.After(w.after(registered.LastTransitionTime, slow))
		})
	}
	if lost && registered.Status == "True" {
		return w.fault(claim, objects.Latest(claim.Written(), registered.LastTransitionTime), prompt, "has lost its Node %s, and its machine %s may still run", claim.Status.NodeName, claim.Status.ProviderID).
			suspectIf(presence == objects.Unknown).dont(keepFinalizer).do("Delete the claim, so that Karpenter ends the machine and makes another if one is needed: %s", remove)
	}
	var ofNode *Step
	if presence == objects.Present {
		ofNode = w.explain(node)
	}
	if initialized.Type == "" || initialized.Status == "True" {
		if ofNode != nil && ofNode.blocked {
			return fact(claim, "has a Node").because(ofNode)
		}
		return w.undisrupted(claim)
	}
	since := objects.Latest(claim.Created, registered.LastTransitionTime)
	s := w.fault(claim, since, slow, "joined %s ago, and is not Initialized%s", w.age(since), telling(initialized.Reason, initialized.Message)).because(ofNode)
	if presence == objects.Present && ofNode == nil {
		// A DaemonSet's pod is what removes a start-up taint, or registers a resource.
		daemons := slices.DeleteFunc(slices.Clone(w.podsOn(node.Name)), func(pod *objects.Pod) bool { return !pod.Controller().Is("apps", "DaemonSet") })
		s.because(blockedOnly(explainAll(w, daemons))...)
	}
	return s.suspectIf(len(s.next) == 0).allowAsLongAsNext().dont(keepFinalizer).
		do("Check the DaemonSet that should register that resource or remove that taint on the node. Karpenter never replaces such a claim by itself; deleting it ends the machine: %s", remove)
}

// undisrupted returns the step of a claim that Karpenter has marked for replacement, and then neither deleted nor released, or nil.
func (w *walk) undisrupted(claim *objects.NodeClaim) *Step {
	c := claim.Status.Conditions.Get("DisruptionReason")
	if c.Status != "True" {
		return nil
	}
	return w.fault(claim, c.LastTransitionTime, lengthy, "was marked for disruption %s ago%s, so its Node takes no pods, and it has not been deleted", w.age(c.LastTransitionTime), telling(c.Reason, "")).
		suspect().because(w.stoppedController([]string{"karpenter"})).do("Search Karpenter's log for the claim's name, and see whether its replacement has started.")
}

// nodeClassOf returns the step of a NodeClass that is missing or not ready, or nil.
func (w *walk) nodeClassOf(ref objects.NodeClassRef) *Step {
	if ref.Group == "" || ref.Kind == "" {
		return nil
	}
	kind := objects.KindOf(ref.Group, ref.Kind)
	switch class, presence := w.Get(kind, "", ref.Name); presence {
	case objects.Present:
		return w.explain(class)
	case objects.Absent:
		return factAbout(Ref{Kind: kind, Name: ref.Name}, "does not exist").do("Create the class, or point the NodePool at one that exists.")
	}
	return nil
}
