package diagnosis

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

func failedCreate() Diagnosis {
	return Diagnosis{
		Name:      "failed-create",
		Title:     "Owner cannot create its pods",
		Finds:     "A Job, ReplicaSet or any other owner whose pods the API server refuses, and the webhook behind that.",
		LeftAlone: []string{"an old failure, after which a pod was made"},
		Reads:     append(webhookReads(), objects.KindEvent, objects.KindJob, objects.KindReplicaSet, objects.KindStatefulSet, objects.KindDaemonSet),
		explain:   explainFailedCreate,
	}
}

func explainFailedCreate(w *walk, o objects.Object) *Step {
	if !lacksPods(o) {
		return nil
	}
	var newest time.Time
	for _, dependent := range w.dependents(o) {
		if dependent.Kind() != objects.KindWorkload {
			newest = objects.Latest(newest, dependent.Metadata().Created)
		}
	}
	since, message := w.creationFailure(o, newest)
	if message == "" {
		return nil
	}
	s := w.fault(o, since, prompt, "has been unable for %s to create what it needs: %s", w.age(since), quote(message)).because(w.causeIn(message)).
		do("Mend what the API server reports. The controller keeps trying.").
		dont("delete it and submit it again: its pods would be refused in the same way.")
	// A namespace's quota frees up as other pods end, like a queue.
	if strings.Contains(message, "exceeded quota") {
		s.suspect().allowUntil(w.after(since, lengthy)).do("See what uses the namespace's ResourceQuota, and free some or raise it.")
	}
	return s
}

// lacksPods reports whether the object may be an owner that is short of pods.
func lacksPods(o objects.Object) bool {
	switch o := o.(type) {
	case *objects.ReplicaSet:
		return o.Status.Replicas < o.Wanted()
	case *objects.Other:
		if o.Suspended || finished(o) {
			return false
		}
		if slices.Contains([]objects.Kind{objects.KindStatefulSet, objects.KindDaemonSet}, o.Kind()) {
			return o.Have < o.Wanted
		}
		return o.Kind() == objects.KindJob && o.Have < max(o.Wanted, 1) || runsBatchWork(o)
	}
	return false
}

// creationFailure returns the error with which an owner has failed to create anything since that time, or "".
func (w *walk) creationFailure(o objects.Object, after time.Time) (since time.Time, message string) {
	for _, c := range objects.ConditionsOf(o) {
		if strings.HasSuffix(c.Type, "ReplicaFailure") && c.Status == "True" {
			return objects.Latest(c.LastTransitionTime, after), cmp.Or(c.Message, c.Reason)
		}
	}
	for _, e := range w.events(o) {
		if !e.Warning || !strings.Contains(e.Reason, "Fail") || !strings.Contains(e.Reason, "Creat") || !e.Last.After(after) {
			continue
		}
		// Each attempt's message may name another pod, and then has an Event of its own.
		if message == "" || e.First.Before(since) {
			since = objects.Latest(e.First, after)
		}
		message = cmp.Or(message, e.Message)
	}
	return since, message
}
