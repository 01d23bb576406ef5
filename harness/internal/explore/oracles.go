package explore

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/wedge-k8s/wedge/harness/internal/explore/idea"
	"github.com/wedge-k8s/wedge/harness/internal/explore/trace"
	"github.com/wedge-k8s/wedge/harness/internal/oracle"
	"github.com/wedge-k8s/wedge/harness/schedule"
	"github.com/wedge-k8s/wedge/reports/record"
)

// withOracles returns an attempt's schedule with the generic oracles that are fair to it.
func (s *search) withOracles(a *Attempt) *schedule.Schedule {
	armed := a.Schedule
	// A workload at another pace is as undisturbed as any.
	if a.Fault == idea.Pace {
		return &armed
	}
	usual := *s.Undisturbed
	if base := s.queue.find(a.Under); a.Fault == idea.Delays || base != nil && base.Fault == idea.Delays {
		usual.States = nil // Another order of events may rightly lead elsewhere.
	}
	if !a.AtRest {
		usual.Deletions = nil // Undoing and redoing is a fair way to recover.
	}
	armed.Undisturbed = &usual
	return &armed
}

// oraclesToSave returns what a finding's schedule needs to show its symptom again.
// It will also judge other versions of the subject, which may rightly differ in all else.
func (s *search) oraclesToSave(seen observation, t *trace.Trace) *schedule.Undisturbed {
	end := s.endOf(seen).Usual()
	counts := maps.Clone(s.Undisturbed.Objects)
	if seen.Course.Objector == oracle.LeftOver {
		for kind := range end.Objects {
			counts[kind] += 0 // There may be none of it undisturbed.
		}
	}
	overtook := s.workloadOvertook(t)
	isFair := func(kind string) bool {
		// The trial's own namespace is seen only by a subject that watches namespaces.
		return counts[kind] != end.Objects[kind] && seen.Course.Objector != "" || !overtook && kind != "Namespace"
	}
	saved := &schedule.Undisturbed{Objects: oracle.ForOtherVersions(counts, isFair)}
	switch seen.Course.Objector {
	case oracle.EndlessWrite:
		saved.FallsQuiet = true
	case oracle.LostField:
		saved.LosesNothing = true
	case oracle.NeedlessDeletion:
		saved.Deletions = s.Undisturbed.Deletions
	case oracle.OtherState:
		saved.States = maps.Clone(s.Undisturbed.States)
		maps.DeleteFunc(saved.States, func(state string, n int) bool { return end.States[state] >= n })
	}
	return saved
}

// excuse says why a symptom need be no fault of the subject's, or returns "".
func (s *search) excuse(a *Attempt, seen observation, t *trace.Trace) string {
	objector := seen.Course.Objector
	switch {
	case a.Purpose == idea.Premise:
		return "this change does not suit the workload"
	case a.Fault == idea.Pace && seen.Outcome == record.Stalled && !seen.Course.WorkloadEnded:
		return "the workload may wait for a state that it has missed at this pace"
	case objector != "" && s.flakeWith(seen.symptom()) != nil:
		return "an undisturbed trial has ended so too"
	case (objector == oracle.Missing || objector == oracle.OtherState) && s.workloadOvertook(t):
		return "the workload overtook the subject, which may rightly leave work undone"
	case objector == oracle.LeftOver && s.workloadForestalledDeletion(t):
		return "the workload changed an object before the subject could delete it, which may rightly keep it"
	}
	return ""
}

// workloadOvertook reports whether a write of the workload came before some progress that it follows in every undisturbed trial.
// A write from before the schedule's first step does not count: in a few trials, that order is chance.
func (s *search) workloadOvertook(t *trace.Trace) bool {
	precedes := func(in *trace.Trace, first, second string) bool {
		a, b := in.Find(first), in.Find(second)
		return a != nil && b != nil && a.Time.Before(b.Time)
	}
	usual := s.reader.Undisturbed
	mayOvertake := func(m *trace.Moment) bool { return m.Role == trace.Workload && m.Usual && t.StepsBefore(m.Time) > 0 }
	for _, w := range trace.Where(t.Moments, mayOvertake) {
		for _, progress := range trace.Where(usual[0].Moments, (*trace.Moment).IsProgress) {
			isUsualOrder := !slices.ContainsFunc(usual, func(u *trace.Trace) bool { return !precedes(u, progress.ID, w.ID) })
			if isUsualOrder && !precedes(t, progress.ID, w.ID) {
				return true
			}
		}
	}
	return false
}

// workloadForestalledDeletion reports whether the workload changed an object that, undisturbed, is deleted before it can.
func (s *search) workloadForestalledDeletion(t *trace.Trace) bool {
	for _, lacking := range t.Lacks(s.reader.Undisturbed[0]) {
		forestalls := func(w *trace.Moment) bool {
			isSameObject := w.Resource == lacking.Resource && w.Matcher.Name == lacking.Matcher.Name
			return w.Role == trace.Workload && w.IsChange() && !w.Refused() && !w.Usual && isSameObject
		}
		if lacking.Verb == "delete" && slices.ContainsFunc(t.Moments, forestalls) {
			return true
		}
	}
	return false
}

// runMatchedControl runs an undisturbed trial that takes as long as a disturbed
// one, under the same generic oracles. Time alone can change an end, as when a timer runs out.
func (s *search) runMatchedControl(ctx context.Context, a *Attempt, seen observation) {
	const margin = 5 * time.Second
	end := slices.MaxFunc(append([]time.Time{seen.Started, seen.Course.Through}, seen.Course.Steps...), time.Time.Compare)
	control := &schedule.Schedule{
		Version: schedule.Version, Name: "control", Undisturbed: s.withOracles(a).Undisturbed,
		Steps: []schedule.Step{{Wait: end.Sub(seen.Started).Round(time.Second) + margin}},
	}
	s.learnFromControl(s.observe(ctx, s.nextNumber(), control, s.Settle, true))
}
