package diagnosis

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

// queueUse is what the Workloads of one ClusterQueue are doing.
type queueUse struct {
	holders []*objects.Workload
	// stuck are the steps of holders, here or in the cohort, whose quota is not being used.
	stuck []*Step
	// first is the pending Workload at the head of the line.
	first *objects.Workload
	// changed is when any of them last got or gave up quota.
	changed time.Time
	// evicting says that a holder is on its way out.
	evicting bool
}

func cohortOf(queue *objects.ClusterQueue) string {
	return cmp.Or(queue.Spec.CohortName, queue.Spec.Cohort)
}

func (w *walk) workloadsOf(queue string) []*objects.Workload {
	return grouped(w, "workloads by queue", "", func(workload *objects.Workload) []string {
		if name := workload.Status.Admission.ClusterQueue; name != "" {
			return []string{name}
		}
		if local, presence := objects.Get[*objects.LocalQueue](w, workload.Namespace, workload.Spec.QueueName); presence == objects.Present {
			return []string{local.Spec.ClusterQueue}
		}
		return nil
	})[queue]
}

func (w *walk) useOf(queue *objects.ClusterQueue) queueUse {
	type key struct{ queue string }
	return cached(w, key{queue.Name}, func() queueUse {
		use := queueUse{changed: queue.Status.Conditions.Get("Active").LastTransitionTime}
		for _, workload := range w.workloadsOf(queue.Name) {
			conditions := workload.Status.Conditions
			for _, c := range conditions {
				if c.Type != "QuotaReserved" || c.Status == "True" || conditions.True("Evicted") {
					use.changed = objects.Latest(use.changed, c.LastTransitionTime)
				}
			}
			inactive := workload.Spec.Active != nil && !*workload.Spec.Active
			switch {
			case holdsQuota(workload):
				use.holders = append(use.holders, workload)
				use.evicting = use.evicting || conditions.True("Evicted")
			case conditions.True("Finished") || inactive:
			case use.first == nil || cmp.Or(use.first.Spec.Priority-workload.Spec.Priority, workload.Created.Compare(use.first.Created)) < 0:
				use.first = workload
			}
		}
		use.stuck = firstFew(blockedOnly(explainAll(w, use.holders)))
		if cohort := cohortOf(queue); cohort != "" && len(use.stuck) == 0 {
			use.stuck = w.stuckInCohort(cohort)
		}
		return use
	})
}

func (w *walk) stuckInCohort(cohort string) []*Step {
	type key struct{ cohort string }
	return cached(w, key{cohort}, func() []*Step {
		var holders []*objects.Workload
		for _, queue := range objects.List[*objects.ClusterQueue](w, "") {
			if cohortOf(queue) == cohort {
				holders = append(holders, w.workloadsOf(queue.Name)...)
			}
		}
		holders = slices.DeleteFunc(holders, func(workload *objects.Workload) bool { return !holdsQuota(workload) })
		return firstFew(blockedOnly(explainAll(w, holders)))
	})
}

// passedOver says why a Workload should have been admitted, or returns "" if its wait looks right.
func (w *walk) passedOver(workload *objects.Workload, queue *objects.ClusterQueue, use queueUse) string {
	c := workload.Status.Conditions.Get("QuotaReserved")
	shortages := shortage.FindAllStringSubmatch(c.Message, -1)
	switch {
	case use.evicting || !queue.Status.Conditions.True("Active"):
		return ""
	case c.Type == "" && queue.Status.ReservingWorkloads == 0 && len(use.holders) == 0:
		return "Kueue has said nothing about it, and ClusterQueue " + queue.Name + " is empty"
	case len(shortages) == 0:
		return ""
	case w.whole(objects.KindWorkload, "") && len(use.holders) < queue.Status.ReservingWorkloads:
		return fmt.Sprintf("ClusterQueue %s counts %s as holding quota, and only %d exist", queue.Name, count(queue.Status.ReservingWorkloads, "Workload"), len(use.holders))
	}
	requests := workload.Requests()
	fits := cohortOf(queue) == "" // in a cohort, unused quota may be lent
	preempts := strings.HasPrefix(queue.Spec.Preemption.WithinClusterQueue, "Lower")
	for _, match := range shortages {
		resource, flavor, needed := match[1], match[2], objects.Quantity(match[3]).Amount()
		nominal := quotaOf(queue, flavor, resource)
		reserved := w.heldBelow(queue, use, flavor, resource, math.MaxInt)
		if !w.whole(objects.KindWorkload, "") {
			reserved = max(reserved, reservedOf(queue, flavor, resource))
		}
		fits = fits && requests[resource] > 0 && reserved+requests[resource] <= nominal
		preempts = preempts && requests[resource] <= nominal && w.heldBelow(queue, use, flavor, resource, workload.Spec.Priority) >= needed
	}
	switch {
	case fits && len(queue.Status.FlavorsReservation) > 0:
		return "ClusterQueue " + queue.Name + " has room for it now"
	case preempts:
		return "ClusterQueue " + queue.Name + " lets it preempt Workloads of lower priority, which hold enough, and none is being preempted"
	}
	return ""
}

// heldBelow returns how much of a resource the queue's Workloads of less than that priority hold.
func (w *walk) heldBelow(queue *objects.ClusterQueue, use queueUse, flavor, resource string, priority int) float64 {
	type key struct {
		queue, flavor, resource string
		priority                int
	}
	return cached(w, key{queue.Name, flavor, resource, priority}, func() (held float64) {
		for _, holder := range use.holders {
			for _, assignment := range holder.Status.Admission.PodSetAssignments {
				if holder.Spec.Priority < priority && assignment.Flavors.Get(resource) == flavor {
					held += assignment.ResourceUsage.Amount(resource)
				}
			}
		}
		return held
	})
}

func quotaOf(queue *objects.ClusterQueue, flavor, resource string) (nominal float64) {
	for _, group := range queue.Spec.ResourceGroups {
		nominal += group.Flavors.Of(flavor, resource).NominalQuota.Amount()
	}
	return nominal
}

func reservedOf(queue *objects.ClusterQueue, flavor, resource string) float64 {
	return queue.Status.FlavorsReservation.Of(flavor, resource).Total.Amount()
}
