package idea

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/wedge-k8s/wedge/harness/internal/explore/trace"
	"github.com/wedge-k8s/wedge/harness/schedule"
)

// The ideas that a scout can play many of at once.
const (
	failedWrite  = "failed-write"
	failedRead   = "failed-read"
	lostResponse = "lost-response"
)

// RepeatedFailure is the idea that leaves a subject no further event with which to make up for an error that it has dropped.
const RepeatedFailure = "repeated-failure"

// outage outlasts the retries that a client makes by itself.
const outage = 2 * time.Second

func (d *deriver) failedWrite(w *trace.Moment) {
	c := d.draft(failedWrite, Errors, 0.5, w, "The API server answers %s with 500, once.", w)
	c.add(step{Fail: c.Schedule.Fatal})
}

func (d *deriver) lostResponse(w *trace.Moment) {
	if w.Refused() {
		return
	}
	promise := 0.25
	if w.Verb == "create" {
		promise = 0.45 // No resource version guards against a second one.
	}
	c := d.draft(lostResponse, Errors, promise, w, "The answer to %s is lost, after the write has committed.", w)
	c.add(step{LoseResponse: c.Schedule.Fatal})
}

// lateTimeout has a writer learn of its write from its watch, and only then hear that the write failed.
// A writer that then takes back what it had assumed also takes back what the watch has told it.
func (d *deriver) lateTimeout(w *trace.Moment) {
	if w.Refused() {
		return
	}
	promise := 0.1 + 0.3*clash(w, d.followers(w))
	for _, later := range d.withAndWithoutNext(w) {
		c := d.draft("late-timeout", Errors, promise, w, "Everything else moves on after %s has committed, and then it is answered with 504.", w)
		c.addHoldBefore(later, step{HoldResponse: c.Schedule.Fatal}, http.StatusGatewayTimeout)
	}
}

// lastingFailures fail a write again and again, or only after it has hung for a while.
func (d *deriver) lastingFailures(w *trace.Moment) {
	if w.Refused() {
		return
	}
	overtaken := clash(w, d.overtakers(w))
	c := d.draft(RepeatedFailure, Errors, 0.3+0.2*overtaken, w, "The API server keeps answering %s with 500, for %s.", w, outage)
	c.addSpanning([]step{{Fail: c.Schedule.Fatal, UntilReleased: true}}, []step{{Wait: outage}, {Release: c.Schedule.Fatal}})

	// The failure comes once the rest of the burst has overtaken the write, or all of the workload that can.
	laters := []*trace.Moment{nil}
	if overtakers := d.overtakers(w); len(overtakers) > 0 {
		laters = d.withAndWithoutNext(overtakers[len(overtakers)-1])
	}
	for _, later := range laters {
		c = d.draft("late-failure", Errors, 0.08+0.6*overtaken, w, "Everything else moves on while %s hangs, and then it is answered with 500.", w)
		c.addHoldBefore(later, step{Hold: c.Schedule.Fatal}, http.StatusInternalServerError)
	}
}

// withAndWithoutNext returns nil, and the workload's next write after a moment if a schedule can hold that.
// Some faults harm only what is already there, and others only what comes after them.
func (d *deriver) withAndWithoutNext(m *trace.Moment) []*trace.Moment {
	next := trace.First(d.After(m), func(w *trace.Moment) bool { return w.Role == trace.Workload })
	if next == nil || next.Held > 0 || !isLandmark(next) {
		return []*trace.Moment{nil}
	}
	return []*trace.Moment{nil, next}
}

func (d *deriver) failedRead(read *trace.Moment) {
	c := d.draft(failedRead, Errors, 0.35, read, "The API server answers %s with 500, once.", read)
	c.add(step{Fail: c.Schedule.Fatal})
}

// conflict has the API server refuse a write for a real reason. A forged 409 would not do: a subject may rely on the event that follows a true one.
func (d *deriver) conflict(w *trace.Moment) {
	known := trace.First(d.Before(w), func(m *trace.Moment) bool { return m.Object() == w.Object() && !m.Refused() && !m.IsRead() })
	if w.Blind || !w.IsChange() || w.Refused() || known == nil {
		return
	}
	c := d.draft("conflict", Errors, 0.25, w, "Someone annotates the object while %s is on its way.", w)
	c.add(step{Hold: c.Schedule.Fatal}, step{Touch: c.done(known)}, step{Release: c.Schedule.Fatal})
}

// Scouts returns schedules that each play the faults of many candidates. Most
// errors are handled well, so one trial can pass over a score of them.
func Scouts(candidates []Candidate) (scouts []Candidate) {
	for _, scout := range []struct {
		name    string
		ideas   []string
		promise float64
	}{
		{"all-failed", []string{failedWrite, failedRead}, 3},
		{"all-lost", []string{lostResponse}, 1.2},
	} {
		const minMembers, maxMembers = 4, 24
		var members []Candidate
		for _, c := range candidates {
			isNew := !slices.ContainsFunc(members, func(m Candidate) bool { return m.Target == c.Target })
			if slices.Contains(scout.ideas, c.Idea) && c.Schedule.Matchers[c.Schedule.Fatal].Skip == 0 && isNew {
				members = append(members, c)
			}
		}
		for group := range slices.Chunk(members, maxMembers) {
			if len(group) >= minMembers {
				c := Together(scout.name, group)
				c.Purpose = Scout
				c.Promise = scout.promise
				scouts = append(scouts, c)
			}
		}
	}
	return scouts
}

// Together returns a schedule with the steps of all the candidates, which have one step each.
func Together(idea string, members []Candidate) Candidate {
	c := Candidate{Idea: idea, Fault: Errors}
	c.Schedule = schedule.Schedule{
		Version: schedule.Version, Name: idea, Matchers: map[string]schedule.Matcher{},
		Description: fmt.Sprintf("%d requests each meet an error, once.", len(members)),
	}
	for _, member := range members {
		only := member.Schedule.Steps[0]
		name := Declare(&c.Schedule, member.Schedule.Fatal, member.Schedule.Matchers[member.Schedule.Fatal])
		if only.Fail != "" {
			only.Fail = name
		} else {
			only.LoseResponse = name
		}
		c.Schedule.Steps = append(c.Schedule.Steps, only)
		c.Schedule.Timeout = max(c.Schedule.Timeout, member.Schedule.Timeout)
		c.Members = append(c.Members, member.Key)
	}
	c.Key = keyOf(idea, c.Members)
	return c
}
