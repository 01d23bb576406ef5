package diagnosis

import (
	"slices"
	"strconv"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

func inactiveQueue() Diagnosis {
	return Diagnosis{
		Name:      "inactive-queue",
		Title:     "ClusterQueue admits nothing",
		Finds:     "One of Kueue's ClusterQueues that is inactive, for want of a flavor, an admission check or a topology.",
		LeftAlone: []string{"a queue that was stopped"},
		Reads:     []objects.Kind{objects.KindClusterQueue, objects.KindLocalQueue, objects.KindCheck, objects.KindFlavor},
		explain:   explainQueue,
	}
}

func explainQueue(w *walk, o objects.Object) *Step {
	switch queue := o.(type) {
	case *objects.ClusterQueue:
		return explainClusterQueue(w, queue)
	case *objects.LocalQueue:
		c := queue.Status.Conditions.Get("Active")
		if c.Status != "False" {
			return nil
		}
		s := fact(queue, "is inactive%s", telling(c.Reason, c.Message)).lacks(w.unseen("", objects.KindClusterQueue)...)
		if behind, presence := w.Get(objects.KindClusterQueue, "", queue.Spec.ClusterQueue); presence == objects.Present {
			s.because(w.explain(behind))
		}
		return s
	}
	return nil
}

func explainClusterQueue(w *walk, queue *objects.ClusterQueue) *Step {
	c := queue.Status.Conditions.Get("Active")
	if c.Status != "False" {
		return nil
	}
	s := w.fault(queue, c.LastTransitionTime, prompt, "has been inactive for %s%s", w.age(c.LastTransitionTime), telling(c.Reason, c.Message))
	if stopped(queue.Spec.StopPolicy) {
		return s.asEvidence().ordinary()
	}
	for _, name := range queue.Checks() {
		if check, presence := w.other(objects.KindCheck, "", name); presence == objects.Present && !check.Conditions.True("Active") {
			active := check.Conditions.Get("Active")
			s.because(fact(check, "is not active%s", telling(active.Reason, active.Message)).
				do("Check that its controller, %s, is running, and that the configuration which the check names exists.", check.ManagedBy))
		}
	}
	exists := func(name string) bool {
		_, presence := w.Get(objects.KindFlavor, "", name)
		return presence == objects.Present
	}
	if c.Reason == "FlavorNotFound" && !slices.ContainsFunc(queue.Flavors(), func(name string) bool { return !exists(name) }) {
		return s.adds("; yet all of its flavors exist").suspect().do("Kueue has not seen that. Check that it is running, and restart its manager.")
	}
	return s.do("Create what the message names, or take it out of the queue: %s", kubectl("edit", queue))
}

// followKueueUsers follows Kueue's finalizer, which keeps an object for as long as another uses it.
func followKueueUsers(w *walk, s *Step, o objects.Object) {
	s.dont("remove Kueue's finalizer while anything uses the object: running jobs would drop out of Kueue's accounts.")
	// Any change makes Kueue look at an object again.
	nudge := kubectl("annotate", o, "example.com/look-again="+strconv.FormatInt(w.Now.Unix(), 10), "--overwrite")
	s.do("Check that Kueue is running. It can miss that the last user has gone, so have it look again: %s", nudge)
	name := o.Metadata().Name
	switch o := o.(type) {
	case *objects.ClusterQueue:
		w.followQueueUsers(s, o)
	case *objects.Workload:
		if job, presence := w.jobOf(o); presence == objects.Present && job.Metadata().Deleting() {
			s.because(w.explain(job))
		}
	default:
		for _, queue := range objects.List[*objects.ClusterQueue](w, "") {
			usesFlavor := o.Kind() == objects.KindFlavor && slices.Contains(queue.Flavors(), name)
			usesCheck := o.Kind() == objects.KindCheck && slices.Contains(queue.Checks(), name)
			if !usesFlavor && !usesCheck {
				continue
			}
			user := w.holder(queue, "still uses it")
			if !queue.Deleting() {
				user.do("Take it out of the queue, or delete the queue: %s", kubectl("edit", queue))
			}
			s.because(user)
		}
		s.lacks(w.unseen("", objects.KindClusterQueue)...)
	}
}

func (w *walk) followQueueUsers(s *Step, queue *objects.ClusterQueue) {
	for _, workload := range w.workloadsOf(queue.Name) {
		if !holdsQuota(workload) {
			continue
		}
		if own := w.explain(workload); own != nil && own.blocked {
			s.because(own)
			continue
		}
		s.because(fact(workload, "still has quota in it").suspect().allowUntil(w.after(queue.Deleted, unending)).
			do("Let the job finish, or evict it by setting the queue's stopPolicy to HoldAndDrain. The queue then goes by itself."))
	}
	switch {
	case len(s.next) > 0:
	case queue.Status.ReservingWorkloads == 0 || w.whole(objects.KindWorkload, ""):
		s.adds(", though no Workload has quota in it")
		s.advice = "`unwedge fix --rules stuck-clusterqueue` can do this for you. " + s.advice
	default:
		s.adds("; it counts %s as having quota in it", count(queue.Status.ReservingWorkloads, "Workload")).lacks(objects.KindWorkload)
	}
}
