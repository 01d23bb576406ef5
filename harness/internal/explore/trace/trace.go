// Package trace reduces a trial's traffic to the moments that a schedule can
// act on, each with a matcher that finds it again in another trial.
package trace

import (
	"net/http"
	"slices"
	"time"

	"github.com/wedge-k8s/wedge/harness/internal/trial"
)

// Trace is the moments of one trial, in the order in which they were answered or delivered.
type Trace struct {
	// Subject is the main subject's name.
	Subject string
	Moments []*Moment
	trial.Course
	// Restless says that the subject never falls quiet even undisturbed, as with a heartbeat.
	Restless bool
	// waitsOver holds, in order, when each wait of the workload could have ended.
	waitsOver []time.Time
}

// Where returns the moments that keep accepts.
func Where(moments []*Moment, keep func(*Moment) bool) []*Moment {
	return slices.DeleteFunc(slices.Clone(moments), func(m *Moment) bool { return !keep(m) })
}

// First returns the first of the moments that keep accepts, or nil.
func First(moments []*Moment, keep func(*Moment) bool) *Moment {
	if at := slices.IndexFunc(moments, keep); at >= 0 {
		return moments[at]
	}
	return nil
}

// Last returns the last of the moments that keep accepts, or nil.
func Last(moments []*Moment, keep func(*Moment) bool) *Moment {
	for _, m := range slices.Backward(moments) {
		if keep(m) {
			return m
		}
	}
	return nil
}

// Before returns the moments before one of this trace's.
func (t *Trace) Before(m *Moment) []*Moment { return t.Moments[:m.index] }

// After returns the moments after one of this trace's.
func (t *Trace) After(m *Moment) []*Moment { return t.Moments[m.index+1:] }

// Find returns the moment with that ID, or nil.
func (t *Trace) Find(id string) *Moment {
	return First(t.Moments, func(m *Moment) bool { return m.ID == id })
}

// StepsBefore counts the steps of the trial's schedule that had fired by a time.
func (t *Trace) StepsBefore(at time.Time) int {
	n, _ := slices.BinarySearchFunc(t.Steps, at, time.Time.Compare)
	return n
}

// findWaitsOver dates each wait by the first write that may have ended it. The workload notices later,
// above all on a busy machine, and the writes that come in between are ones that it does not wait for.
func (t *Trace) findWaitsOver() {
	for _, wait := range t.Waits {
		over := wait.Ended
		enabling := First(t.Moments, func(m *Moment) bool {
			return m.IsWrite() && !m.Refused() && m.Role != Workload && m.Time.After(wait.LastInVain)
		})
		if !wait.LastInVain.IsZero() && enabling != nil && enabling.Time.Before(over) {
			over = enabling.Time
		}
		t.waitsOver = append(t.waitsOver, over)
	}
	slices.SortFunc(t.waitsOver, time.Time.Compare)
}

// WaitsBefore counts the waits of the workload that could have ended by a time.
func (t *Trace) WaitsBefore(at time.Time) int {
	n, _ := slices.BinarySearchFunc(t.waitsOver, at, time.Time.Compare)
	return n
}

// Bursts groups the workload's writes and acts. Within a burst it does not wait for the subjects.
func (t *Trace) Bursts() (bursts [][]*Moment) {
	waits := -1
	for _, m := range t.Moments {
		if m.Role != Workload || m.Refused() {
			continue
		}
		if n := t.WaitsBefore(m.Sent); n > waits {
			waits = n
			bursts = append(bursts, nil)
		}
		bursts[len(bursts)-1] = append(bursts[len(bursts)-1], m)
	}
	return bursts
}

// Watches reports whether a client is told about a resource.
func (t *Trace) Watches(client, resource string) bool {
	return slices.ContainsFunc(t.Moments, func(m *Moment) bool { return m.IsEvent() && m.Client == client && m.Resource == resource })
}

// Cause returns the write of which an event tells, or nil. A write's answer can come after its event.
func (t *Trace) Cause(event *Moment) *Moment {
	writes := Where(t.Moments, func(m *Moment) bool {
		return m.IsWrite() && !m.Refused() && m.Object() == event.Object() && m.Sent.Before(event.Sent)
	})
	exact := Last(writes, func(m *Moment) bool {
		return event.Event == "ADDED" && m.Status == http.StatusCreated || len(event.Changes) > 0 && slices.Contains(m.Changes, event.Changes[0])
	})
	if exact != nil || len(writes) == 0 {
		return exact
	}
	return writes[len(writes)-1]
}

// Lacks returns the progress of an undisturbed trial that every one makes, and this trial did not.
func (t *Trace) Lacks(undisturbed *Trace) []*Moment {
	return Where(undisturbed.Moments, func(m *Moment) bool { return m.Usual && m.IsProgress() && t.Find(m.ID) == nil })
}
