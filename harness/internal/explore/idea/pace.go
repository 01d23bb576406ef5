package idea

import (
	"slices"
	"time"

	"github.com/wedge-k8s/wedge/harness/internal/explore/trace"
)

const slowWorkload = "slow-workload"

// slowWorkloads let the subject finish its work before each write of a burst.
// That shows which of its moments a write can overtake, also those that an undisturbed trial is too fast to have.
func (d *deriver) slowWorkloads() {
	const maxHeld = 4
	for i, burst := range d.bursts {
		var held []*trace.Moment
		for n, w := range burst {
			// An object's status is often the second half of its creation.
			completes := n > 0 && burst[n-1].Verb == "create" && burst[n-1].Object() == w.Object() && w.Subresource == "status"
			// Set-up is a row of creations, of which only the last is worth holding.
			isSetUp := w.Verb == "create" && len(held) == 0 && n < len(burst)-1 && (i == 0 || n > 0)
			if !completes && !isSetUp && (i > 0 || n > 0) {
				held = append(held, w)
			}
		}
		for group := range slices.Chunk(held, maxHeld) {
			c := d.draft(slowWorkload, Pace, 0, group[0], "The workload waits for the subject before %s.", group[0])
			c.Promise = 0.25
			if i == len(d.bursts)-1 {
				c.Promise = 0.45
			}
			if slices.ContainsFunc(group, func(w *trace.Moment) bool { return w.Verb != "create" }) {
				c.Promise *= 6
			}
			var steps []step
			for _, w := range group {
				steps = append(steps, step{Hold: c.name(w)}, d.quiet(lull), step{Release: c.name(w)})
			}
			if len(group) > 1 {
				c.Schedule.Description += " So it does before each of its next writes."
			}
			c.add(steps...)
		}
	}
}

// slowWriter keeps back one write of a fake, or one that the workload makes side by side with another.
func (d *deriver) slowWriter(w *trace.Moment) {
	promise := 0.15
	if w.Role == trace.Workload {
		isConcurrent := func(m *trace.Moment) bool {
			return m != w && m.Role == trace.Workload && (m.Sent.Before(w.Time) && w.Sent.Before(m.Time) || m.Client != w.Client && d.WaitsBefore(m.Sent) == d.WaitsBefore(w.Sent))
		}
		if !slices.ContainsFunc(d.Moments, isConcurrent) {
			return
		}
		promise = 0.5
	}
	promise += 0.5 * clash(w, d.overtakers(w))
	c := d.draft("slow-writer", Pace, promise, w, "Everything else moves on while %s is on its way.", w)
	c.addHold(step{Hold: c.Schedule.Fatal})
}

// lateAct delays something outside the API server.
func (d *deriver) lateAct(act *trace.Moment) {
	const delay = 5 * time.Second
	c := d.draft("late-act", Pace, 0.7, act, "%s comes %s late.", act, delay)
	c.add(step{Delay: c.Schedule.Fatal, For: delay})
}
