package diagnosis

import (
	"slices"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

func (w *walk) volumeClaimsOf(pod *objects.Pod) []*objects.VolumeClaim {
	var claims []*objects.VolumeClaim
	for _, name := range pod.Spec.VolumeClaims {
		if claim, presence := objects.Get[*objects.VolumeClaim](w, pod.Namespace, name); presence == objects.Present {
			claims = append(claims, claim)
		}
	}
	return claims
}

func (w *walk) usersOf(claim *objects.VolumeClaim) []*objects.Pod {
	return grouped(w, "pods by volume claim", claim.Namespace, func(p *objects.Pod) []string { return p.Spec.VolumeClaims })[claim.Name]
}

func (w *walk) attachmentsOf(volume string) []*objects.Attachment {
	if volume == "" {
		return nil
	}
	return grouped(w, "attachments by volume", "", func(a *objects.Attachment) []string { return []string{a.Spec.Source.PersistentVolumeName} })[volume]
}

// followVolumeUsers follows pvc-protection, which waits for every pod that names the claim and has a node, finished or not.
func followVolumeUsers(w *walk, s *Step, claim *objects.VolumeClaim) {
	s.dont("remove kubernetes.io/pvc-protection: the volume could be deleted, data and all, under a pod that has it mounted.")
	for _, pod := range w.usersOf(claim) {
		switch {
		case pod.Spec.NodeName == "":
		case pod.Deleting():
			s.because(w.explain(pod))
		case pod.Finished():
			s.because(fact(pod, "has finished, but counts as a user for as long as it exists").
				do("Save the pod's log if you want it, and delete the pod: %s", kubectl("delete", pod)))
		default:
			s.because(fact(pod, "still uses it").do("Stop the pod, through its owner if it has one. The claim then goes, and perhaps its data: a deletion cannot be taken back, so copy out what you need first."))
		}
	}
	s.lacks(w.unseen(claim.Namespace, objects.KindPod)...)
}

func followSnapshots(w *walk, s *Step, claim objects.Object) {
	m := claim.Metadata()
	for _, o := range w.List(objects.KindSnapshot, m.Namespace) {
		if snapshot, ok := o.(*objects.Other); ok && snapshot.Source == m.Name {
			s.because(fact(snapshot, "is still being taken of it%s", telling("", snapshot.Message)).
				do("Mend the snapshot, or give it up: %s", kubectl("delete", snapshot)))
		}
	}
	s.lacks(w.unseen(m.Namespace, objects.KindSnapshot)...)
}

func followBoundClaim(w *walk, s *Step, volume *objects.Volume) {
	if volume.Status.Phase != "Bound" {
		return
	}
	s.dont("remove kubernetes.io/pv-protection: the claim would lose its volume while pods may use it.")
	ref := volume.Spec.ClaimRef
	switch claim, presence := objects.Get[*objects.VolumeClaim](w, ref.Namespace, ref.Name); {
	case presence == objects.Unknown:
		s.because(unread(Ref{objects.KindVolumeClaim, ref.Namespace, ref.Name}))
	case presence == objects.Present && claim.Deleting():
		s.because(w.explain(claim))
	case presence == objects.Present:
		s.because(fact(claim, "is still bound to it").do("The volume goes when the claim is deleted. If its data is still wanted, set its reclaim policy to Retain first."))
	}
}

// followDetach follows the CSI attacher's finalizer, which is on a volume and on each of its attachments.
func followDetach(w *walk, s *Step, o objects.Object) {
	a, ok := o.(*objects.Attachment)
	if !ok {
		for _, a := range w.attachmentsOf(o.Metadata().Name) {
			s.because(w.attached(a))
		}
		return
	}
	s.adds("; it attaches %s to node %s", a.Spec.Source.PersistentVolumeName, a.Spec.NodeName)
	if message := a.Status.DetachError.Message; message != "" {
		s.proven = true
		s.adds(", and fails to detach: %s", quote(message))
	}
	s.do("Look at the disk at the provider, and at the log of the driver %s. If the disk is still attached, detach it there once nothing writes to it.", a.Spec.Attacher)
	s.dont("remove the VolumeAttachment's finalizer before you have seen that the disk is detached, nor delete the claim: the disk could be written from two machines, or deleted.")
}

// attached returns the step of an attachment that something waits to see gone.
func (w *walk) attached(a *objects.Attachment) *Step {
	if a.Deleting() {
		return w.explain(a)
	}
	var leaving []*objects.Pod
	for _, pod := range w.podsOn(a.Spec.NodeName) {
		usesIt := func(claim *objects.VolumeClaim) bool {
			return claim.Spec.VolumeName == a.Spec.Source.PersistentVolumeName
		}
		if pod.Deleting() && slices.ContainsFunc(w.volumeClaimsOf(pod), usesIt) {
			leaving = append(leaving, pod)
		}
	}
	return fact(a, "still attaches %s to node %s, and Kubernetes has not asked to detach it", a.Spec.Source.PersistentVolumeName, a.Spec.NodeName).
		because(explainAll(w, leaving)...).allowAsLongAsNext().
		do("A volume is detached once its node reports it unmounted. Read the logs of that node's kubelet and CSI plugin.").
		dont("delete the VolumeAttachment while the disk may be mounted: that pulls it from under a file system.")
}

// volumeTrouble returns the steps of whatever keeps a pod that has a node from getting its volumes.
func (w *walk) volumeTrouble(pod *objects.Pod) []*Step {
	var steps []*Step
	for _, claim := range w.volumeClaimsOf(pod) {
		// Only a volume that one node at a time may have is held up by another node.
		shared := slices.Contains(claim.Spec.AccessModes, "ReadWriteMany") || slices.Contains(claim.Spec.AccessModes, "ReadOnlyMany")
		if claim.Deleting() {
			steps = append(steps, fact(claim, "is being deleted, so the kubelet will not mount it").do("Delete the pod, which lets the claim go, and then make the claim again."))
			continue
		}
		for _, a := range w.attachmentsOf(claim.Spec.VolumeName) {
			switch {
			case a.Spec.NodeName != pod.Spec.NodeName && !shared:
				steps = append(steps, w.attachedElsewhere(a, claim))
			case a.Spec.NodeName != pod.Spec.NodeName || a.Status.Attached && !a.Deleting():
			case w.explain(a) != nil:
				steps = append(steps, w.explain(a))
			default:
				steps = append(steps, fact(a, "is not attached yet").suspect().do("Check that the controller of the driver %s is running, and read its log.", a.Spec.Attacher))
			}
		}
	}
	return steps
}

func (w *walk) attachedElsewhere(a *objects.Attachment, claim *objects.VolumeClaim) *Step {
	return cached(w, a, func() *Step {
		s := w.attached(a)
		if a.Deleting() {
			return s
		}
		for _, user := range w.usersOf(claim) {
			if user.Spec.NodeName == a.Spec.NodeName && !user.Finished() && !user.Deleting() {
				s.because(fact(user, "uses the volume there").
					do("Only one node can have this volume. Stop the older pod first; for a Deployment, that is the strategy Recreate."))
			}
		}
		if len(s.next) == 0 {
			s.because(w.deadNodeNamed(a.Spec.NodeName))
		}
		return s.allowAsLongAsNext()
	})
}
