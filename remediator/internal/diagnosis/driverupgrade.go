package diagnosis

import "github.com/wedge-k8s/wedge/remediator/internal/objects"

func driverUpgrade() Diagnosis {
	return Diagnosis{
		Name:      "driver-upgrade",
		Title:     "GPU driver upgrade stopped halfway",
		Finds:     "A node on which the GPU operator's upgrade has failed, or has stayed in one state, and the pod that holds it up.",
		LeftAlone: []string{"a node that waits its turn", "a node that is set to wait for its jobs"},
		Subject:   objects.KindNode,
		Reads:     append(gpuNodeReads(), objects.KindEvent),
		explain:   on(explainDriverUpgrade),
	}
}

func explainDriverUpgrade(w *walk, node *objects.Node) *Step {
	const label = "nvidia.com/gpu-driver-upgrade-state"
	state := node.Labels.Get(label)
	sign := label + "=" + state
	if state == "" || state == "upgrade-done" || state == "upgrade-required" {
		// Without the upgrade controller, the driver's pod pauses the operands by itself.
		sign = pausedOperands(node, "paused-for-driver-upgrade")
	}
	if sign == "" {
		return nil
	}
	if state == "wait-for-jobs-required" {
		return fact(node, "has the label %s, and waits for its jobs to end", sign).ordinary()
	}

	cordon, _ := taintOf(node, "node.kubernetes.io/unschedulable")
	since := objects.Latest(w.lastDeviceChange(node), cordon.TimeAdded)
	for _, e := range w.events(node) {
		if e.Reason == "GPUDriverUpgrade" && !e.Warning {
			since = objects.Latest(since, e.First)
		}
	}
	s := w.fault(node, since, slower, "has the label %s, and its last dated change was %s ago", sign, w.age(since)).suspect()
	if state == "upgrade-failed" {
		s.suspected = false
		s.due = w.after(since, prompt)
	}
	s.because(w.brokenOperands(node)...)
	if len(s.next) == 0 || state == "pod-deletion-required" || state == "drain-required" {
		s.because(w.gpuUsers(node)...)
	}
	return s.lacks(w.unseen("", objects.KindPod)...).
		do("Read the logs of the node's driver pod and of the GPU operator. The old driver cannot be unloaded while anything uses a GPU. With the cause mended, start again: %s",
			kubectl("label", node, label+"=upgrade-required", "--overwrite")).
		dont("uncordon the node, or set the label to upgrade-done: pods would land on a node that has no working driver.")
}
