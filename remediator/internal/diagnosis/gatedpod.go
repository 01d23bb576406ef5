package diagnosis

import (
	"slices"
	"strconv"
	"strings"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

const podGroupLabel = "kueue.x-k8s.io/pod-group-name"

func gatedPod() Diagnosis {
	return Diagnosis{
		Name:      "gated-pod",
		Title:     "Pod's scheduling gate is not lifted",
		Finds:     "A pod that is still gated though its Workload is admitted or finished, or that has no Workload.",
		LeftAlone: []string{"a pod whose Workload waits its turn", "other controllers' gates, unless quota is held for the pod"},
		Subject:   objects.KindPod,
		Reads:     []objects.Kind{objects.KindWorkload, objects.KindLocalQueue, objects.KindDeployment},
		explain:   on(explainGatedPod),
	}
}

func explainGatedPod(w *walk, pod *objects.Pod) *Step {
	if pod.Spec.Placement == nil || len(pod.Spec.Placement.Gates) == 0 || pod.Finished() {
		return nil
	}
	gates := strings.Join(pod.Spec.Placement.Gates, " and ")
	s := w.fault(pod, pod.Created, prompt, "has been kept from scheduling for %s by the gate %s", w.age(pod.Created), gates)
	workload := w.workloadOf(pod)
	if !strings.Contains(gates, "kueue.x-k8s.io/") {
		return w.gatedByAnother(s, workload)
	}
	s.dont("remove the gate by hand: the pod would run without the placement and the accounting that Kueue gives it.")
	if workload == nil {
		return w.lacksWorkload(s, pod)
	}
	conditions := workload.Status.Conditions
	const mend = "Check that Kueue is running, and search its log for the pod's name. Restarting its manager makes it look at every pod again."
	switch {
	case conditions.True("Finished"):
		return s.because(fact(workload, "has finished, and will not be admitted again")).
			allowUntil(w.after(conditions.Get("Finished").LastTransitionTime, prompt)).
			do("Delete the finished Workload, or the pod, so that Kueue makes a new one.")
	case !conditions.True("Admitted") || conditions.True("Evicted"):
		return s.asEvidence().waitsFor(w.explain(workload))
	}
	admitted := conditions.Get("Admitted").LastTransitionTime
	s.since = objects.Latest(s.since, admitted)
	// A new pod of an elastic job waits for a Workload of its own, which is not the one that was found.
	s.suspectIf(strings.Contains(gates, "elastic-job"))
	return s.allowUntil(w.after(admitted, prompt)).do(mend).
		because(fact(workload, "was admitted %s ago, and holds quota for it", w.age(admitted)).because(w.stoppedController([]string{"kueue"})))
}

// gatedByAnother completes the step of a pod whose gates are not Kueue's. Such a
// gate may stand for any wait, so it is a fault only while quota is held for the pod.
func (w *walk) gatedByAnother(s *Step, workload *objects.Workload) *Step {
	if workload == nil || !holdsQuota(workload) || !workload.Status.Conditions.True("Admitted") {
		return s.asEvidence().ordinary()
	}
	admitted := workload.Status.Conditions.Get("Admitted").LastTransitionTime
	s.since = objects.Latest(s.since, admitted)
	return s.adds(", though Kueue admitted it %s ago, and Workload %s holds quota for it", w.age(admitted), workload.Name).suspect().allowUntil(w.after(s.since, lengthy)).
		do("Kueue lifts only its own gates. Check the controller that this one belongs to, and search its log for the pod's name.").
		dont("remove the gate by hand: the pod would start without what that controller prepares for it.")
}

// lacksWorkload completes the step of a job or a pod that waits for Kueue and has no Workload.
func (w *walk) lacksWorkload(s *Step, o objects.Object) *Step {
	m := o.Metadata()
	coverage := w.Coverage(objects.KindWorkload, m.Namespace)
	vouched := coverage == objects.Vouched && w.seen(objects.KindLocalQueue, m.Namespace)
	if group := m.Labels.Get(podGroupLabel); group != "" {
		members := grouped(w, "pods by Kueue's group", m.Namespace, func(p *objects.Pod) []string { return []string{p.Labels.Get(podGroupLabel)} })[group]
		total, _ := strconv.Atoi(m.Annotations.Get("kueue.x-k8s.io/pod-group-total-count"))
		if len(members) < total && coverage != objects.Unread {
			return s.because(factAbout(Ref{objects.KindWorkload, m.Namespace, group}, "is not made until its group has all %d pods, and there are %d", total, len(members))).
				suspectIf(!w.whole(objects.KindPod, m.Namespace)).do("Create the group's other pods, or delete these.")
		}
	}
	if coverage != objects.Whole && !vouched {
		return s.asEvidence().adds("; its Workload is not in what was read").lacks(objects.KindWorkload)
	}
	s.adds(", and Kueue has made no Workload for it").suspect()
	if e := w.warning(o, m.Created); e != nil {
		s.adds("%s", telling(e.Reason, e.Message)).because(w.causeIn(e.Message))
	}
	return s.because(w.stoppedController([]string{"kueue"})).
		do("Check that Kueue is running, that its integration for this kind is on, and that any priority class that is named exists. Its log gives the reason.")
}

// workloadOf returns the Workload of a pod or of one of its owners, or nil.
func (w *walk) workloadOf(o objects.Object) *objects.Workload {
	m := o.Metadata()
	for _, label := range []string{podGroupLabel, "kueue.x-k8s.io/prebuilt-workload-name"} {
		if workload, presence := objects.Get[*objects.Workload](w, m.Namespace, m.Labels.Get(label)); presence == objects.Present {
			return workload
		}
	}
	byOwner := grouped(w, "workloads by owner", m.Namespace, func(workload *objects.Workload) []string {
		var keys []string
		for _, ref := range workload.OwnerReferences {
			keys = append(keys, ref.Kind+"/"+ref.Name)
		}
		return keys
	})
	key := o.Kind().Name() + "/" + m.Name
	for range maxDepth {
		if found := byOwner[key]; len(found) > 0 {
			// An elastic job has one for each of its sizes, and the newest counts.
			return slices.MaxFunc(found, func(a, b *objects.Workload) int { return a.Created.Compare(b.Created) })
		}
		if o == nil || o.Metadata().Controller().Name == "" {
			break
		}
		ref := o.Metadata().Controller()
		key = ref.Kind + "/" + ref.Name
		o, _ = w.owner(o, ref)
	}
	return nil
}

// followPodWorkload follows Kueue's finalizer on a pod.
func followPodWorkload(w *walk, s *Step, pod *objects.Pod) {
	s.dont("force the pod's deletion: that does not remove a finalizer.")
	workload := w.workloadOf(pod)
	switch {
	case workload == nil:
		s.lacks(w.unseen(pod.Namespace, objects.KindWorkload)...)
		s.do("Check that Kueue is running with its pod integration on, and search its log for the pod's name. If the pod has ended and has no Workload, removing this one finalizer by hand loses nothing.")
	case pod.Labels.Has(podGroupLabel) && !workload.Status.Conditions.True("Finished") && !workload.Deleting():
		s.because(fact(workload, "has not finished, and Kueue keeps a group's pod until another has replaced it").
			do("Create the replacement pod, or end the whole group: %s", kubectl("delete", workload)))
	default:
		s.adds("; its Workload is %s", workload.Name)
		s.do("Check that Kueue is running, and search its log for the pod's name.")
	}
}
