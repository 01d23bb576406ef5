package idea

import (
	"slices"

	"github.com/wedge-k8s/wedge/harness/internal/explore/trace"
)

// lateWrite keeps a write back for as long as anything else happens.
func (d *deriver) lateWrite(w *trace.Moment) {
	promise := 0.12 + 1.1*clash(w, d.overtakers(w))
	if w.Role == trace.Companion {
		promise *= 1.5 // To the main subject, a slow companion is a slow world.
	}
	c := d.draft("late-write", Delays, promise, w, "Everything else moves on while %s is on its way.", w)
	c.addHold(step{Hold: c.Schedule.Fatal})
}

// lateAnswer lets a write commit, and keeps its writer waiting while others act on it.
func (d *deriver) lateAnswer(w *trace.Moment) {
	if w.Refused() {
		return
	}
	promise := 0.12 + 0.35*clash(w, d.followers(w))
	c := d.draft("late-answer", Delays, promise, w, "Everything else moves on before %s is answered.", w)
	c.addHold(step{HoldResponse: c.Schedule.Fatal})
}

// lateRead delivers an answer that has become stale.
func (d *deriver) lateRead(read *trace.Moment) {
	promise := 0.15 + 0.7*clash(read, d.overtakers(read))
	c := d.draft("late-read", Delays, promise, read, "Everything else moves on before %s is answered.", read)
	c.addHold(step{HoldResponse: c.Schedule.Fatal})
}

// rival is a later write to the same object, and how much harm a write could do by landing after it.
type rival struct {
	*trace.Moment
	harm float64
}

func (d *deriver) rivals(w *trace.Moment) (rivals []rival) {
	const nearest = 3
	later := trace.Where(d.After(w), func(m *trace.Moment) bool {
		// A writer overtakes itself only if it does not wait for its answers.
		isFree := m.Client != w.Client || m.FieldManager != w.FieldManager || w.Blind && m.Sent.Before(w.Time)
		return m.IsWrite() && !m.Refused() && m.Object() == w.Object() && isFree
	})
	undone := false
	for i, m := range later[:min(len(later), nearest)] {
		harm := 0.25 / float64(i+1)
		if m.Undoes(w) && !undone {
			harm = 1
			undone = true
		}
		if !w.Blind {
			harm /= 4 // The API server will refuse it, which tests only how that is handled.
		}
		rivals = append(rivals, rival{m, harm})
	}
	return rivals
}

// overtakenWrites land a write just after one other. That takes a rival who does
// not wait for the write, which one inside the subject mostly does.
func (d *deriver) overtakenWrites(w *trace.Moment) {
	if w.Verb == "create" {
		return
	}
	for _, r := range d.rivals(w) {
		independence := 0.6
		if r.Client == w.Client && r.Sent.After(w.Time) {
			independence = 0.2
		}
		c := d.draft("overtaken-write", Delays, r.harm*independence, w, "On its way, %s is overtaken by %s.", w, r.Moment)
		c.add(step{Hold: c.Schedule.Fatal}, step{Await: c.done(r.Moment)}, step{Release: c.Schedule.Fatal})
	}
}

// staleWrites make a subject repeat a write, by waking it while its cache
// does not show the first, and land the repetition after another writer's.
func (d *deriver) staleWrites(w *trace.Moment) {
	if w.Verb == "create" || !d.Watches(w.Client, w.Resource) {
		return
	}
	for _, r := range d.rivals(w) {
		for age, trigger := range d.triggers(w) {
			c := d.draft("stale-write", Delays, r.harm/float64(2*age+1), w,
				"%s has not yet seen %s when it is woken again by a change to %s, so it repeats that write. The repetition lands after %s.",
				w.Client, w, trigger.Resource, r.Moment)
			write, watch := c.Schedule.Fatal, c.ofResource(w.Client, "watch", w.Resource)
			c.add(
				step{Hold: write}, step{Hold: watch}, step{Release: write}, step{Touch: c.name(trigger)},
				step{Hold: write}, step{Release: watch}, step{Await: c.done(r.Moment)}, step{Release: write},
			)
		}
	}
}

// triggers returns what may have woken a subject for a write: the last that it
// had heard of someone else's doing, and then the last of anything. Echoes of its
// own writes arrive in any order on a busy machine, so they must not come first.
func (d *deriver) triggers(w *trace.Moment) []*trace.Moment {
	var heard []*trace.Moment
	for _, m := range slices.Backward(d.Before(w)) {
		isNews := m.IsEvent() && m.Client == w.Client && !m.Time.After(w.Sent) && m.Resource != w.Resource && m.Event != "DELETED"
		if isNews && !slices.ContainsFunc(heard, func(h *trace.Moment) bool { return h.Object() == m.Object() }) {
			heard = append(heard, m)
		}
	}
	if news := slices.IndexFunc(heard, func(m *trace.Moment) bool { return !d.isEcho(m) }); news > 0 {
		heard = []*trace.Moment{heard[news], heard[0]}
	}
	return heard[:min(len(heard), 2)]
}

// isEcho reports whether an event tells a subject of its own write.
func (d *deriver) isEcho(event *trace.Moment) bool {
	cause := d.Cause(event)
	return cause != nil && cause.Client == event.Client
}
