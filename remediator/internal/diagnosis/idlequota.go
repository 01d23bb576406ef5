package diagnosis

import (
	"regexp"
	"strings"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

func idleQuota() Diagnosis {
	return Diagnosis{
		Name:  "idle-quota",
		Title: "Workload holds quota that nothing uses",
		Finds: "One of Kueue's Workloads that keeps its quota though it is evicted, its admission check never answers, " +
			"its job is gone, finished or still suspended, or its pods get no node.",
		LeftAlone: []string{"a finished Workload", "an evicted Workload whose pods are in their grace period", "a job that MultiKueue runs elsewhere"},
		Subject:   objects.KindWorkload,
		Reads:     []objects.Kind{objects.KindJob, objects.KindPod, objects.KindCheck, objects.KindProvisioning, objects.KindClusterQueue, objects.KindDeployment},
		explain:   on(explainReservedWorkload),
	}
}

const keepQuota = "raise the quota, or delete the jobs that wait: the quota is there, and only held."

// Kueue gives the Workload that it makes for a job this label, and a name of this form.
const jobUIDLabel = "kueue.x-k8s.io/job-uid"

var generatedName = regexp.MustCompile(`^[a-z]*(job|jobset|cluster)-.+-[0-9a-f]{5}$`)

func holdsQuota(workload *objects.Workload) bool {
	return workload.Status.Conditions.True("QuotaReserved") && !workload.Status.Conditions.True("Finished")
}

func explainReservedWorkload(w *walk, workload *objects.Workload) *Step {
	if !holdsQuota(workload) {
		return nil
	}
	conditions := workload.Status.Conditions
	since := objects.Latest(conditions.Get("QuotaReserved").LastTransitionTime, conditions.Get("Admitted").LastTransitionTime)
	s := w.fault(workload, since, prompt, "has held quota in ClusterQueue %s for %s", workload.Status.Admission.ClusterQueue, w.age(since))
	job, presence := w.jobOf(workload)
	switch {
	case presence == objects.Absent:
		return w.orphaned(s, workload)
	case conditions.True("Evicted"):
		return w.evicted(s, workload, job)
	case !conditions.True("Admitted"):
		return w.unchecked(s, workload)
	case job == nil:
		if orphan := w.ownerNotInFiles(s, workload); orphan != nil {
			return orphan
		}
		return w.podsNotReady(s, workload)
	}

	other, _ := job.(*objects.Other)
	switch {
	case finished(job):
		s.since = objects.Latest(s.since, lastChange(job))
		s.adds(", though its %s has finished", refOf(job))
		if other != nil {
			s.adds("%s", telling(other.Phase, other.Message))
		}
		return s.allowUntil(w.after(s.since, prompt)).because(w.stoppedController([]string{"kueue"})).
			dont(keepQuota).do("Check that Kueue is running, and search its log for the Workload's name. Deleting the Workload frees the quota: %s", kubectl("delete", workload))
	case other != nil && strings.Contains(other.ManagedBy, "multikueue"):
		return nil
	case other != nil && other.Suspended:
		if e := w.warning(job, since); e != nil {
			s.adds("; its job reports %s", quote(e.Message)).because(w.causeIn(e.Message))
		}
		return s.adds(", and is admitted, but its %s is still suspended", refOf(job)).because(w.stoppedController([]string{"kueue"})).
			do("Search Kueue's log for the job's name: its write to start the job may be refused, or undone by a tool that keeps applying suspend: true.").
			dont("unsuspend the job by hand: it would start without its flavor's node selector.")
	}
	ofJob := w.explain(job)
	if ofJob == nil {
		return nil
	}
	s.because(ofJob)
	if waiting := w.longestUnscheduled(job); waiting != nil && !ofJob.blocked {
		return s.adds(", but not all of its pods get a node").suspect().allowUntil(w.after(waiting.Created, slower)).
			do("The queue's quota is more than the nodes can give, or they are too fragmented. Lower the quota, add nodes, or turn on waitForPodsReady so that Kueue takes such a job back.")
	}
	return s.asEvidence()
}

// jobOf returns what a Workload stands for. It is absent only if all of the Workload's owners are.
func (w *walk) jobOf(workload *objects.Workload) (objects.Object, objects.Presence) {
	if len(workload.OwnerReferences) == 0 {
		// A Workload that Kueue did not make for a job may be meant to stand alone.
		if (workload.Labels.Has(jobUIDLabel) || generatedName.MatchString(workload.Name)) && !workload.Labels.Has("kueue.x-k8s.io/multikueue-origin") {
			return nil, objects.Absent
		}
		return nil, objects.Unknown
	}
	var job objects.Object
	all := objects.Absent
	for _, ref := range workload.OwnerReferences {
		switch owner, presence := w.owner(workload, ref); {
		case presence == objects.Unknown:
			all = objects.Unknown
		case presence == objects.Present && !finished(owner):
			return owner, presence
		case presence == objects.Present:
			job = owner
		}
	}
	if job != nil && all != objects.Unknown {
		return job, objects.Present
	}
	return nil, all
}

// livePods returns a namespace's unfinished pods by the UID of their Job, which is "" for other pods.
func (w *walk) livePods(namespace string) map[string][]*objects.Pod {
	return grouped(w, "live pods by Job", namespace, func(pod *objects.Pod) []string {
		if pod.Finished() {
			return nil
		}
		return []string{pod.Labels.Get("batch.kubernetes.io/controller-uid")}
	})
}

// ownerNotInFiles suspects an orphan if files that are said to be complete have pods or Jobs, and none of the owner's kind.
func (w *walk) ownerNotInFiles(s *Step, workload *objects.Workload) *Step {
	ref := workload.Controller()
	namespace := workload.Namespace
	if ref.Name == "" || w.Coverage(ref.Resolve(), namespace) != objects.Vouched || !w.whole(objects.KindPod, namespace) && !w.whole(objects.KindJob, namespace) || len(w.livePods(namespace)) > 0 {
		return nil
	}
	return s.adds(", and the files hold neither its %s %s nor any pod of it", ref.Kind, ref.Name).lacks(ref.Resolve()).dont(keepQuota).
		do("If that is gone, free the quota: %s", kubectl("delete", workload))
}

// podsNotReady completes the step of a Workload whose job was not read, if Kueue itself says that its pods are not ready. Otherwise it returns nil.
func (w *walk) podsNotReady(s *Step, workload *objects.Workload) *Step {
	c := workload.Status.Conditions.Get("PodsReady")
	if c.Status != "False" {
		return nil
	}
	s.since = objects.Latest(s.since, c.LastTransitionTime)
	return s.adds(", and has had %s for %s", describeCondition(c), w.age(s.since)).suspect().allowUntil(w.after(s.since, lengthy)).
		lacks(w.unseen(workload.Namespace, objects.KindPod)...).dont(keepQuota).
		do("Look at the job's pods. If Kueue should have taken the job back by now, check waitForPodsReady's timeout and recoveryTimeout.")
}

func (w *walk) orphaned(s *Step, workload *objects.Workload) *Step {
	if uid := workload.Labels.Get(jobUIDLabel); uid != "" && len(w.livePods(workload.Namespace)[uid]) > 0 {
		return s.asEvidence().ordinary().adds("; its Job is gone, and pods of it still run")
	}
	if len(workload.OwnerReferences) == 0 {
		s.adds(", and has lost its owner, as happens when a job is deleted with --cascade=orphan")
	} else {
		s.adds(", though its %s %s is gone", workload.OwnerReferences[0].Kind, workload.OwnerReferences[0].Name)
	}
	// Nothing records when the owner went, and an orphaned job's pods may still run.
	return s.suspect().dont(keepQuota).do("Make sure that none of the job's pods still runs. Then free the quota: %s", kubectl("delete", workload))
}

// evicted explains an eviction that does not end. Kueue frees the quota when the job says that it has no active pod.
func (w *walk) evicted(s *Step, workload *objects.Workload, job objects.Object) *Step {
	c := workload.Status.Conditions.Get("Evicted")
	s.since = c.LastTransitionTime
	s.adds(", though it was Evicted %s ago%s", w.age(c.LastTransitionTime), telling(c.Reason, c.Message)).allowUntil(w.after(s.since, prompt))
	s.dont("delete the job, or raise the quota: the job would lose its place, and the quota is only held.")
	if job != nil {
		for _, pod := range w.podsOf(job) {
			if !pod.Finished() {
				s.because(w.holder(pod, "has not been stopped"))
			}
		}
	}
	if len(s.next) == 0 {
		s.because(w.stoppedController([]string{"kueue"})).suspectIf(job == nil || !w.whole(objects.KindPod, workload.Namespace))
	}
	return s.allowAsLongAsNext().
		do("Kueue frees the quota once the job is suspended and its status shows no active pod. Check the job's own controller, and search Kueue's log for the Workload's name. Restarting Kueue's manager makes it look again.")
}

// longestUnscheduled returns the oldest of a job's pods that the scheduler has found no node for, or nil.
func (w *walk) longestUnscheduled(job objects.Object) *objects.Pod {
	var oldest *objects.Pod
	for _, pod := range w.podsOf(job) {
		unschedulable := pod.Status.Conditions.Get("PodScheduled").Reason == "Unschedulable" && !pod.Deleting() && !pod.Finished()
		if unschedulable && (oldest == nil || pod.Created.Before(oldest.Created)) {
			oldest = pod
		}
	}
	return oldest
}
