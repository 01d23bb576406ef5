package diagnosis

import "github.com/wedge-k8s/wedge/remediator/internal/objects"

func unhealthyDevice() Diagnosis {
	return Diagnosis{
		Name:      "unhealthy-device",
		Title:     "Pod keeps a device that has failed",
		Finds:     "A pod whose status says that one of its devices is unhealthy. Its containers restart with that same device.",
		LeftAlone: []string{"a device whose health is unknown", "a pod that has finished"},
		Subject:   objects.KindPod,
		Reads:     []objects.Kind{objects.KindNode},
		explain:   on(explainUnhealthyDevice),
	}
}

func explainUnhealthyDevice(w *walk, pod *objects.Pod) *Step {
	if pod.Status.UnhealthyDevice == "" || pod.Finished() {
		return nil
	}
	// A device's health carries no time, and a pod that keeps failing changes all the time.
	s := w.fault(pod, pod.Created, prompt, "has the device %s, which the kubelet of node %s reports as Unhealthy", pod.Status.UnhealthyDevice, pod.Spec.NodeName)
	if node, presence := objects.Get[*objects.Node](w, "", pod.Spec.NodeName); presence == objects.Present {
		s.because(blockedOnly([]*Step{w.explain(node)})...)
	}
	return s.suspect().do("Check that device on the machine. Only a new pod gets another, so save the pod's work, and replace it.").dont(keepPluginLog)
}
