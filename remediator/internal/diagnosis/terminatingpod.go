package diagnosis

import (
	"slices"
	"strings"
	"time"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

func terminatingPod() Diagnosis {
	return Diagnosis{
		Name:      "terminating-pod",
		Title:     "Pod is still there after its grace period",
		Finds:     "A deleted pod that its kubelet has not released: the node is dead or gone, a DRA driver is missing, or a container or a volume will not let go.",
		LeftAlone: []string{"a pod within its grace period, however long that is"},
		Subject:   objects.KindPod,
		Reads:     []objects.Kind{objects.KindNode, objects.KindClaim, objects.KindSlice, objects.KindEvent},
		explain:   on(explainTerminatingPod),
	}
}

func explainTerminatingPod(w *walk, pod *objects.Pod) *Step {
	if !pod.Deleting() {
		return nil
	}
	if pod.Deleted.After(w.Now) && pod.GraceSeconds > 0 {
		s := fact(pod, "is in its grace period until %s", stamp(pod.Deleted)).ordinary()
		return s.allowUntil(objects.Latest(pod.Deleted, w.after(pod.Deleted, prompt)))
	}
	// The kubelet ends its part by setting the grace period to 0. From then on only finalizers hold the pod.
	if len(pod.Finalizers) > 0 && (pod.GraceSeconds == 0 || pod.Spec.NodeName == "") {
		return nil
	}
	s := w.fault(pod, pod.Deleted, prompt, "should have ended %s ago, and is still terminating on node %s", w.age(pod.Deleted), pod.Spec.NodeName)
	if len(pod.Finalizers) > 0 {
		s.adds("; it also has the finalizer %s", strings.Join(pod.Finalizers, " and "))
	}
	if dead := w.deadNodeOf(pod); dead != nil {
		return s.because(dead).dont("force the pod's deletion before you are sure that the machine is off: it may still run there, and its replacement would share its name, volumes and devices.")
	}

	if _, presence := w.Get(objects.KindNode, "", pod.Spec.NodeName); presence == objects.Unknown {
		s.lacks(objects.KindNode)
	}
	if e := w.warning(pod, pod.Deleted.Add(-time.Duration(pod.GraceSeconds)*time.Second)); e != nil && e.Reason != "Unhealthy" {
		s.adds("; the kubelet reports%s", telling(e.Reason, e.Message))
	} else {
		s.suspect()
	}
	s.do("Search the log of the node's kubelet for the pod's name. It is waiting for a container to stop, a volume to unmount or a device to be released.")
	if len(pod.Spec.ResourceClaims) == 0 {
		return s.dont("force the pod's deletion: that hides it, and leaves its processes, mounts and devices on the node.")
	}
	if missing := w.missingDrivers(pod); len(missing) > 0 {
		s.suspected = false
		s.because(missing...)
	} else if drivers := w.driversOf(pod); len(drivers) > 0 {
		s.adds("; the kubelet must first have %s release its devices", strings.Join(drivers, " and "))
	}
	return s.dont("force the pod's deletion: its devices would be given to another pod while the node still has them prepared for this one.")
}

// driversOf names the DRA drivers whose devices are allocated to the pod.
func (w *walk) driversOf(pod *objects.Pod) []string {
	var drivers []string
	for _, claim := range w.claimsOf(pod) {
		for _, device := range claim.Devices() {
			drivers = append(drivers, device.Driver)
		}
	}
	slices.Sort(drivers)
	return slices.Compact(drivers)
}
