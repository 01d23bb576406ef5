package diagnosis

import (
	"time"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

const doNotDisrupt = "karpenter.sh/do-not-disrupt"

// followMachine follows Karpenter's finalizer. Karpenter deletes a claim's
// Node, drains that, waits for its volumes to detach, and ends the machine.
func followMachine(w *walk, s *Step, o objects.Object) {
	s.dont("remove karpenter.sh/termination from the Node or the NodeClaim unless you have seen that the machine is gone: Karpenter would forget a machine that still runs.")
	switch o := o.(type) {
	case *objects.NodeClaim:
		w.followClaimedMachine(s, o)
	case *objects.Node:
		w.followDrain(s, o)
	}
}

func (w *walk) followClaimedMachine(s *Step, claim *objects.NodeClaim) {
	status := claim.Status
	if status.ProviderID == "" && status.NodeName == "" {
		launched := status.Conditions.Get("Launched")
		s.adds("; no machine was ever launched for it%s", telling(launched.Reason, launched.Message))
		s.do("Search Karpenter's log for the claim's name: its provider may keep failing to delete a machine that never was. " +
			"If the provider has none that is tagged with this name, removing the finalizer leaks nothing.")
		s.dont("remove the finalizer before Karpenter's log shows that the launch really failed.")
		return
	}
	switch node, presence := w.nodeOf(claim); {
	case presence == objects.Unknown && status.NodeName != "":
		s.because(unread(Ref{Kind: objects.KindNode, Name: status.NodeName}))
		for _, stage := range []string{"Drained", "VolumesDetached"} {
			if c := status.Conditions.Get(stage); c.Status == "Unknown" {
				s.adds("; it is not yet %s%s", stage, telling(c.Reason, c.Message)).lacks(objects.KindPod, objects.KindBudget, objects.KindAttachment)
			}
		}
	case presence == objects.Present && node.Deleting():
		s.because(w.explain(node))
		return
	case presence == objects.Present:
		s.adds("; Karpenter has not begun to delete its Node %s", node.Name)
		s.do("Check that Karpenter is running, and search its log for the claim's name.")
		return
	}
	w.awaitTermination(s, claim)
}

func (w *walk) awaitTermination(s *Step, claim *objects.NodeClaim) {
	if c := claim.Status.Conditions.Get("InstanceTerminating"); c.Status == "True" {
		s.adds("; the provider was asked %s ago to end the machine", w.age(c.LastTransitionTime)).allowUntil(w.after(c.LastTransitionTime, slower))
	}
	s.do("Look up the machine %s at the provider, and search Karpenter's log for the claim's name.", claim.Status.ProviderID)
}

// nodeOf finds a claim's Node by name or by provider ID.
func (w *walk) nodeOf(claim *objects.NodeClaim) (*objects.Node, objects.Presence) {
	if id := claim.Status.ProviderID; id != "" {
		nodes := grouped(w, "nodes by machine", "", func(n *objects.Node) []string { return []string{n.Spec.ProviderID} })
		if len(nodes[id]) > 0 {
			return nodes[id][0], objects.Present
		}
	}
	return objects.Get[*objects.Node](w, "", claim.Status.NodeName)
}

// claimOf returns a Node's NodeClaim, or nil.
func (w *walk) claimOf(node *objects.Node) *objects.NodeClaim {
	claims := grouped(w, "claims by machine", "", func(c *objects.NodeClaim) []string { return []string{c.Status.ProviderID, c.Status.NodeName} })
	for _, key := range []string{node.Spec.ProviderID, node.Name} {
		if key != "" && len(claims[key]) > 0 {
			return claims[key][0]
		}
	}
	return nil
}

func (w *walk) followDrain(s *Step, node *objects.Node) {
	claim := w.claimOf(node)
	if claim == nil {
		// The claim has the drain's deadline, and says how far Karpenter has got.
		s.lacks(w.unseen("", objects.KindNodeClaim)...)
	} else {
		deadline, err := time.Parse(time.RFC3339, claim.Annotations.Get("karpenter.sh/nodeclaim-termination-timestamp"))
		if err == nil && deadline.After(w.Now) {
			s.adds("; Karpenter will force the drain at %s", stamp(deadline)).allowUntil(deadline)
		}
	}
	if claim != nil && claim.Status.Conditions.True("InstanceTerminating") {
		w.awaitTermination(s, claim)
		return
	}
	var protected, others []*Step
	if claim == nil || !claim.Status.Conditions.True("Drained") {
		protected, others = w.undrained(node)
	}
	// Karpenter evicts in waves, so the other pods may only be waiting for these.
	if len(protected) > 0 {
		s.adds(", and waits for %s to leave", count(len(protected), "pod")).because(protected...)
		return
	}
	awaited, excused := w.attachmentsOn(node)
	if len(others) > 0 {
		s.adds(", and waits for %s to leave", count(len(others), "pod")).because(others...)
	}
	if len(awaited) > 0 {
		s.adds(", and waits for its volumes to detach").because(awaited...)
	}
	if len(s.next) > 0 {
		return
	}
	// Karpenter means to pass over these, and some of its versions do not.
	s.because(excused...).because(blockedOnly(w.drainBlockers(node))...)
	s.guessed = len(s.next) > 0
	s.lacks(w.unseen("", objects.KindPod, objects.KindAttachment)...)
	if claim == nil && w.whole(objects.KindNodeClaim, "") {
		s.adds("; its NodeClaim is gone")
	}
	s.do("Check that Karpenter is running, and search its log for the node's name.")
	if notReady(node) {
		s.adds("; it has not been ready for %s", w.age(node.Status.Conditions.Get("Ready").LastTransitionTime))
		s.do("Look up the machine %s at the provider, and search Karpenter's log for the node's name. Only if the machine is gone is it safe to remove the finalizer.", node.Spec.ProviderID)
	}
}

// drainable reports whether Karpenter waits for the pod to leave. It gives up on one that is a minute past its grace period.
func (w *walk) drainable(pod *objects.Pod) bool {
	abandoned := pod.Deleting() && w.Now.Sub(pod.Deleted) > time.Minute
	return !pod.Spec.StaysInDrain && !abandoned && !pod.Controller().Is("", "Node")
}

// undrained returns the steps of the pods that Karpenter waits for: those that have a reason to stay, and the others.
func (w *walk) undrained(node *objects.Node) (protected, others []*Step) {
	for _, pod := range w.podsOn(node.Name) {
		if pod.Finished() || !w.drainable(pod) {
			continue
		}
		if s := w.protection(pod); s != nil {
			protected = append(protected, s)
			continue
		}
		others = append(others, fact(pod, "has not been evicted").suspect().lacks(w.unseen(pod.Namespace, objects.KindBudget)...).
			because(w.deadWebhookFor(objects.KindPod, pod.Namespace, pod.Labels, "DELETE")).
			do("Search Karpenter's log and the pod's Events for why its eviction fails. If pods keep being put on the node by name, stop what makes them."))
	}
	return protected, others
}

// protection says why a pod that is to be evicted is still there, or returns nil.
func (w *walk) protection(pod *objects.Pod) *Step {
	switch {
	case pod.Deleting():
		return fact(pod, "has been evicted, and may take until %s to end", stamp(pod.Deleted)).allowUntil(pod.Deleted.Add(time.Minute))
	case pod.Annotations.Get(doNotDisrupt) != "true" && pod.Annotations.Get("karpenter.sh/do-not-evict") != "true":
		return w.protectedByBudget(pod)
	}
	s := fact(pod, "has the annotation %s", doNotDisrupt).
		do("A terminationGracePeriod on the NodePool would bound such waits. Ask the pod's owner whether it may be interrupted, and if so: %s", kubectl("annotate", pod, doNotDisrupt+"-"))
	if node, presence := w.Get(objects.KindNode, "", pod.Spec.NodeName); presence == objects.Present && pod.Spec.RestartPolicy != "Always" && pod.Status.Ready {
		s.adds(", and runs to completion").suspect().allowUntil(w.after(node.Metadata().Deleted, lengthy))
	}
	return s
}

// attachmentsOn returns the steps of a node's attachments: those that Karpenter
// waits for, and those of pods that a drain does not remove.
func (w *walk) attachmentsOn(node *objects.Node) (awaited, excused []*Step) {
	staying := map[string]bool{}
	for _, pod := range w.podsOn(node.Name) {
		if !w.drainable(pod) {
			for _, claim := range w.volumeClaimsOf(pod) {
				staying[claim.Spec.VolumeName] = true
			}
		}
	}
	attachments := grouped(w, "attachments by node", "", func(a *objects.Attachment) []string { return []string{a.Spec.NodeName} })
	for _, a := range attachments[node.Name] {
		if volume := a.Spec.Source.PersistentVolumeName; volume == "" || staying[volume] {
			excused = append(excused, w.attached(a))
		} else {
			awaited = append(awaited, w.attached(a))
		}
	}
	return awaited, excused
}

func followNodeClass(w *walk, s *Step, class objects.Object) {
	for _, claim := range objects.List[*objects.NodeClaim](w, "") {
		if ref := claim.Spec.NodeClassRef; ref.Name != class.Metadata().Name || ref.Kind != "" && ref.Kind != class.Kind().Name() {
			continue
		}
		holder := w.holder(claim, "still uses it")
		if !claim.Deleting() {
			holder.do("Delete the NodePools that use the class, or point them at another. It goes when its last NodeClaim has.")
		}
		s.because(holder)
	}
	s.lacks(w.unseen("", objects.KindNodeClaim)...)
	s.dont("remove the class's finalizer: Karpenter needs the class to end its machines, and to delete what it made for them.")
}
