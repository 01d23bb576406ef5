package diagnosis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

func blockedOwner() Diagnosis {
	return Diagnosis{
		Name:  "blocked-owner",
		Title: "Job or other owner does not get going",
		Finds: "An owner of any kind, followed down to the pod or the queue that holds it up. It is a finding itself if its controller " +
			"does nothing or leaves its pods running while it is suspended, if Kueue has made no Workload for it, or if a part of its gang holds devices while the rest gets no node.",
		LeftAlone: []string{"an owner that is suspended on purpose, or has finished", "an owner whose pods wait their turn"},
		Reads: append(webhookReads(), objects.KindJob, objects.KindReplicaSet, objects.KindDeployment, objects.KindStatefulSet, objects.KindDaemonSet,
			objects.KindWorkload, objects.KindLocalQueue, objects.KindEvent),
		explain: explainOwner,
	}
}

// runsBatchWork reports whether the object is one of the well-known kinds that stand for a set of pods.
func runsBatchWork(o objects.Object) bool {
	name := o.Kind().Name()
	groups := []string{"jobset.x-k8s.io", "leaderworkerset.x-k8s.io", "ray.io", "kubeflow.org", "trainer.kubeflow.org", "batch.volcano.sh", "workload.codeflare.dev", "sparkoperator.k8s.io"}
	return slices.Contains(groups, o.Kind().Group()) && !strings.Contains(name, "Cron") && !strings.HasPrefix(name, "Scheduled") &&
		containsAny(name, "Job", "Ray", "LeaderWorkerSet", "AppWrapper", "SparkApplication")
}

// finished reports whether a pod or a job of any kind has run to its end.
func finished(o objects.Object) bool {
	switch o := o.(type) {
	case *objects.Pod:
		return o.Finished()
	case *objects.Other:
		return succeeded(o) || inState(o, "Failed", "Finished", "Aborted", "Terminated", "ValidationFailed", "SUBMISSION_FAILED")
	}
	return false
}

// succeeded reports whether a job of any kind has done its work.
func succeeded(o objects.Object) bool {
	job, ok := o.(*objects.Other)
	return ok && inState(job, "Complete", "Completed", "Succeeded")
}

// inState reports whether the object has one of the states, as a condition or as its phase.
func inState(o *objects.Other, states ...string) bool {
	return slices.ContainsFunc(states, func(state string) bool { return o.Conditions.True(state) || strings.EqualFold(o.Phase, state) })
}

// lastChange is the latest time that an object's own status gives.
func lastChange(o objects.Object) time.Time {
	last := o.Metadata().Created
	for _, c := range objects.ConditionsOf(o) {
		last = objects.Latest(last, c.LastTransitionTime)
	}
	switch o := o.(type) {
	case *objects.Pod:
		return o.Changed()
	case *objects.Other:
		return objects.Latest(last, o.Started)
	}
	return last
}

func explainOwner(w *walk, o objects.Object) *Step {
	other, isOther := o.(*objects.Other)
	if !isOther && o.Kind() != objects.KindReplicaSet {
		return nil
	}
	if isOther && other.Suspended && !finished(o) {
		return w.suspended(other)
	}
	causes := w.waitingDependents(o)
	if len(causes) == 0 {
		if isOther && !finished(o) {
			return cmp.Or(w.idleOwner(other), w.shortOfPods(other))
		}
		return nil
	}
	s := fact(o, "%s", standing(o)).waitsFor(causes...).allowAsLongAsNext()
	s.leftover = !slices.ContainsFunc(causes, func(cause *Step) bool { return !cause.leftover })
	if isOther && len(blockedOnly(slices.Clone(causes))) == 0 {
		if split := w.splitGang(other); split != nil {
			return split.because(causes...)
		}
		if c, bad := failingCondition(other); bad && !s.inLine && !s.leftover {
			return w.falseSince(o, c).because(causes...).allowAsLongAsNext()
		}
	}
	return s
}

