package diagnosis

import (
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

func heldDevice() Diagnosis {
	return Diagnosis{
		Name:      "held-device",
		Title:     "ResourceClaim holds a device that no pod can use",
		Finds:     "An allocated claim whose pods are all gone or finished, whose node is gone, or whose device another claim has too.",
		LeftAlone: []string{"a claim with a live user, or a consumer that is not a pod", "a claim that is unallocated and unused"},
		Subject:   objects.KindClaim,
		Reads:     []objects.Kind{objects.KindPod, objects.KindNode},
		explain:   on(explainHeldDevice),
	}
}

func explainHeldDevice(w *walk, claim *objects.Claim) *Step {
	devices := claim.Devices()
	if len(devices) == 0 {
		return nil
	}
	// A claim does not record when its pod went, so it may have gone a moment ago.
	s := w.fault(claim, claim.Written(), prompt, "holds the device %s", devices[0]).suspect()
	if len(devices) > 1 {
		s.adds(" and %d more", len(devices)-1)
	}
	if rival := w.rivalFor(claim); rival != nil {
		return s.allowUntil(w.after(rival.Written(), prompt)).adds(", and ResourceClaim %s was given one of its devices too", rival.Path()).
			do("Delete the pod of the newer claim, so that its replacement is given another device, and upgrade kube-scheduler.")
	}
	if node := claim.Status.Allocation.NodeSelector.Only(); node != "" {
		if _, presence := w.Get(objects.KindNode, "", node); presence == objects.Absent {
			return s.adds(" on node %s, which does not exist, so its pods can be scheduled nowhere", node).
				do("Delete the pods that it is reserved for, or the claim itself, and make them again.")
		}
	}

	var ended []string
	var terminating []*Step
	for _, user := range claim.Status.ReservedFor {
		pod, presence := objects.Get[*objects.Pod](w, claim.Namespace, user.Name)
		switch {
		case user.Resource != "pods" || presence == objects.Unknown:
			return nil
		case presence == objects.Absent || !sameUID(pod.UID, user.UID):
			ended = append(ended, user.Name+", which is gone")
		case pod.Deleting():
			terminating = append(terminating, w.explain(pod))
		case pod.Finished():
			ended = append(ended, user.Name+", which has finished")
			s.since = objects.Latest(s.since, pod.Changed())
			s.allowUntil(w.after(pod.Changed(), prompt))
		case pod.Spec.NodeName != "" && pod.Status.Phase == "Pending":
			return fact(claim, "holds the device %s", devices[0]).because(w.explain(pod))
		default:
			return nil
		}
	}
	switch {
	case len(terminating) > 0:
		return fact(claim, "holds the device %s", devices[0]).waitsFor(terminating...)
	case len(ended) > 0:
		s.adds(" for the pod %s", strings.Join(ended[:min(len(ended), maxCauses)], ", and "))
	case slices.Contains(claim.Finalizers, "resource.kubernetes.io/delete-protection") && w.seen(objects.KindPod, claim.Namespace) && len(w.podsClaiming(claim)) == 0:
		s.adds(", and is reserved for no pod")
	default:
		return nil
	}
	return s.do("kube-controller-manager should have released it, so check that it is running and read its log. If the claim is no longer wanted, delete it: %s", kubectl("delete", claim)).
		dont("delete the pods that wait for the device, or remove only the claim's finalizer: neither tells the scheduler that the device is free.")
}

func (w *walk) podsClaiming(claim *objects.Claim) []*objects.Pod {
	return grouped(w, "pods by claim", claim.Namespace, func(p *objects.Pod) []string {
		if p.Finished() {
			return nil
		}
		return p.Claims()
	})[claim.Name]
}

// rivalFor returns another claim that has one of this one's devices all to itself too, or nil.
// Of two such claims, only one has a rival, so that they make one finding.
func (w *walk) rivalFor(claim *objects.Claim) *objects.Claim {
	exclusive := func(c *objects.Claim) []string {
		var names []string
		for _, device := range c.Devices() {
			if !device.AdminAccess && device.ShareID == "" {
				names = append(names, device.String())
			}
		}
		return names
	}
	holders := grouped(w, "claims by device", "", exclusive)
	for _, device := range exclusive(claim) {
		if all := holders[device]; len(all) > 1 && refOf(all[0]) != refOf(claim) {
			return all[0]
		}
	}
	return nil
}
