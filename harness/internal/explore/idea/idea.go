// Package idea derives schedules from traces, and says how promising each is.
// Nothing here knows a subject, a scenario or a kind of object.
package idea

import (
	"slices"

	"github.com/wedge-k8s/wedge/harness/internal/explore/trace"
	"github.com/wedge-k8s/wedge/harness/schedule"
)

// Fault is the sort of thing that a schedule does. A subject needs other code to withstand each.
type Fault string

// The faults.
const (
	Errors   Fault = "errors"
	Restarts Fault = "restarts"
	Delays   Fault = "delays"
	// Pace leaves the subjects alone, and changes only when the workload and the fakes act.
	Pace Fault = "pace"
)

// Purpose says what a schedule's trial is for. That of most is empty: they are to show a bug.
type Purpose string

// The purposes.
const (
	// Scout plays the faults of many schedules at once, to tell whether they are worth a trial each.
	Scout Purpose = "scout"
	// Premise changes the workload gently. If even that ends badly, the change does not suit the workload.
	Premise Purpose = "premise"
)

// Candidate is a schedule that is worth a trial.
type Candidate struct {
	Schedule schedule.Schedule `json:"-"`
	// Key tells it from others, whichever trace it was derived from.
	Key     string  `json:"key"`
	Idea    string  `json:"idea"`
	Fault   Fault   `json:"fault"`
	Purpose Purpose `json:"purpose,omitempty"`
	// Target is the signature of the moment that it disturbs.
	Target string `json:"target,omitempty"`
	// Promise ranks it: the higher, the likelier it is to find something.
	Promise float64 `json:"promise"`
	// Under is the key of the schedule to which this one adds a second fault.
	Under string `json:"under,omitempty"`
	// Needs is the key of a premise that must have ended well.
	Needs string `json:"needs,omitempty"`
	// Members are the keys of a scout's schedules.
	Members []string `json:"members,omitempty"`
	// AtRest says that it does nothing until the trial is over and the subject is idle.
	AtRest bool `json:"atRest,omitempty"`
}

// secondFault is how much less promising a second fault is than a first.
const secondFault = 0.45

// deriver gathers the candidates of one trace.
type deriver struct {
	*trace.Trace
	bursts [][]*trace.Moment
	// base is the schedule under which the trace was recorded. It is nil for an undisturbed one.
	base  *Candidate
	found []Candidate
}

// Derive returns the schedules that an undisturbed trace suggests.
func Derive(t *trace.Trace) []Candidate {
	d := &deriver{Trace: t, bursts: t.Bursts()}
	for _, m := range t.Moments {
		d.breakOff(m)
		d.delay(m)
		d.combine(m)
	}
	d.slowWorkloads()
	d.restartsBetweenBursts()
	d.atRest()
	return d.found
}

// DeriveUnder returns schedules that add a second fault to the one under which a
// trace was recorded. They aim at moments that are new, and at those that the workload's writes were held for.
func DeriveUnder(base Candidate, t *trace.Trace, isNew func(*trace.Moment) bool) []Candidate {
	d := &deriver{Trace: t, bursts: t.Bursts(), base: &base}
	for _, m := range t.Moments {
		isFresh := isNew(m) && m.Fault == "" && m.Held == 0
		if isFresh {
			d.breakOff(m)
		}
		if isFresh || d.overlapsHeldWrite(m) {
			d.delay(m)
		}
	}
	if base.Fault != Pace {
		for i := range d.found {
			d.found[i].Promise *= secondFault
		}
	}
	return d.found
}

// A later repetition of a moment than this is not found again by counting.
const maxSkip = 3

// breakOff adds the ideas that make one moment of a subject go wrong.
func (d *deriver) breakOff(m *trace.Moment) {
	switch {
	case !m.OfSubjects() || m.Matcher.Skip > maxSkip:
	case m.IsEvent():
		d.relist(m)
		d.staleRead(m)
	case m.IsRead():
		d.failedRead(m)
	case m.IsWrite():
		d.failedWrite(m)
		d.lostResponse(m)
		d.conflict(m)
		d.restartsAround(m)
	}
}

// delay adds the ideas that draw out one moment of a subject, while all else moves on.
func (d *deriver) delay(m *trace.Moment) {
	switch {
	case !m.OfSubjects() || m.Matcher.Skip > maxSkip:
	case m.IsEvent():
		d.laggingWatch(m)
	case m.IsRead():
		d.lateRead(m)
	case m.IsWrite():
		d.lateWrite(m)
		d.lateAnswer(m)
		d.lastingFailures(m)
		d.lateTimeout(m)
	}
}

// combine adds the ideas that pair a moment with others.
func (d *deriver) combine(m *trace.Moment) {
	switch {
	case m.Refused() || m.IsRead() || m.Matcher.Skip > 1:
	case m.Verb == "act":
		d.lateAct(m)
	case m.IsEvent():
		d.hiddenState(m)
	case m.OfSubjects():
		d.staleWrites(m)
		d.overtakenWrites(m)
	default:
		d.slowWriter(m)
		d.downtime(m)
	}
}

// overlapsHeldWrite reports whether a moment came while the base held a write of the workload, or in the same burst before that.
func (d *deriver) overlapsHeldWrite(m *trace.Moment) bool {
	return d.base != nil && d.base.Idea == slowWorkload && slices.ContainsFunc(d.Moments, func(w *trace.Moment) bool {
		return w.Role == trace.Workload && w.Held > 0 && m.Sent.Before(w.Sent.Add(w.Held)) && d.WaitsBefore(m.Sent) == d.WaitsBefore(w.Sent)
	})
}
