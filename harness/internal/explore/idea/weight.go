package idea

import (
	"math"
	"slices"

	"github.com/wedge-k8s/wedge/harness/internal/explore/trace"
	"github.com/wedge-k8s/wedge/harness/internal/fact"
)

// weight is how much a moment is worth disturbing in any way, from 0 to 1.
func (d *deriver) weight(m *trace.Moment) float64 {
	weight := d.placeInStory(m) * tells(m) * math.Pow(0.6, float64(m.Matcher.Skip))
	if m.Role == trace.Companion {
		weight *= 0.4
	}
	// It may not come again.
	if d.base == nil && !m.Usual {
		weight *= 0.5
	}
	if m.Refused() {
		weight *= 0.3
	}
	return weight
}

// tells is how much a moment says of its object's life.
func tells(m *trace.Moment) float64 {
	switch {
	case len(m.Changes) == 0 && m.IsChange():
		return 0.15
	case len(m.Changes) > 0 && m.Changes[0].Class == fact.Value:
		return 0.5
	case len(m.Changes) > 0 && m.Changes[0].Class == fact.Presence:
		return 0.8
	}
	return 1
}

// placeInStory favours the end of a workload over its set-up. Of the objects that it makes, it favours the kinds that its last writes are about.
func (d *deriver) placeInStory(m *trace.Moment) float64 {
	if len(d.bursts) == 0 {
		return 1
	}
	last := d.bursts[len(d.bursts)-1]
	weight := 1.0
	isEarlier := d.WaitsBefore(m.Sent) < d.WaitsBefore(last[0].Sent)
	if isEarlier && !slices.Contains(d.followers(m), last[0]) {
		weight *= 0.65
	}
	const lastWrites = 3
	sameKind := func(w *trace.Moment) bool { return w.Root.Resource == m.Root.Resource }
	madeIt := func(w *trace.Moment) bool { return w.Role == trace.Workload && w.Object() == m.Root }
	if slices.ContainsFunc(d.Moments, madeIt) && !slices.ContainsFunc(last[max(len(last)-lastWrites, 0):], sameKind) {
		weight *= 0.55
	}
	return weight
}

// overtakers returns the workload's writes that are sure to go on while a moment is held, since it waits for nothing in between.
func (d *deriver) overtakers(m *trace.Moment) []*trace.Moment {
	return trace.Where(d.After(m), func(w *trace.Moment) bool {
		return w.Role == trace.Workload && d.WaitsBefore(w.Sent) == d.WaitsBefore(m.Sent)
	})
}

// followers returns the workload's next burst, if hardly any of the moment's like come before that.
// The workload looks at the API server itself, so it goes on whatever a subject has yet to hear.
func (d *deriver) followers(m *trace.Moment) []*trace.Moment {
	const mostBetween = 1
	between := 0
	for _, next := range d.After(m) {
		if next.Role == trace.Workload {
			return append([]*trace.Moment{next}, d.overtakers(next)...)
		}
		if next.Client == m.Client && next.Resource == m.Resource && next.IsEvent() == m.IsEvent() {
			between++
		}
		if between > mostBetween {
			break
		}
	}
	return nil
}

// clash is how likely it is, from 0 to 1, that one of the writes takes the ground from under a moment.
func clash(m *trace.Moment, writes []*trace.Moment) (worst float64) {
	for _, w := range writes {
		chance := 1.0
		if w.Root != m.Root {
			chance *= 0.55
		}
		if w.Verb == "create" {
			chance *= 0.45
		}
		worst = max(worst, chance)
	}
	return worst
}
