package diagnosis

import "github.com/wedge-k8s/wedge/remediator/internal/objects"

func extraPod() Diagnosis {
	return Diagnosis{
		Name:      "extra-pod",
		Title:     "Job is complete, and yet has a pod that has not ended",
		Finds:     "A pod that is neither finished nor being deleted, though its Job is complete. The Job's work may be running a second time.",
		LeftAlone: []string{"the pods that a finished Job is stopping"},
		Subject:   objects.KindPod,
		Reads:     []objects.Kind{objects.KindJob},
		explain:   on(explainExtraPod),
	}
}

func explainExtraPod(w *walk, pod *objects.Pod) *Step {
	ref := pod.Controller()
	if pod.Finished() || pod.Status.Phase == "" || !ref.Is("batch", "Job") {
		return nil
	}
	job, presence := w.owner(pod, ref)
	if presence != objects.Present {
		return nil
	}
	complete := objects.ConditionsOf(job).Get("Complete")
	if complete.Status != "True" {
		return nil
	}
	since := objects.Latest(pod.Created, complete.LastTransitionTime)
	return w.fault(pod, since, prompt, "is %s though its Job %s has been complete for %s, so the Job's work may run a second time, and nothing will stop or count it",
		pod.Status.Phase, ref.Name, w.age(complete.LastTransitionTime)).
		do("Before 1.34, kube-controller-manager can make such a pod from a stale cache. Ask the Job's owner whether a second run is better left to end. To stop it: %s", kubectl("delete", pod))
}
