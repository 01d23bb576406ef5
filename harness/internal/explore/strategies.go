package explore

import (
	"slices"
	"time"

	"github.com/wedge-k8s/wedge/harness/schedule"
)

type step = schedule.Step

// nearest bounds how many later or earlier moments a moment is paired with.
const nearest = 3

// derive returns every schedule that the trace suggests.
func (t *trace) derive() (all []*candidate) {
	for _, m := range t.moments {
		switch {
		case t.bySubject(m):
			all = slices.Concat(all, t.staleWrites(m), t.lateWrites(m), t.faults(m))
		case m.isEvent():
			all = slices.Concat(all, t.lags(m), t.hiddenState(m))
		default:
			all = append(all, t.worldTiming(m)...)
		}
	}
	return all
}

func firstFew(moments []*moment) []*moment { return moments[:min(len(moments), nearest)] }

// rivals returns the next writes to the same object by other writers, and how
// much harm w could do by landing after each.
func (t *trace) rivals(w *moment) (rivals []*moment, harm []float64) {
	rivals = firstFew(where(t.after(w), func(m *moment) bool { return m.isWrite() && m.sameObject(w) && !m.sameWriter(w) }))
	undone := false
	for i, rival := range rivals {
		h := 0.3 / float64(i+1)
		if rival.undoes(w) && !undone {
			h = 1
			undone = true
		}
		if !w.isBlind() {
			h /= 4 // The API server will refuse it, which tests only how that is handled.
		}
		harm = append(harm, h)
	}
	return rivals, harm
}

// staleWrites make the subject repeat a write, by waking it while its cache
// does not show the first, and land the repetition after another writer's.
func (t *trace) staleWrites(w *moment) (all []*candidate) {
	if w.Verb == "create" || !t.watches(w.Resource) {
		return nil
	}
	triggers := t.triggers(w)
	rivals, harm := t.rivals(w)
	for i, rival := range rivals {
		for age, trigger := range triggers {
			c := newCandidate("stale-write", harm[i]/float64(2*age+1),
				"%s has not yet seen %s when it is woken again by a change to %s, so it repeats that write. The repetition lands after %s.",
				t.subject, w, trigger.Resource, rival)
			write := c.name(w)
			watch := c.declare(w.Resource+"-watch", schedule.Matcher{Client: t.subject, Verb: "watch", Resource: w.Resource})
			c.Fatal = write
			all = append(all, c.steps(
				step{Hold: write}, step{Hold: watch}, step{Release: write}, step{Touch: c.name(trigger)},
				step{Hold: write}, step{Release: watch}, step{Await: c.done(rival)}, step{Release: write},
			))
		}
	}
	return all
}

// triggers returns what may have woken the subject for a write: the last that it
// had heard of someone else's doing, and then the last of anything. Echoes of its
// own writes arrive in any order on a busy machine, so they must not come first.
func (t *trace) triggers(w *moment) []*moment {
	var heard []*moment
	for _, m := range slices.Backward(t.before(w)) {
		if m.isEvent() && !m.Time.After(w.Request.Time) && m.Resource != w.Resource && m.Event != "DELETED" && !slices.ContainsFunc(heard, m.sameObject) {
			heard = append(heard, m)
		}
	}
	if news := slices.IndexFunc(heard, func(m *moment) bool { return !t.isEcho(m) }); news > 0 {
		heard = []*moment{heard[news], heard[0]}
	}
	return heard[:min(len(heard), 2)]
}

// isEcho reports whether the last write to an event's object that had been sent was the subject's own.
// A write's answer can come after its event.
func (t *trace) isEcho(event *moment) bool {
	writes := where(t.moments, func(m *moment) bool { return m.isWrite() && m.sameObject(event) && m.Request.Time.Before(event.Time) })
	return len(writes) > 0 && t.bySubject(writes[len(writes)-1])
}

// lateWrites land a write after another writer's. That takes a rival who does
// not wait for the write, which one inside the subject mostly does.
func (t *trace) lateWrites(w *moment) (all []*candidate) {
	if w.Verb == "create" {
		return nil
	}
	rivals, harm := t.rivals(w)
	for i, rival := range rivals {
		independence := 0.7
		if rival.Client == t.subject {
			independence = 0.25
		}
		c := newCandidate("late-write", harm[i]*independence, "On its way, %s is overtaken by %s.", w, rival)
		write := c.name(w)
		c.Fatal = write
		all = append(all, c.steps(step{Hold: write}, step{Await: c.done(rival)}, step{Release: write}))
	}
	return all
}