// waitingDependents leaves out a Workload that is admitted: that waits for its job, and not the other way round.
func (w *walk) waitingDependents(o objects.Object) []*Step {
	dependents := slices.DeleteFunc(w.dependents(o), func(dependent objects.Object) bool {
		workload, ok := dependent.(*objects.Workload)
		return ok && workload.Status.Conditions.True("Admitted") && !workload.Status.Conditions.True("Evicted")
	})
	steps := slices.Concat(explainAll(w, dependents), explainAll(w, w.unlinkedPods(o)))
	for _, dependent := range dependents {
		// A leader's pod owns its workers, in a LeaderWorkerSet and in Spark.
		if dependent.Kind() == objects.KindPod && !dependent.Metadata().Deleting() {
			workers := slices.DeleteFunc(w.dependents(dependent), func(worker objects.Object) bool {
				return worker.Kind() != objects.KindPod && worker.Kind() != objects.KindStatefulSet
			})
			steps = append(steps, explainAll(w, workers)...)
		}
	}
	return steps
}

// shortOfPods returns the step of an owner that counts pods as not ready, though none was seen to wait, or nil.
func (w *walk) shortOfPods(owner *objects.Other) *Step {
	wanted := owner.Wanted
	if owner.Kind() == objects.KindJob {
		// A Job near its end needs fewer pods than its parallelism.
		wanted = owner.Have
	} else if owner.Kind().Group() != "apps" {
		return nil
	}
	if _, failing := failingCondition(owner); failing || !owner.HasStatus || owner.Ready >= wanted {
		return nil
	}
	if w.whole(objects.KindPod, owner.Namespace) || len(w.podsOf(owner)) >= wanted {
		return nil
	}
	return fact(owner, "%s, and the others are not in what was read", standing(owner)).lacks(objects.KindPod)
}

// standing says in a few words how far an owner has got.
func standing(o objects.Object) string {
	switch o := o.(type) {
	case *objects.ReplicaSet:
		return fmt.Sprintf("has %d of %s ready", o.Status.ReadyReplicas, count(o.Wanted(), "pod"))
	case *objects.Other:
		switch {
		case finished(o):
			return "has finished"
		case o.Phase != "":
			return "is " + o.Phase + telling(o.Reason, o.Message)
		case o.Wanted > 0 && o.HasStatus:
			return fmt.Sprintf("has %d of %s ready", o.Ready, count(o.Wanted, "pod"))
		}
	}
	return "waits for what it owns"
}

func (w *walk) suspended(job *objects.Other) *Step {
	s := w.fault(job, lastChange(job), prompt, "is suspended")
	workload := w.workloadOf(job)
	if workload != nil && workload.Controller().Name == job.Name && workload.Status.Conditions.True("Finished") {
		c := workload.Status.Conditions.Get("Finished")
		return s.because(fact(workload, "has finished%s, and will not be admitted again", telling(c.Reason, c.Message))).suspect().
			allowUntil(w.after(c.LastTransitionTime, prompt)).dont(keepSuspended).do("Have Kueue make a new Workload: %s", kubectl("delete", workload))
	}
	if workload != nil {
		return s.asEvidence().adds(" until Kueue starts it").waitsFor(w.explain(workload))
	}
	ownedByJob := job.Controller().Name != "" && !job.Controller().Is("batch", "CronJob")
	if job.Labels.Has("kueue.x-k8s.io/queue-name") && !ownedByJob && job.Kind() != objects.KindDeployment && !job.Created.IsZero() {
		return w.lacksWorkload(s.dont(keepSuspended), job)
	}
	if unstopped := w.unstopped(job); unstopped != nil {
		return unstopped
	}
	return s.asEvidence().ordinary().because(w.waitingDependents(job)...)
}

// unstopped returns the step of a job that has long said that it is suspended, and whose pods were never told to stop, or nil.
func (w *walk) unstopped(job *objects.Other) *Step {
	i := slices.IndexFunc(job.Conditions, func(c objects.Condition) bool {
		return strings.Contains(c.Type, "Suspend") && c.Status == "True" && !c.LastTransitionTime.IsZero()
	})
	if i < 0 || job.Kind() != objects.KindJob && !runsBatchWork(job) {
		return nil
	}
	since := job.Conditions[i].LastTransitionTime
	s := w.fault(job, since, slow, "has been suspended for %s, and still has pods", w.age(since)).suspect()
	for _, pod := range w.podsOf(job) {
		if !pod.Finished() && !pod.Deleting() {
			s.because(fact(pod, "has not been stopped"))
		}
	}
	if len(s.next) == 0 {
		return nil
	}
	return s.do("Check that its controller is running, and search its log for this name: it should have deleted the pods.")
}

