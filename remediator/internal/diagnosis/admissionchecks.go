package diagnosis

import (
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

// unchecked explains a Workload that has quota and waits for its admission checks.
func (w *walk) unchecked(s *Step, workload *objects.Workload) *Step {
	s.suspect().dont("set the check to Ready by hand: the job would start without what the check stands for.")
	for _, check := range workload.Status.AdmissionChecks {
		s.since = objects.Latest(s.since, check.LastTransitionTime)
		if check.State == "Ready" {
			continue
		}
		s.adds("; its admission check %s is %s%s", check.Name, check.State, telling("", check.Message))
		s.because(w.pendingCheck(workload, check))
	}
	if len(s.next) == 0 {
		s.adds(", and is not admitted though no check is pending")
	}
	return s.allowUntil(w.after(s.since, prompt)).allowAsLongAsNext().do("Check that Kueue is running, and search its log for the Workload's name.")
}

func (w *walk) pendingCheck(workload *objects.Workload, state objects.AdmissionCheck) *Step {
	since := objects.Latest(state.LastTransitionTime, workload.Status.Conditions.Get("QuotaReserved").LastTransitionTime)
	requests := grouped(w, "requests by owner", workload.Namespace, func(r *objects.Provisioning) []string { return []string{r.Controller().Name} })[workload.Name]
	if backoff := workload.Status.RequeueState.RequeueAt; state.State == "Retry" && !backoff.IsZero() {
		return factAbout(Ref{Kind: objects.KindCheck, Name: state.Name}, "asked for a back-off until %s", stamp(backoff)).allowUntil(w.after(backoff, unending))
	}
	if len(requests) > 0 && state.State == "Pending" {
		return w.provisioning(slices.MaxFunc(requests, func(a, b *objects.Provisioning) int { return a.Created.Compare(b.Created) }))
	}
	s := factAbout(Ref{Kind: objects.KindCheck, Name: state.Name}, "has not let it through").allowUntil(w.after(since, lengthy)).
		do("Check that the controller of that check is running, and search its log for the Workload's name.")
	if check, presence := w.other(objects.KindCheck, "", state.Name); presence == objects.Present {
		s.adds("; its controller is %s", check.ManagedBy)
		if c := check.Conditions.Get("Active"); c.Status == "False" {
			s.adds(", and it is not active%s", telling(c.Reason, c.Message))
			s.due = w.after(since, prompt)
		}
		if strings.Contains(check.ManagedBy, "multikueue") {
			s.do("Look for the Workload in the worker clusters, where it may wait its turn or lack its namespace or LocalQueue, and check that the MultiKueueClusters are active.")
		}
	}
	return s
}

func (w *walk) provisioning(request *objects.Provisioning) *Step {
	conditions := request.Status.Conditions
	if len(conditions) == 0 {
		return fact(request, "has had no answer for %s", w.age(request.Created)).allowUntil(w.after(request.Created, slow)).
			do("Check that the cluster autoscaler is running, with ProvisioningRequests of this class turned on.")
	}
	last := slices.MaxFunc(conditions, func(a, b objects.Condition) int { return a.LastTransitionTime.Compare(b.LastTransitionTime) })
	// Accepted says only that the autoscaler has seen the request.
	if c := conditions.Get("Provisioned"); last.Type == "Accepted" && last.Status == "True" && c.Type != "" {
		last = c
	}
	s := fact(request, "has said %s=%s for %s%s", last.Type, last.Status, w.age(last.LastTransitionTime), telling(last.Reason, last.Message))
	if conditions.True("Provisioned") || conditions.True("Failed") {
		return s.allowUntil(w.after(last.LastTransitionTime, lengthy)).do("Kueue should have acted on that. Check that it is running, and search its log for the request's name.")
	}
	if conditions.False("Provisioned") && containsAny(last.Reason, "Quota") {
		return s.allowUntil(w.after(last.LastTransitionTime, lengthy)).do("Raise that quota at the provider, or ask for fewer machines.")
	}
	return s.allowUntil(w.after(request.Created, unending)).do("The provider has yet to find the machines. Ask for fewer, or in another zone, if the job cannot wait.")
}
