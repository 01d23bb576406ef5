package diagnosis

import (
	"cmp"
	"slices"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

func endedPod() Diagnosis {
	return Diagnosis{
		Name:      "ended-pod",
		Title:     "Pod that the kubelet ended stays behind",
		Finds:     "A pod of any owner, or of none, that the kubelet refused, evicted or stopped for a shutdown, and whether anything has replaced it.",
		LeftAlone: []string{"a pod that ended by itself, or at its deadline", "a pod of a job that has since succeeded"},
		Subject:   objects.KindPod,
		Reads:     []objects.Kind{objects.KindNode, objects.KindJob, objects.KindReplicaSet},
		explain:   on(explainEndedPod),
	}
}

// endedByKubelet says why the kubelet ended a finished pod, and whether it did.
func endedByKubelet(pod *objects.Pod) (reason, message string, ended bool) {
	status := pod.Status
	disruption := status.Conditions.Get("DisruptionTarget")
	lost := slices.ContainsFunc(status.Containers, func(c objects.Container) bool {
		return c.State.Terminated != nil && slices.Contains([]string{"ContainerStatusUnknown", "Unknown"}, c.State.Terminated.Reason)
	})
	switch {
	case !pod.Finished() || status.Reason == "DeadlineExceeded":
		return "", "", false
	case status.Reason != "" && status.Reason != "Completed":
		return status.Reason, cmp.Or(status.Message, disruption.Message), true
	case disruption.Reason == "TerminationByKubelet":
		return disruption.Reason, disruption.Message, true
	case lost:
		return "ContainerStatusUnknown", "", true
	}
	// A pod whose containers are always restarted cannot end by itself.
	return status.Phase, "", pod.Spec.RestartPolicy == "Always"
}

func explainEndedPod(w *walk, pod *objects.Pod) *Step {
	reason, message, ended := endedByKubelet(pod)
	if !ended {
		return nil
	}
	since := objects.Latest(pod.Changed(), pod.Written())
	s := w.fault(pod, since, prompt, "was ended %s ago by the kubelet of node %s%s", w.age(since), pod.Spec.NodeName, telling(reason, message))
	remove := kubectl("delete", pod)
	ref := pod.Controller()
	var owner objects.Object
	if ref.Name != "" {
		owner, _ = w.owner(pod, ref)
	}
	switch {
	case ref.Name == "":
		s.adds("; it has no owner, so nothing will replace it")
		s.do("Delete it and create it again. This may be the only copy of its spec, so save that first: %s", kubectl("get", pod, "-o", "yaml"))
		s.dont("delete it without that copy, or wait for a controller: it has none.")
	case ref.Is("apps", "ReplicaSet"):
		s.leftover = true
		s.adds("; its ReplicaSet replaces such a pod, but never deletes it")
		s.do("Once its replacement is ready, delete the pod: %s", remove)
		s.dont("delete the ReplicaSet or the Deployment: that stops the pods that work, and loses the rollback history.")
	case ref.Is("batch", "Job"):
		if succeeded(owner) {
			return nil
		}
		s.leftover = true
		s.adds("; its Job %s counts that against its backoffLimit", ref.Name)
		s.do("See whether the Job has made another pod, and submit it again if it has failed. A podFailurePolicy can keep disruptions from counting. The pod goes with the Job.")
	case succeeded(owner):
		return nil
	case finished(owner):
		s.leftover = true
		s.adds("; its %s %s has ended, and will make no other", ref.Kind, ref.Name)
		s.do("Submit the %s again if its work is still wanted. The pod goes with it.", ref.Kind)
	default:
		s.adds("; its %s %s has not removed it", ref.Kind, ref.Name)
		s.do("Delete the pod, so that its %s makes a new one: %s", ref.Kind, remove)
		s.dont("delete the " + ref.Kind + " or its volumes: only this pod is in the way.")
		s.suspectIf(objects.Group(ref.APIVersion) != "apps")
	}
	if node, presence := objects.Get[*objects.Node](w, "", pod.Spec.NodeName); presence == objects.Present && refused(pod) && w.refusals(node) != nil {
		s.because(w.explain(node))
	}
	return s
}
