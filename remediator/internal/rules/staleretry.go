package rules

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

func staleRetry() Rule {
	return Rule{
		Name:    "stale-retry",
		Title:   "Kueue never admits a Workload again after a failed admission check",
		Subject: objects.KindWorkload,
		Reads:   []objects.Kind{objects.KindLocalQueue, objects.KindClusterQueue, objects.KindProvisioning, objects.KindNamespace},
		Upstream: Upstream{
			URL:       "https://github.com/kubernetes-sigs/kueue/issues/5129",
			FixedIn:   "Kueue v0.12.6 and v0.13.1",
			Reproduce: "wedge run stale-retry second-retry",
		},
		Cause: "Working from a stale cache, an admission check's controller writes Retry again after eviction has reset the check. " +
			"Kueue reserves no quota while a check says Retry, and only a Workload with quota has its checks looked at. " +
			"A third party's check can do this to any version.",
		Repair: "In one patch: set the check to Pending, change the message of the Requeued condition so that Kueue looks again, " +
			"and raise requeueState.count to the failed ProvisioningRequest's attempt. The Workload keeps its place in the queue.",
		Undo: "Not needed: if the check fails again, its controller says so again.",
		LeftAlone: []string{
			"Retry while quota is reserved, and Pending while evicted: both are healthy back-offs",
			"a requeueAt or requeueAfterSeconds that is still in the future",
			"a rejected, inactive or finished Workload",
			"a Workload in a stopped queue",
		},
		writes: []rbacv1.PolicyRule{right(objects.KindWorkload, "/status", "patch")},
		judge:  func(in *inspection, o objects.Object) *Finding { return judgeWorkload(in, o.(*objects.Workload)) },
		waiting: func(_ *inspection, o objects.Object) *waiters {
			var owners []string
			for _, owner := range o.Metadata().OwnerReferences {
				owners = append(owners, fmt.Sprintf("%s %s/%s", owner.Kind, o.Metadata().Namespace, owner.Name))
			}
			return &waiters{names: owners}
		},
		answered: kueueAnswered,
		recovery: workloadAdmitted,
	}
}

// kueueAnswered wants a change in QuotaReserved, which the repair does not
// touch: Kueue either reserves quota, or writes there why it cannot.
func kueueAnswered(in *inspection, f *Finding) error {
	now, presence := objects.Get[*objects.Workload](in, f.Namespace, f.Name)
	if presence != objects.Present || now.UID != f.UID || now.Status.Conditions.True("Finished") {
		return nil
	}
	before := f.Plan.Target.(*objects.Workload).Status.Conditions.Get("QuotaReserved")
	after := now.Status.Conditions.Get("QuotaReserved")
	if after.Status == before.Status && after.Reason == before.Reason && after.Message == before.Message &&
		after.LastTransitionTime.Equal(before.LastTransitionTime) {
		return errors.New("nothing shows that Kueue has tried to admit the Workload since. It may be down, or the Workload may be behind others in a StrictFIFO queue")
	}
	return nil
}

func workloadAdmitted(in *inspection, f *Finding) Recovery {
	w, presence := objects.Get[*objects.Workload](in, f.Namespace, f.Name)
	if presence != objects.Present || w.UID != f.UID {
		return Recovery{Says: "The Workload has been deleted.", Final: true}
	}
	switch conditions := w.Status.Conditions; {
	case conditions.True("Admitted"):
		return recovered("The Workload is admitted.")
	case conditions.True("QuotaReserved"):
		return Recovery{Says: "The Workload has quota again, and waits for its admission checks."}
	default:
		return Recovery{Says: "The Workload is back in its queue, and Kueue says: " + conditions.Get("QuotaReserved").Message}
	}
}

