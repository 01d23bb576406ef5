package diagnosis

import "github.com/wedge-k8s/wedge/remediator/internal/objects"

func unreclaimedVolume() Diagnosis {
	return Diagnosis{
		Name:      "unreclaimed-volume",
		Title:     "PersistentVolume should have been deleted with its claim",
		Finds:     "A released volume whose reclaim policy is Delete, and that is still there.",
		LeftAlone: []string{"a volume whose policy is Retain"},
		Subject:   objects.KindVolume,
		Reads:     []objects.Kind{objects.KindAttachment, objects.KindEvent, objects.KindPod, objects.KindVolumeClaim},
		explain:   on(explainReleasedVolume),
	}
}

func explainReleasedVolume(w *walk, volume *objects.Volume) *Step {
	status := volume.Status
	if volume.Spec.PersistentVolumeReclaimPolicy != "Delete" || status.Phase != "Released" && status.Phase != "Failed" {
		return nil
	}
	since := objects.Latest(volume.Written(), status.LastPhaseTransitionTime)
	message := status.Message
	if e := w.warning(volume, since); e != nil {
		message = e.Message
	}
	s := w.fault(volume, since, slow, "has been %s for %s, and its disk is not deleted%s", status.Phase, w.age(since), telling("", message)).suspectIf(message == "")
	for _, a := range w.attachmentsOf(volume.Name) {
		s.because(w.attached(a))
	}
	return s.do("Read the log of its CSI provisioner.").dont("delete the PersistentVolume by hand: its disk may then stay, and be paid for, with nothing to show it.")
}