// faults fail a write, lose its answer, and restart the subject just after it.
func (t *trace) faults(w *moment) []*candidate {
	weight := 1.0
	if len(w.news) == 0 && w.Verb != "create" && w.Verb != "delete" {
		weight = 0.4
	}
	failed := newCandidate("failed-write", 0.4*weight, "The API server answers %s with 500, once.", w)
	lost := newCandidate("lost-response", 0.3*weight, "The answer to %s is lost, after the write has committed.", w)
	restart := newCandidate("restart", 0.25*weight, "%s is killed and restarted just after %s has committed.", t.subject, w)
	for _, c := range []*candidate{failed, lost, restart} {
		c.Fatal = c.name(w)
	}
	return []*candidate{
		failed.steps(step{Fail: failed.Fatal}),
		lost.steps(step{LoseResponse: lost.Fatal}),
		restart.steps(step{HoldResponse: restart.Fatal}, step{Restart: "subject"}),
	}
}

// lags let the subject hear of ahead before earlier events of other resources.
// Each watch is held from as early as it can be without the subject's own
// writes, on which ahead may depend, being held up too.
func (t *trace) lags(ahead *moment) (all []*candidate) {
	starts := map[string][]*moment{}
	writes := 0
	var resources []string
	for _, m := range slices.Backward(t.before(ahead)) {
		if t.bySubject(m) {
			writes++
		}
		if m.isEvent() && m.Resource != ahead.Resource && (writes == 0 || writes <= nearest && len(starts[m.Resource]) == 0) {
			starts[m.Resource] = append(starts[m.Resource], m)
			if len(starts[m.Resource]) == 1 {
				resources = append(resources, m.Resource)
			}
		}
	}
	promise := 0.25
	if ahead.Event == "DELETED" {
		promise = 1 // It is the last that the subject will hear of the object.
	} else if len(ahead.news) == 0 {
		promise = 0.1
	}
	for _, resource := range resources {
		for age, from := range slices.Backward(starts[resource]) {
			p := promise / float64(len(starts[resource])-age)
			if slices.ContainsFunc(t.moments[from.index:ahead.index], t.bySubject) {
				p /= 3
			}
			c := newCandidate("lagging-watch", p, "%s's watch on %s lags from %s on, so that it acts on %s first.", t.subject, resource, from, ahead)
			held := c.name(from)
			c.Fatal = c.name(ahead)
			all = append(all, c.steps(step{Hold: held}, step{Await: c.Fatal}, step{Quiet: t.subject}, step{Release: held}))
		}
	}
	return all
}

// hiddenState delivers an event only once its state is over, with the next right behind it.
func (t *trace) hiddenState(event *moment) []*candidate {
	for _, end := range t.after(event) {
		if end.isWrite() && end.sameObject(event) && end.Client != t.subject && (end.undoes(event) || end.Verb == "delete") {
			c := newCandidate("hidden-state", 0.35, "%s hears of %s only after %s.", t.subject, event, end)
			c.Fatal = c.name(event)
			return []*candidate{c.steps(step{Hold: c.Fatal}, step{Await: c.done(end)}, step{Quiet: t.subject}, step{Release: c.Fatal})}
		}
	}
	return nil
}

// worldTiming has something happen while the subject is down, or an act come late.
func (t *trace) worldTiming(m *moment) []*candidate {
	if m.Verb == "act" {
		c := newCandidate("late-act", 0.6, "%s comes 5 s late.", m)
		c.Fatal = c.name(m)
		return []*candidate{c.steps(step{Delay: c.Fatal, For: 5 * time.Second})}
	}
	if m.Verb == "create" || !t.watches(m.Resource) {
		return nil
	}
	promise := 0.2
	if m.Verb == "delete" {
		promise = 0.6
	}
	c := newCandidate("downtime", promise, "%s is down during %s.", t.subject, m)
	c.Fatal = c.name(m)
	return []*candidate{c.steps(step{Hold: c.Fatal}, step{Quiet: t.subject}, step{Stop: "subject"}, step{Release: c.Fatal}, step{Start: "subject"})}
}