// splitGang returns the step of a job whose pods work only together, and of which some hold devices while others get no node.
func (w *walk) splitGang(job *objects.Other) *Step {
	group := job.Kind().Group()
	if !runsBatchWork(job) || !strings.HasSuffix(group, "kubeflow.org") && !strings.HasSuffix(group, "set.x-k8s.io") {
		return nil
	}
	waiting := w.longestUnscheduled(job)
	holding := 0
	for _, pod := range w.podsOf(job) {
		if pod.Spec.NodeName != "" && !pod.Finished() && len(pod.Spec.Devices)+len(pod.Spec.ResourceClaims) > 0 {
			holding++
		}
	}
	if waiting == nil || holding == 0 {
		return nil
	}
	return w.fault(job, waiting.Created, slower, "has %s holding devices, and has waited %s for a node for the rest", count(holding, "pod"), w.age(waiting.Created)).suspect().
		do("If its pods can only work together, the devices are idle, and two such jobs can wait for each other for ever. Suspend one of them, and use gang scheduling or a queue.")
}

// idleOwner returns the step of a job that has nothing waiting below it, and yet is not under way, or nil.
func (w *walk) idleOwner(job *objects.Other) *Step {
	if job.Kind() != objects.KindJob && !runsBatchWork(job) || job.Created.IsZero() || strings.Contains(job.ManagedBy, "multikueue") || job.Have > 0 || job.ScaledToZero {
		return nil
	}
	since := lastChange(job)
	live := false
	for _, pod := range w.podsOf(job) {
		since = objects.Latest(since, pod.Changed())
		live = live || !pod.Finished()
	}
	passing := slices.Contains([]string{"Restarting", "Suspending", "Retrying", "Aborting", "Completing", "Terminating", "Initializing"}, job.Phase)
	if live && !passing {
		return nil
	}
	s := w.fault(job, since, slower, "has had no pod for %s", w.age(since)).suspect()
	if passing {
		s.says = "has been " + job.Phase + " for " + w.age(since) + telling(job.Reason, job.Message)
	}
	s.do("Check that its controller is running, and search its log for this name. Its Events may say more: %s", kubectl("describe", job))
	for _, decided := range []string{"FailureTarget", "SuccessCriteriaMet"} {
		if c := job.Conditions.Get(decided); c.Status == "True" {
			return w.fault(job, since, lengthy, "has had %s for %s, and has not finished: a Job does so once all its pods have ended", describeCondition(c), w.age(c.LastTransitionTime)).
				suspect().lacks(w.unseen(job.Namespace, objects.KindPod)...).do("Look for pods of it that are still terminating, and search kube-controller-manager's log for its name.")
		}
	}
	if e := w.warning(job, since); e != nil {
		return s.adds("%s", telling(e.Reason, e.Message)).because(w.causeIn(e.Message))
	}
	if hook := w.deadWebhookFor(objects.KindPod, job.Namespace, job.Labels, "CREATE"); hook != nil && !live {
		s.due = w.after(since, prompt)
		return s.because(hook)
	}
	if stopped := w.stoppedController(distinctiveWords(job.Kind().Group() + " " + job.Kind().Name())); stopped != nil && job.Kind() != objects.KindJob {
		s.guessed = true
		return s.because(stopped)
	}
	_, failing := failingCondition(job)
	switch {
	case failing:
		return nil
	case job.Kind() == objects.KindJob && job.Started.IsZero():
		return s.asEvidence().adds(", and the Job controller has not started it")
	case !job.HasStatus:
		return s.adds(", and no controller has written its status")
	case !w.whole(objects.KindPod, job.Namespace):
		return fact(job, "%s, and its pods are not in what was read", standing(job)).lacks(objects.KindPod)
	case w.hasStrayPods(job.Namespace):
		return fact(job, "%s, and the owners between it and its pods are not in what was read", standing(job)).lacks(objects.KindJob)
	}
	return s
}

// hasStrayPods reports whether a live pod of the namespace has an owner that was not read, and so may be any job's.
func (w *walk) hasStrayPods(namespace string) bool {
	type key struct{ namespace string }
	return cached(w, key{namespace}, func() bool {
		return slices.ContainsFunc(objects.List[*objects.Pod](w, namespace), func(pod *objects.Pod) bool {
			if pod.Finished() || pod.Controller().Name == "" {
				return false
			}
			_, presence := w.owner(pod, pod.Controller())
			return presence == objects.Unknown
		})
	})
}
