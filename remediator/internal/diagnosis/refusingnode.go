package diagnosis

import (
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

func refusingNode() Diagnosis {
	return Diagnosis{
		Name:      "refusing-node",
		Title:     "Node keeps refusing the pods that are scheduled to it",
		Finds:     "A node whose kubelet has refused several pods that were made after its first refusal, and has run no such pod since.",
		LeftAlone: []string{"the pods that one reboot leaves", "a node that has since started a pod which wants the same devices"},
		Subject:   objects.KindNode,
		Reads:     []objects.Kind{objects.KindPod},
		explain:   on(explainRefusingNode),
	}
}

// refused reports whether the kubelet would not admit the pod.
func refused(pod *objects.Pod) bool {
	status := pod.Status
	return status.Phase == "Failed" && (strings.HasPrefix(status.Reason, "OutOf") ||
		containsAny(status.Reason, "AdmissionError", "Affinity", "AlignmentError") ||
		containsAny(status.Message, "Pod was rejected", "The node had condition"))
}

// refusals returns the pods that a node has refused, oldest first, if it is still refusing.
func (w *walk) refusals(node *objects.Node) []*objects.Pod {
	type key struct{ node string }
	return cached(w, key{node.Name}, func() []*objects.Pod {
		var pods []*objects.Pod
		for _, pod := range w.podsOn(node.Name) {
			if refused(pod) {
				pods = append(pods, pod)
			}
		}
		if len(pods) < 3 {
			return nil
		}
		slices.SortStableFunc(pods, func(a, b *objects.Pod) int { return a.Created.Compare(b.Created) })
		first := slices.MinFunc(pods, func(a, b *objects.Pod) int { return a.Changed().Compare(b.Changed()) })
		last := pods[len(pods)-1]
		recovered := slices.ContainsFunc(w.podsOn(node.Name), func(pod *objects.Pod) bool {
			ran := pod.Status.Phase == "Running" || pod.Status.Phase == "Succeeded"
			return ran && !pod.Created.Before(last.Created) && slices.Equal(pod.Spec.Devices, last.Spec.Devices)
		})
		if recovered || !pods[len(pods)-2].Created.After(first.Changed()) {
			return nil
		}
		return pods
	})
}

func explainRefusingNode(w *walk, node *objects.Node) *Step {
	pods := w.refusals(node)
	if pods == nil {
		return nil
	}
	since := slices.MinFunc(pods, func(a, b *objects.Pod) int { return a.Changed().Compare(b.Changed()) }).Changed()
	last := pods[len(pods)-1]
	s := w.fault(node, since, prompt, "has refused %s in %s, the last %s ago%s",
		count(len(pods), "pod"), w.age(since), w.age(last.Created), telling(last.Status.Reason, last.Status.Message))
	s.suspectIf(w.MinAge > 0 && w.after(last.Created, lengthy).Before(w.Now))
	if len(last.Spec.Devices) == 0 {
		return s.do("Mend what the kubelet reports. To keep new pods away meanwhile: %s", kubectl("cordon", node)).
			dont("only delete the failed pods: the node will refuse their replacements too.")
	}
	return s.do("Check the devices on the machine, NVIDIA's GPUs with nvidia-smi and the Xid errors in dmesg. To keep new pods away meanwhile: %s", kubectl("cordon", node)).
		dont("only delete the failed pods, or restart the device plugin: neither mends a device that has failed.")
}
