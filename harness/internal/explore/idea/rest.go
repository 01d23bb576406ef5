package idea

import (
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/harness/internal/explore/trace"
	"github.com/wedge-k8s/wedge/harness/internal/fact"
)

// atRest adds the ideas that begin once the workload is over and the subject is idle.
func (d *deriver) atRest() {
	end := trace.Last(d.Moments, func(m *trace.Moment) bool { return isLandmark(m) && m.Sent.Before(d.Through) })
	if end == nil {
		return
	}
	for _, k := range d.kills(d.Subject) {
		c := d.draftAtRest(k.idea+"-at-rest", Restarts, 0.55, end, "Once all is done, %s.", k.words)
		c.addAtRest(k.step, d.quiet(lull))
	}
	for _, resource := range d.watched(d.Moments) {
		c := d.draftAtRest("late-list", Restarts, 0.15, end, "Once all is done, %s is restarted, and reads its %s last.", d.Subject, resource)
		c.addAtRest(c.lateList(resource, end)...)
	}
	for _, m := range d.Moments {
		if !m.Usual || !m.IsWrite() || m.Refused() || m.Subresource != "" || !d.Watches(d.Subject, m.Resource) {
			continue
		}
		d.olderView(m, end)
		if m.Role == trace.Workload && m.Verb == "create" {
			d.recreations(m, end)
		}
	}
}

// draftAtRest begins a candidate that waits for the end. Its promise does not depend on which moment that is.
func (d *deriver) draftAtRest(idea string, fault Fault, promise float64, end *trace.Moment, format string, args ...any) *draft {
	c := d.draft(idea, fault, promise, end, format, args...)
	delete(c.Schedule.Matchers, c.Schedule.Fatal)
	c.Schedule.Fatal = ""
	c.Promise = promise
	c.Target = ""
	c.AtRest = true
	return c
}

func (c *draft) addAtRest(steps ...step) {
	opening := []step{{Await: c.done(c.target)}, c.deriver.quiet(rest)}
	// Traces end in different moments, and that makes no other idea.
	c.ids = slices.DeleteFunc(c.ids, func(id string) bool { return id == c.target.ID })
	c.add(slices.Concat(opening, steps)...)
}

// olderView restarts the subject with a list from just before an object was made or deleted.
func (d *deriver) olderView(w, end *trace.Moment) {
	asOf := trace.Last(d.Before(w), func(m *trace.Moment) bool {
		return isLandmark(m) && (m.IsChange() || m.Verb == "create" && m.Subresource == "")
	})
	if asOf == nil || w.Verb != "delete" && (w.Verb != "create" || w.Role != trace.Subject) {
		return
	}
	c := d.draftAtRest("older-view", Restarts, 0.2*d.weight(w), end,
		"Once all is done, %s is restarted, and its list of %s comes from an API server that has not seen %s.", d.Subject, w.Resource, w)
	lists := c.ofResource(d.Subject, "list", w.Resource)
	c.addAtRest(step{Lag: lists, AsOf: c.done(asOf)}, step{Restart: "subject"}, d.quiet(lull), step{Release: lists})
}

// recreations delete an object of the workload, and make it again. Doing that
// slowly is the premise: only if that ends well should doing it fast end well too.
func (d *deriver) recreations(created, end *trace.Moment) {
	later := trace.Where(d.After(created), func(m *trace.Moment) bool { return m.Object() == created.Object() })
	if created.Request.Name != created.Name || slices.ContainsFunc(later, func(m *trace.Moment) bool { return m.Role == trace.Workload || m.Deletes() }) {
		return
	}
	begin := func(idea string, promise float64, how string) *draft {
		c := d.draftAtRest(idea, Delays, promise*d.weight(created), end, "Once all is done, the object of %s is deleted and made again%s.", created, how)
		c.AtRest = false // The subject is right to delete what the old object owned.
		return c
	}
	premise := begin("slow-recreate", 0.3, " after a while")
	premise.Purpose = Premise
	premise.addAtRest(step{Recreate: premise.name(created), For: rest}, d.quiet(lull))

	c := begin("recreate", 0.6, " at once")
	c.Needs = premise.Key
	c.addAtRest(step{Recreate: c.name(created)}, d.quiet(lull))

	// An object with a finalizer does not go while the subject hears nothing of it.
	if slices.ContainsFunc(later, hasFinalizer) {
		return
	}
	c = begin("recreate", 0.6, ", which "+d.Subject+" learns only from a new list")
	c.Needs = premise.Key
	watch := c.ofResource(d.Subject, "watch", created.Resource)
	c.addAtRest(step{Hold: watch}, step{Recreate: c.name(created)}, step{Expire: watch}, step{Wait: relistBackoff}, d.quiet(lull))
}

func hasFinalizer(m *trace.Moment) bool {
	for f := range m.After {
		if f.Class == fact.Member && f.Section == "metadata" && strings.HasPrefix(f.Words, "finalizers") {
			return true
		}
	}
	return false
}
