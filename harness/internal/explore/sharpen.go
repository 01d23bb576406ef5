package explore

import (
	"maps"
	"slices"

	"github.com/wedge-k8s/wedge/harness/internal/explore/idea"
	"github.com/wedge-k8s/wedge/harness/internal/explore/trace"
	"github.com/wedge-k8s/wedge/harness/schedule"
)

// maxOrders bounds the orders of two moments that are tried on one schedule.
const maxOrders = 2

// sharpenings returns variants of a schedule that may strike more often: ones
// that force an order which its hits had and its misses lacked, and one that waits longer.
func (s *search) sharpenings(candidate schedule.Schedule, repeats []observation, symptom string) (variants []schedule.Schedule) {
	var hits, misses []*trace.Trace
	for _, seen := range repeats {
		if seen.hits(symptom) {
			hits = append(hits, s.traceOf(seen))
		} else {
			misses = append(misses, s.traceOf(seen))
		}
	}
	for _, order := range tellingOrders(hits, misses) {
		variants = append(variants, s.withOrder(candidate, hits[0], order))
	}
	patient := candidate
	patient.Steps = slices.Clone(candidate.Steps)
	for i, st := range patient.Steps {
		if st.Quiet != "" {
			patient.Steps[i].For *= 2
		}
		patient.Steps[i].Wait *= 2
	}
	if !slices.Equal(patient.Steps, candidate.Steps) {
		variants = append(variants, patient)
	}
	return slices.DeleteFunc(variants, func(v schedule.Schedule) bool { return v.Validate() != nil })
}

// order is two moments of one trace.
type order struct{ first, second *trace.Moment }

// tellingOrders returns the earliest pairs of moments that came in one order in every hit, while in every miss the second came without the first.
func tellingOrders(hits, misses []*trace.Trace) (orders []order) {
	// reach is how far apart two moments may be.
	const reach = 12
	for _, second := range hits[0].Moments {
		earlier := hits[0].Before(second)
		first := trace.Last(earlier[max(len(earlier)-reach, 0):], func(first *trace.Moment) bool {
			isOutOfOrder := func(t *trace.Trace) bool {
				a, b := t.Find(first.ID), t.Find(second.ID)
				return b != nil && (a == nil || b.Time.Before(a.Time))
			}
			isNotInOrder := func(t *trace.Trace) bool { return t.Find(second.ID) == nil || isOutOfOrder(t) }
			// A watch that is held cannot deliver what is awaited.
			sameWatch := first.IsEvent() && second.IsEvent() && first.Client == second.Client && first.Resource == second.Resource
			return !sameWatch && first.Role != trace.Schedule && !slices.ContainsFunc(hits, isNotInOrder) &&
				!slices.ContainsFunc(misses, func(t *trace.Trace) bool { return !isOutOfOrder(t) })
		})
		if first != nil && second.Role != trace.Schedule && len(orders) < maxOrders {
			orders = append(orders, order{first, second})
		}
	}
	return orders
}

// withOrder returns the schedule with steps that keep the second moment back until the first is over.
func (s *search) withOrder(candidate schedule.Schedule, hit *trace.Trace, o order) schedule.Schedule {
	candidate.Matchers = maps.Clone(candidate.Matchers)
	steps := []step{{Await: idea.Declare(&candidate, o.first.Label(), idea.Said(o.first, o.first.Answered()))}}
	at := min(hit.StepsBefore(o.first.Time), len(candidate.Steps))
	// What the schedule holds already only needs to be released later.
	if o.second.Held == 0 {
		second := idea.Declare(&candidate, o.second.Label(), idea.Said(o.second, o.second.Matcher))
		steps = append(steps, step{Hold: second}, step{Release: second})
		at = idea.Position(candidate.Steps, hit, o.second.Sent)
	}
	candidate.Steps = slices.Concat(candidate.Steps[:at], steps, candidate.Steps[at:])
	candidate.Description += " Also, " + o.first.String() + " comes before " + o.second.String() + "."
	return candidate
}
