package diagnosis

import (
	"cmp"
	"slices"
	"time"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

func unstartedPod() Diagnosis {
	return Diagnosis{
		Name:  "unstarted-pod",
		Title: "Pod has a node, and cannot start there",
		Finds: "A pod whose volume, device, image or configuration is missing, or whose container keeps failing.",
		LeftAlone: []string{
			"a pod that runs and is not ready, unless something waits for it",
			"a pull or an init container that is merely slow",
		},
		Subject: objects.KindPod,
		Reads: []objects.Kind{
			objects.KindNode, objects.KindEvent, objects.KindVolumeClaim, objects.KindAttachment,
			objects.KindClaim, objects.KindSlice, objects.KindComputeDomain,
		},
		explain: on(explainUnstartedPod),
	}
}

func explainUnstartedPod(w *walk, pod *objects.Pod) *Step {
	if pod.Status.Ready || pod.Finished() || pod.Spec.NodeName == "" || pod.Status.Phase == "" {
		return nil
	}
	ready := pod.Status.Conditions.Get("Ready")
	since := objects.Latest(pod.Created, ready.LastTransitionTime)
	if dead := w.deadNodeOf(pod); dead != nil {
		return fact(pod, "has not been ready for %s, on node %s", w.age(since), pod.Spec.NodeName).because(dead)
	}
	for _, c := range pod.Status.Containers {
		if s := w.failingContainer(pod, c, since); s != nil {
			return s
		}
	}
	running := slices.IndexFunc(pod.Status.Containers, func(c objects.Container) bool { return c.State.Running != nil })
	ended := slices.IndexFunc(pod.Status.Containers, func(c objects.Container) bool { return c.State.Terminated != nil })
	switch {
	case running >= 0 && pod.Status.Containers[running].Init && pod.Status.Phase == "Pending":
		c := pod.Status.Containers[running]
		started := objects.Latest(since, c.State.Running.StartedAt)
		s := w.fault(pod, started, unending, "has been in its init container %s for %s", c.Name, w.age(started))
		if failing := w.failingBeside(pod); len(failing) > 0 {
			return s.asEvidence().because(failing...)
		}
		return s.suspect().do("See what the container waits for: %s", kubectl("logs", pod, "-c", c.Name))
	case pod.Status.Phase == "Pending" || slices.ContainsFunc(pod.Status.Containers, func(c objects.Container) bool { return c.State.Waiting != nil }):
		return w.uncreatedContainers(pod, since)
	case ended >= 0:
		return w.endedContainer(pod, pod.Status.Containers[ended])
	case ready.Type == "":
		return nil
	}
	return fact(pod, "is running, and has not been ready for %s%s", w.age(since), telling(ready.Reason, ready.Message)).
		allowUntil(w.after(since, slower)).do("See why its readiness probe fails: %s", kubectl("describe", pod))
}

// endedContainer explains a pod that counts as running, though a container of it has ended and is not started again.
func (w *walk) endedContainer(pod *objects.Pod, c objects.Container) *Step {
	exit := c.State.Terminated
	since := objects.Latest(pod.Changed(), exit.FinishedAt)
	s := w.fault(pod, since, slow, "counts as %s, though its container %s ended %s ago with %d%s", pod.Status.Phase, c.Name, w.age(since), exit.ExitCode, telling(exit.Reason, exit.Message)).suspect()
	if pod.Spec.RestartPolicy != "Always" {
		return s.allowUntil(w.after(since, unending)).do("If the container that still runs is only a sidecar, the pod will never finish. Stop that container, and declare it as an init container with restartPolicy: Always.")
	}
	if e := w.warning(pod, since); e != nil {
		s.adds("; the kubelet reports%s", telling(e.Reason, e.Message))
	}
	return s.because(w.deviceTrouble(pod)...).do("The kubelet should have started it again. Search its log for the pod's name.")
}

// failingContainer returns the pod's step if this container cannot run, or nil.
func (w *walk) failingContainer(pod *objects.Pod, c objects.Container, since time.Time) *Step {
	const manyRestarts = 5
	var reason, message string
	if c.State.Waiting != nil {
		reason = c.State.Waiting.Reason
		message = c.State.Waiting.Message
	}
	exit := cmp.Or(c.State.Terminated, c.LastState.Terminated)
	between := c.RestartCount >= manyRestarts && c.State.Terminated != nil && c.State.Terminated.ExitCode != 0
	switch {
	case reason == "CrashLoopBackOff" || between:
		s := w.fault(pod, since, prompt, "keeps failing in its container %s, with %s so far (CrashLoopBackOff)", c.Name, count(c.RestartCount, "restart")).sharedWithSiblings(pod)
		// Without a readiness probe, each restart makes the pod ready for a moment. The
		// back-off reaches its longest only after minutes of failures.
		if c.RestartCount >= manyRestarts && containsAny(message, "back-off 5m") {
			s.due = w.after(pod.Created, prompt)
		}
		if exit != nil {
			s.adds("; it last exited with %d%s", exit.ExitCode, telling(exit.Reason, exit.Message))
		}
		return s.do("Read why it fails: %s", kubectl("logs", pod, "-c", c.Name, "--previous"))
	case containsAny(reason, "Err", "BackOff", "Invalid"):
		return w.fault(pod, since, prompt, "has been unable for %s to start its container %s%s", w.age(since), c.Name, telling(reason, message)).sharedWithSiblings(pod).
			do("Mend what the kubelet reports: the image's name or its pull secret, or the ConfigMap, Secret or device that is missing. It keeps trying.")
	}
	return nil
}

// uncreatedContainers explains a pod for which the kubelet has yet to prepare volumes, devices, a network or images.
func (w *walk) uncreatedContainers(pod *objects.Pod, since time.Time) *Step {
	s := w.fault(pod, since, prompt, "has waited %s to start on node %s", w.age(since), pod.Spec.NodeName)
	s.because(w.volumeTrouble(pod)...).because(w.deviceTrouble(pod)...).allowAsLongAsNext()
	// The GPU operator's pods get no sandbox until its toolkit has set up their runtime.
	if failing := w.failingBeside(pod); len(s.next) == 0 && len(failing) > 0 {
		return s.asEvidence().because(failing...)
	}
	s.do("Mend what the kubelet reports, which its log has in full. It keeps trying.")
	if len(pod.Spec.ResourceClaims) > 0 {
		s.dont("force the pod's deletion, or remove its claim's finalizer: the node may have prepared some of its devices, and would never release them.")
	}
	events := w.events(pod)
	pulling := len(events) > 0 && events[0].Reason == "Pulling"
	if e := w.warning(pod, since); e != nil && !pulling {
		return s.adds("%s", telling(e.Reason, e.Message))
	}
	if len(s.next) > 0 {
		return s
	}
	if len(pod.Status.Containers) == 0 {
		return s.asEvidence().adds(", whose kubelet has not reported on it").do("Check that the node's kubelet is running, and read its log.")
	}
	if pulling {
		s.adds(", which is pulling its image").allowUntil(w.after(events[0].Last, lengthy))
	}
	return s.suspect().allowUntil(w.after(since, slower)).lacks(w.unseen(pod.Namespace, objects.KindEvent)...).
		do("Search the kubelet's log for its name, and read its Events: %s", kubectl("describe", pod))
}
