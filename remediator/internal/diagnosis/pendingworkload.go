package diagnosis

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

func pendingWorkload() Diagnosis {
	return Diagnosis{
		Name:  "pending-workload",
		Title: "Workload waits for more than its turn",
		Finds: "One of Kueue's Workloads whose queue is missing, stopped or inactive, that can never fit, that Kueue has deactivated, " +
			"or that Kueue has passed over though it fits or could preempt.",
		LeftAlone: []string{"a Workload in a queue that is just full", "a back-off that is still running", "a Workload that a user has deactivated"},
		Subject:   objects.KindWorkload,
		Reads:     []objects.Kind{objects.KindLocalQueue, objects.KindClusterQueue, objects.KindPod, objects.KindDeployment},
		explain:   on(explainPendingWorkload),
	}
}

const (
	keepSuspended = "unsuspend the job by hand: it would run outside the quota, and Kueue would stop it again."
	restartKueue  = "Search Kueue's log for the Workload's name. Restarting its manager puts every pending Workload in line again, and stops no job."
)

// shortage finds a resource, a flavor and an amount in the scheduler's message.
var shortage = regexp.MustCompile(`insufficient unused quota for (\S+) in flavor ([^,\s]+), (\S+) more needed`)

// exclusions finds how many nodes a topology has and why they are excluded, and lastingExclusion a count in the latter.
var (
	exclusions       = regexp.MustCompile(`Total nodes: (\d+); excluded: ((?:\w+(?: "[^"]*")?: \d+(?:, )?)+)`)
	lastingExclusion = regexp.MustCompile(`(?:nodeSelector|affinity|taint "[^"]*"): (\d+)`)
)

func explainPendingWorkload(w *walk, workload *objects.Workload) *Step {
	conditions := workload.Status.Conditions
	if conditions.True("QuotaReserved") || conditions.True("Finished") {
		return nil
	}
	c := conditions.Get("QuotaReserved")
	since := objects.Latest(workload.Created, c.LastTransitionTime)
	s := w.fault(workload, since, prompt, "has waited %s for quota%s", w.age(since), telling("", c.Message)).dont(keepSuspended)
	if active := workload.Spec.Active; active != nil && !*active {
		return deactivated(w, workload)
	}
	if backoff := workload.Status.RequeueState.RequeueAt; backoff.After(w.Now) {
		return s.asEvidence().ordinary().adds("; it is backing off until %s", stamp(backoff))
	}
	if slices.ContainsFunc(workload.Status.AdmissionChecks, func(check objects.AdmissionCheck) bool { return check.State == "Retry" }) {
		return s.asEvidence().adds("; an admission check has told it to retry")
	}

	if i := slices.IndexFunc(workload.Status.AdmissionChecks, func(check objects.AdmissionCheck) bool { return check.State == "Rejected" }); i >= 0 {
		check := workload.Status.AdmissionChecks[i]
		return s.adds("; its admission check %s has Rejected it%s", check.Name, telling("", check.Message)).allowUntil(w.after(check.LastTransitionTime, prompt)).
			do("Kueue gives no quota to a rejected Workload. Mend what the check reports, and submit the job again.")
	}

	queue, trouble := w.queueOf(workload)
	switch {
	case trouble != nil:
		return s.because(trouble).allowAsLongAsNext()
	case c.Reason == "Inadmissible" && containsAny(c.Message, "is stopped"):
		return s.suspect().allowUntil(w.after(since, lengthy)).do("If the stop is no longer meant, set the queue's stopPolicy to None.")
	case c.Reason == "Inadmissible" && queue == nil:
		return s.lacks(w.unseen(workload.Namespace, objects.KindLocalQueue, objects.KindClusterQueue)...).do("Create or mend the queue that Kueue names, or submit the job to another.")
	case neverFits(c.Message):
		return s.adds("; no job that ends will change that").do("Change the job as the message says, or give the ClusterQueue the quota or the flavor that it lacks.")
	case conditions.False("Requeued") && !workload.Status.RequeueState.RequeueAt.IsZero():
		backoff := workload.Status.RequeueState.RequeueAt
		return s.adds("; its back-off ended %s ago, and it has not been queued again", w.age(backoff)).suspect().allowUntil(w.after(backoff, unending)).do(restartKueue)
	case conditions.False("Requeued") && queue != nil:
		requeued := conditions.Get("Requeued")
		return s.adds("; it has not been queued again since its eviction%s", telling(requeued.Reason, "")).suspect().allowUntil(w.after(requeued.LastTransitionTime, lengthy)).do(restartKueue)
	case queue == nil:
		return s.asEvidence().ordinary().lacks(objects.KindLocalQueue, objects.KindClusterQueue)
	}

	use := w.useOf(queue)
	if len(use.stuck) > 0 {
		return s.asEvidence().because(use.stuck...)
	}
	if queue.Spec.QueueingStrategy == "StrictFIFO" && use.first != nil && refOf(use.first) != refOf(workload) {
		s.adds("; its StrictFIFO queue admits nothing before Workload %s", use.first.Path())
		return s.asEvidence().ordinary().because(blockedOnly([]*Step{w.explain(use.first)})...)
	}
	if why := w.passedOver(workload, queue, use); why != "" {
		s.since = objects.Latest(since, use.changed)
		return s.adds("; %s", why).suspect().allowUntil(w.after(s.since, prompt)).because(w.stoppedController([]string{"kueue"})).do(restartKueue)
	}
	return s.asEvidence().ordinary().adds("; ClusterQueue %s has given its quota to %s", queue.Name, count(max(queue.Status.ReservingWorkloads, len(use.holders)), "other Workload"))
}

