package diagnosis

import (
	"slices"
	"time"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

func migChange() Diagnosis {
	return Diagnosis{
		Name:      "mig-change",
		Title:     "Change of a node's MIG layout stopped halfway",
		Finds:     "A node whose MIG change has failed or stays pending, or whose GPU pods were never resumed after one.",
		LeftAlone: []string{"a change during which the node's GPU pods are still stopping or starting"},
		Subject:   objects.KindNode,
		Reads:     gpuNodeReads(),
		explain:   on(explainMIGChange),
	}
}

func explainMIGChange(w *walk, node *objects.Node) *Step {
	state := node.Labels.Get("nvidia.com/mig.config.state")
	paused := pausedOperands(node, "paused-for-mig-change")
	if paused == "" && (state == "" || state == "success") {
		return nil
	}
	since := w.lastDeviceChange(node)
	s := w.fault(node, since, prompt, "has the labels nvidia.com/mig.config=%s and nvidia.com/mig.config.state=%s", node.Labels.Get("nvidia.com/mig.config"), state)
	if state != "failed" {
		// Nothing dates a label. If no pod has waited long for a GPU, the change may just have begun.
		s.since = objects.Latest(since, w.longestWaitForGPU())
		s.suspect().allowUntil(w.after(s.since, slow))
	}
	if paused != "" {
		s.adds(", and %s keeps its GPU pods off it", paused)
		s.dont("restart the device plugin, or reset the paused labels by hand: the plugin is kept off the node because the layout is not ready.")
	}
	s.because(w.brokenOperands(node)...)
	if len(s.next) == 0 {
		s.because(w.gpuUsers(node)...)
	}
	return s.do("Read the log of the node's nvidia-mig-manager pod. A layout cannot change while anything uses a GPU, and must be one that the GPUs support. " +
		"With the cause mended, restart that pod, which applies the layout again.")
}

// longestWaitForGPU is when the oldest pod that still waits for a GPU was made, or zero if none does.
func (w *walk) longestWaitForGPU() time.Time {
	type key struct{}
	return cached(w, key{}, func() time.Time {
		var oldest time.Time
		for _, pod := range w.podsOn("") {
			if slices.ContainsFunc(pod.Spec.Devices, isGPU) && !pod.Finished() && (oldest.IsZero() || pod.Created.Before(oldest)) {
				oldest = pod.Created
			}
		}
		return oldest
	})
}
