package diagnosis

import "github.com/wedge-k8s/wedge/remediator/internal/objects"

func failedAttachment() Diagnosis {
	return Diagnosis{
		Name:    "failed-attachment",
		Title:   "Volume cannot be attached to its node",
		Finds:   "A VolumeAttachment on which the CSI driver reports an error.",
		Subject: objects.KindAttachment,
		explain: on(explainAttachment),
	}
}

func explainAttachment(w *walk, a *objects.Attachment) *Step {
	if a.Status.Attached || a.Status.AttachError.Message == "" {
		return nil
	}
	return w.fault(a, a.Created, prompt, "has failed for %s to attach %s to node %s: %s", w.age(a.Created), a.Spec.Source.PersistentVolumeName, a.Spec.NodeName, quote(a.Status.AttachError.Message)).
		do("Mend what the driver %s reports, at the provider if need be. It keeps trying.", a.Spec.Attacher)
}