// neverFits reports whether Kueue gives only reasons that no other job's end would remove.
func neverFits(message string) bool {
	for _, match := range shortage.FindAllStringSubmatch(message, -1) {
		// A flavor that is short of one resource for now may be short of another for good.
		if !containsAny(message, "in flavor "+match[2]+", request >", "in flavor "+match[2]+", previously considered") {
			return false
		}
	}
	if excludesEveryNode(message) {
		return true
	}
	return !containsAny(message, "unused quota in cohort", "preemption") && containsAny(message,
		"> maximum capacity", "insufficient quota for", "unavailable in ClusterQueue", "doesn't match ClusterQueue selector", "untolerated taint", "doesn't match node affinity",
		"validation failed", "LimitRange", "no requested topology level", "no topology domains", "does not support", "supports only", "is not mapped")
}

// excludesEveryNode reports whether topology-aware scheduling has ruled out all nodes, and none for want of room.
func excludesEveryNode(message string) bool {
	unplaced := strings.Count(message, "allow to fit any") + strings.Count(message, "allows to fit only")
	matches := exclusions.FindAllStringSubmatch(message, -1)
	for _, match := range matches {
		left, _ := strconv.Atoi(match[1])
		for _, excluded := range lastingExclusion.FindAllStringSubmatch(match[2], -1) {
			n, _ := strconv.Atoi(excluded[1])
			left -= n
		}
		if left > 0 {
			return false
		}
	}
	return len(matches) > 0 && len(matches) == unplaced && !containsAny(message, "unused quota", "preemption")
}

func deactivated(w *walk, workload *objects.Workload) *Step {
	c := workload.Status.Conditions.Get("Evicted")
	if !containsAny(c.Reason+c.Message, "AdmissionCheck", "admission check", "Admission check", "RequeuingLimit", "re-queuing") {
		return fact(workload, "is deactivated%s", telling(c.Reason, c.Message)).ordinary()
	}
	return w.fault(workload, c.LastTransitionTime, prompt, "was deactivated by Kueue %s ago, and will not be queued again%s", w.age(c.LastTransitionTime), telling(c.Reason, c.Message)).
		do("Mend what made it fail, and then: %s", kubectl("patch", workload, "--type=merge", "-p", `{"spec":{"active":true}}`)).dont(keepSuspended)
}

// queueOf returns the ClusterQueue of a pending Workload, if it was read, or the step of a queue that admits nothing.
func (w *walk) queueOf(workload *objects.Workload) (*objects.ClusterQueue, *Step) {
	const create = "Create the queue, or submit the job to one that exists."
	local, presence := objects.Get[*objects.LocalQueue](w, workload.Namespace, workload.Spec.QueueName)
	switch {
	case presence == objects.Unknown || workload.Spec.QueueName == "":
		return nil, nil
	case presence == objects.Absent:
		return nil, factAbout(Ref{objects.KindLocalQueue, workload.Namespace, workload.Spec.QueueName}, "does not exist").do(create)
	case stopped(local.Spec.StopPolicy):
		return nil, w.stoppedQueue(local, local.Spec.StopPolicy, workload)
	}
	queue, presence := objects.Get[*objects.ClusterQueue](w, "", local.Spec.ClusterQueue)
	switch {
	case presence == objects.Unknown:
		return nil, nil
	case presence == objects.Absent:
		return nil, factAbout(Ref{Kind: objects.KindClusterQueue, Name: local.Spec.ClusterQueue}, "does not exist, though LocalQueue %s names it", local.Name).do(create)
	case stopped(queue.Spec.StopPolicy):
		return nil, w.stoppedQueue(queue, queue.Spec.StopPolicy, workload)
	case queue.Deleting() || queue.Status.Conditions.False("Active"):
		return nil, w.explain(queue)
	}
	return queue, nil
}

func stopped(policy string) bool { return policy != "" && policy != "None" }

func (w *walk) stoppedQueue(queue objects.Object, policy string, waiting *objects.Workload) *Step {
	since := objects.ConditionsOf(queue).Get("Active").LastTransitionTime
	return fact(queue, "has been stopped for %s, with the stopPolicy %s", w.age(since), policy).suspect().
		allowUntil(w.after(objects.Latest(since, waiting.Created), lengthy)).
		do("Ask who stopped it. If that is no longer meant: %s", kubectl("patch", queue, "--type=merge", "-p", `{"spec":{"stopPolicy":"None"}}`))
}
