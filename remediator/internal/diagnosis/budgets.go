package diagnosis

import (
	"slices"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

// protectedByBudget returns the step of a pod that the eviction API refuses to evict, or nil.
func (w *walk) protectedByBudget(pod *objects.Pod) *Step {
	if pod.Status.Phase == "Pending" {
		return nil
	}
	budgets := w.budgetsOf(pod)
	if len(budgets) > 1 {
		s := fact(pod, "cannot be evicted, because more than one budget selects it").do("Change the budgets' selectors so that only one matches the pod.")
		for _, budget := range budgets {
			s.because(fact(budget, "selects it"))
		}
		return s
	}
	if len(budgets) == 0 || budgets[0].Status == nil || budgets[0].Status.DisruptionsAllowed > 0 {
		return nil
	}
	budget := budgets[0]
	status := budget.Status
	if !pod.Status.Ready && (budget.Spec.UnhealthyPodEvictionPolicy == "AlwaysAllow" || status.CurrentHealthy >= status.DesiredHealthy && status.DesiredHealthy > 0) {
		return nil
	}
	return fact(pod, "cannot be evicted").because(w.spentBudget(budget)).allowAsLongAsNext()
}

func (w *walk) budgetsOf(pod *objects.Pod) []*objects.Budget {
	type key struct {
		namespace string
		labels    objects.Map
	}
	return cached(w, key{pod.Namespace, pod.Labels}, func() []*objects.Budget {
		return slices.DeleteFunc(objects.List[*objects.Budget](w, pod.Namespace), func(b *objects.Budget) bool { return !w.selects(b.Spec.Selector, pod.Labels) })
	})
}

func (w *walk) spentBudget(budget *objects.Budget) *Step {
	return cached(w, budget, func() *Step {
		status := budget.Status
		s := fact(budget, "allows no disruption: it wants %d of its %s healthy, and has %d", status.DesiredHealthy, count(status.ExpectedPods, "pod"), status.CurrentHealthy).
			dont("delete the budget or the pod without asking its owner: the budget says that the service cannot spare it.")
		if status.DesiredHealthy >= status.ExpectedPods {
			return s.do("This budget can never allow an eviction. Have its owner add a replica, or loosen it.")
		}
		unhealthy := grouped(w, "unhealthy pods by budget", budget.Namespace, func(pod *objects.Pod) (names []string) {
			if pod.Status.Ready || pod.Finished() {
				return nil
			}
			for _, b := range w.budgetsOf(pod) {
				names = append(names, b.Name)
			}
			return names
		})[budget.Name]
		// A drain that evicts one pod after another spends the budget anew each time.
		spent := status.Conditions.Get("DisruptionAllowed").LastTransitionTime
		return s.because(firstFew(explainAll(w, unhealthy))...).allowUntil(w.after(spent, slow)).do("Get the budget's other pods healthy. The drain then goes on by itself.")
	})
}