func judgeWorkload(in *inspection, w *objects.Workload) *Finding {
	conditions := w.Status.Conditions
	if w.Deleting() || w.Spec.Active != nil && !*w.Spec.Active ||
		conditions.True("QuotaReserved") || conditions.True("Finished") || conditions.True("DeactivationTarget") {
		return nil
	}
	f := &Finding{Since: conditions.Get("QuotaReserved").LastTransitionTime}
	backoff := w.Status.RequeueState.RequeueAt
	var reset []Op
	for i, check := range w.Status.AdmissionChecks {
		switch check.State {
		case "Rejected":
			return nil
		case "Retry":
			f.note("admission check %s says Retry (%s), and no quota is reserved", check.Name, check.Message)
			f.Since = objects.Latest(f.Since, check.LastTransitionTime)
			if after := check.RequeueAfterSeconds; after != nil {
				backoff = objects.Latest(backoff, check.LastTransitionTime.Add(time.Duration(*after)*time.Second))
			}
			reset = append(reset, resetCheck(i, check, in.Now)...)
		}
	}
	if reset == nil || backoff.After(in.Now) {
		return nil
	}
	if !backoff.IsZero() {
		f.note("its back-off ended at %s", stamp(backoff))
		f.Since = objects.Latest(f.Since, backoff)
	}
	switch stopped, queues := queueState(in, f, w); {
	case stopped:
		return nil
	case queues == objects.Unknown:
		return f.suspect(toProve("that its queues are not stopped", objects.KindLocalQueue, objects.KindClusterQueue))
	case queues == objects.Absent:
		return f.suspect("Kueue admits nothing from a queue that does not exist. Create the queue first.")
	}

	// Kueue looks again at a Workload that it has set aside only when one of these changes.
	nudge := conditions.Index("Requeued")
	if nudge < 0 {
		nudge = conditions.Index("Evicted")
	}
	if nudge < 0 {
		return f.suspect("It was never evicted, so this may be another fault. Read the log of the check's controller.")
	}
	patch := append(reset, Op{"add", fmt.Sprintf("/status/conditions/%d/message", nudge),
		fmt.Sprintf("unwedge reset a stale Retry at %s (resourceVersion %s)", stamp(in.Now), w.ResourceVersion)})
	// Unfixed versions answer Retry at once to any failure that they have not
	// counted. Those that count elsewhere leave this field out.
	if count := w.Status.RequeueState.Count; count != nil {
		if attempt := in.failedAttempt(w); attempt > *count {
			f.note("ProvisioningRequest attempt %d failed, but requeueState.count is %d", attempt, *count)
			patch = append(patch, Op{"add", "/status/requeueState/count", attempt})
		}
	}
	return f.repair("Set the check back to Pending, and have Kueue look at the Workload again.", w, Write{Subresource: "status", Patch: patch})
}

func resetCheck(i int, check objects.AdmissionCheck, now time.Time) []Op {
	path := fmt.Sprintf("/status/admissionChecks/%d/", i)
	ops := []Op{
		{"add", path + "state", "Pending"},
		{"add", path + "message", "Reset to Pending by unwedge. Previously: Retry"},
		{"add", path + "lastTransitionTime", stamp(now)},
	}
	if check.RequeueAfterSeconds != nil {
		ops = append(ops, Op{Op: "remove", Path: path + "requeueAfterSeconds"})
	}
	return ops
}

// queueState says whether one of the Workload's two queues is stopped, and whether both were found.
func queueState(in *inspection, f *Finding, w *objects.Workload) (stopped bool, both objects.Presence) {
	holds := func(policy string) bool { return policy != "" && policy != "None" }
	local, presence := objects.Get[*objects.LocalQueue](in, w.Namespace, w.Spec.QueueName)
	if presence != objects.Present {
		f.note("its LocalQueue %s was not found", w.Spec.QueueName)
		return false, presence
	}
	if holds(local.Spec.StopPolicy) {
		return true, presence
	}
	cluster, presence := objects.Get[*objects.ClusterQueue](in, "", local.Spec.ClusterQueue)
	if presence != objects.Present {
		f.note("its ClusterQueue %s was not found", local.Spec.ClusterQueue)
		return false, presence
	}
	f.note("neither LocalQueue %s nor ClusterQueue %s is stopped", local.Name, cluster.Name)
	return holds(cluster.Spec.StopPolicy), presence
}

// failedAttempt is the highest attempt among the Workload's failed
// ProvisioningRequests, or 0. Kueue records it only as the end of their names.
func (in *inspection) failedAttempt(w *objects.Workload) int {
	if in.attempts[w.Namespace] == nil {
		byOwner := map[string]int{}
		for _, request := range objects.List[*objects.Provisioning](in, w.Namespace) {
			attempt, err := strconv.Atoi(request.Name[strings.LastIndex(request.Name, "-")+1:])
			if c := request.Status.Conditions; err == nil && (c.True("Failed") || c.True("BookingExpired")) {
				owner := request.Controller().UID
				byOwner[owner] = max(byOwner[owner], attempt)
			}
		}
		in.attempts[w.Namespace] = byOwner
	}
	return in.attempts[w.Namespace][w.UID]
}
