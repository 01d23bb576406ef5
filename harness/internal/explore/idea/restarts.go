package idea

import (
	"slices"

	"github.com/wedge-k8s/wedge/harness/internal/explore/trace"
)

// kill is a way to make a subject lose its memory.
type kill struct {
	idea, words string
	step        step
}

func (d *deriver) kills(subject string) []kill {
	name := subject
	if subject == d.Subject {
		name = "subject"
	}
	kills := []kill{{"restart", subject + " is killed and restarted", step{Restart: name}}}
	if slices.Contains(d.Replicated, subject) {
		kills = append(kills, kill{"failover", subject + "'s standby takes over", step{Failover: name}})
	}
	return kills
}

// restartsAround kill a subject just after a write, and just before.
func (d *deriver) restartsAround(w *trace.Moment) {
	if !w.IsProgress() {
		return
	}
	promise := 0.2
	// A write that was sent without hearing more is the second half of the same piece of work.
	next := trace.First(d.After(w), func(m *trace.Moment) bool { return m.Client == w.Client && m.IsProgress() })
	if next != nil && next.Object() != w.Object() && next.Sent.Sub(w.Time) < brief {
		promise = 0.32
	}
	for _, k := range d.kills(w.Client) {
		c := d.draft(k.idea, Restarts, promise, w, "%s just after %s has committed.", k.words, w)
		c.add(step{HoldResponse: c.Schedule.Fatal}, k.step)
		// What it has done outside the API server, or only in memory, is then recorded nowhere.
		c = d.draft(k.idea, Restarts, 0.15, w, "%s while %s is on its way, which is lost.", k.words, w)
		c.add(step{Hold: c.Schedule.Fatal}, k.step)
	}
}

// downtime has someone else write while the subject is down.
func (d *deriver) downtime(w *trace.Moment) {
	if w.Verb == "create" || !d.Watches(d.Subject, w.Resource) {
		return
	}
	promise := 0.25
	if w.Verb == "delete" {
		promise = 0.7
	}
	c := d.draft("downtime", Restarts, promise, w, "%s is down during %s.", d.Subject, w)
	steps := []step{{Hold: c.Schedule.Fatal}, d.quiet(brief), {Stop: "subject"}, {Release: c.Schedule.Fatal}}
	if rest := d.overtakers(w); w.Role == trace.Workload && len(rest) > 0 {
		steps = append(steps, step{Wait: lull}) // The rest of the burst follows at once.
	}
	c.add(append(steps, step{Start: "subject"})...)
}

// restartsBetweenBursts have the workload go on with a subject that knows only what it has read back.
func (d *deriver) restartsBetweenBursts() {
	for i, burst := range d.bursts {
		w := burst[0]
		previous := trace.Last(d.Before(w), isLandmark)
		if i == 0 || previous == nil {
			continue
		}
		for _, k := range d.kills(d.Subject) {
			c := d.draft(k.idea+"-between", Restarts, 0.6, w, "%s just before %s.", k.words, w)
			c.add(step{Hold: c.Schedule.Fatal}, d.quiet(brief), k.step, d.quiet(brief), step{Release: c.Schedule.Fatal})
		}
		if i < len(d.bursts)-1 {
			continue
		}
		for _, resource := range d.watched(d.Before(w)) {
			c := d.draft("late-list", Restarts, 0.3, w, "%s is restarted just before %s, and reads its %s last.", d.Subject, w, resource)
			c.Target = ""
			c.add(slices.Concat([]step{{Hold: c.Schedule.Fatal}, d.quiet(brief)}, c.lateList(resource, previous), []step{{Release: c.Schedule.Fatal}})...)
		}
	}
}

// lateList returns steps that restart the subject, and keep back one list until it has dealt with the others.
// The trap is armed once the moment is over, so that it takes no list of the first start.
func (c *draft) lateList(resource string, after *trace.Moment) []step {
	d := c.deriver
	list := c.ofResource(d.Subject, "list", resource)
	matcher := c.Schedule.Matchers[list]
	matcher.After = c.done(after)
	c.Schedule.Matchers[list] = matcher
	return []step{{Restart: "subject"}, {Hold: list}, d.quiet(lull), {Release: list}, d.quiet(lull)}
}

// watched returns the resources that the subject was told of in some moments.
func (d *deriver) watched(moments []*trace.Moment) (resources []string) {
	for _, m := range moments {
		if m.IsEvent() && m.Role == trace.Subject && m.Resource != "namespaces" && !slices.Contains(resources, m.Resource) {
			resources = append(resources, m.Resource)
		}
	}
	return resources
}

// isLandmark reports whether a step can count on a moment to come in every trial.
func isLandmark(m *trace.Moment) bool {
	return m.Usual && (m.IsProgress() || m.Role == trace.Workload && !m.Refused()) && m.Matcher.Skip <= 1
}
