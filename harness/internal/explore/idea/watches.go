package idea

import (
	"slices"

	"github.com/wedge-k8s/wedge/harness/internal/explore/trace"
)

// laggingWatch stops one watch at an event, while the subject's other watches run ahead.
func (d *deriver) laggingWatch(event *trace.Moment) {
	c := d.draft("lagging-watch", Delays, d.lagPromise(event), event,
		"%s's watch of %s lags from %s on, while everything else moves on.", event.Client, event.Resource, event)
	c.addHold(step{Hold: c.Schedule.Fatal})
}

// staleRead wakes a subject while its cache lacks its own write.
func (d *deriver) staleRead(event *trace.Moment) {
	if !d.isEcho(event) {
		return
	}
	write := d.Cause(event)
	wakers := d.triggers(write)
	if owner := trace.First(d.Before(write), func(m *trace.Moment) bool { return m.IsEvent() && m.Object() == event.Root }); owner != nil && event.Root != event.Object() {
		wakers = []*trace.Moment{owner}
	}
	if len(wakers) == 0 {
		return
	}
	promise := 0.15
	if !write.IsChange() {
		promise = 0.45 // No resource version guards a second creation or deletion.
	}
	c := d.draft("stale-read", Delays, promise, event, "%s has not yet seen %s when it is woken again by a change to %s.", event.Client, write, wakers[0].Resource)
	c.addHold(step{Hold: c.Schedule.Fatal}, step{Touch: c.name(wakers[0])})
}

// lagPromise looks at what the subject would hear of before the event.
func (d *deriver) lagPromise(event *trace.Moment) float64 {
	promise := 0.08 + 0.4*clash(event, d.followers(event))
	// behind counts the events of the same watch, with which a schedule that starts later would do as well.
	behind, writes := 0, 0
	for _, m := range d.After(event) {
		switch {
		case m.Client != event.Client:
		case m.IsProgress() && m.Sent.After(event.Time):
			writes++
		case !m.IsEvent():
		case m.Resource == event.Resource:
			behind++
		default:
			promise = max(promise, d.overtakingEvent(event, m)/float64(1+behind)/float64(1+2*writes))
		}
	}
	return promise
}

// overtakingEvent is how much harm it may do that a subject hears of a later event first.
func (d *deriver) overtakingEvent(event, later *trace.Moment) float64 {
	harm := 0.3
	switch {
	case later.Deletes():
		harm = 1 // It may be the last that the subject hears of that object.
	case d.isEcho(event) && !d.isEcho(later):
		return 0.75 // It acts on news, and does not know of its own write.
	case d.isEcho(event):
		harm = 0.6 // It sees the second half of its own work without the first.
	}
	if later.Root != event.Root {
		harm *= 0.6
	}
	return harm
}

// hiddenState delivers an event only once its state is over, with the next right behind it.
func (d *deriver) hiddenState(event *trace.Moment) {
	end := trace.First(d.After(event), func(m *trace.Moment) bool {
		return m.IsWrite() && !m.Refused() && m.Object() == event.Object() && m.Client != event.Client && (m.Undoes(event) || m.Verb == "delete")
	})
	if end == nil {
		return
	}
	c := d.draft("hidden-state", Delays, 0.2, event, "%s comes only after %s.", event, end)
	c.add(step{Hold: c.Schedule.Fatal}, step{Await: c.done(end)}, d.quiet(brief), step{Release: c.Schedule.Fatal})
}

// relist ends a watch in place of an event, so that the subject lists again and sees only where that led.
func (d *deriver) relist(event *trace.Moment) {
	later := trace.Where(d.After(event), func(m *trace.Moment) bool {
		return m.IsEvent() && m.Client == event.Client && m.Object() == event.Object()
	})
	isReborn := slices.ContainsFunc(later, func(m *trace.Moment) bool { return m.Event == "ADDED" })
	var promise float64
	switch {
	case event.Event == "DELETED" && isReborn:
		promise = 1 // The subject sees one object change, and not two.
	case event.Event == "DELETED":
		promise = 0.55 // Its handler gets a tombstone, and not an object.
	case len(later) > 0 && later[0].Deletes():
		promise = 0.3
	case len(later) > 0:
		promise = 0.08
	default:
		return
	}
	c := d.draft("relist", Delays, promise, event, "%s's watch of %s ends in place of %s, and it lists again once everything else has moved on.", event.Client, event.Resource, event)
	c.addSpanning([]step{{Hold: c.Schedule.Fatal}}, []step{d.quiet(lull), {Expire: c.Schedule.Fatal}, {Wait: relistBackoff}})
}
