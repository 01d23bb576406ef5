package idea

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/wedge-k8s/wedge/harness/internal/explore/trace"
	"github.com/wedge-k8s/wedge/harness/schedule"
)

type step = schedule.Step

const (
	// brief is a pause in which a subject that is at work makes a request.
	brief = 300 * time.Millisecond
	// lull outlasts the second for which common controllers gather events, or back off at first.
	lull = 1500 * time.Millisecond
	// rest is the silence after which an undisturbed trial ends.
	rest = 2500 * time.Millisecond
	// relistBackoff is the longest that an informer waits before its first new list.
	relistBackoff = 2 * time.Second
	// minTimeout is that of a step whose moment comes at once. A step that cannot fire costs its timeout.
	minTimeout = 8 * time.Second
)

// draft is a candidate in the making.
type draft struct {
	Candidate
	deriver *deriver
	target  *trace.Moment
	// ids holds the ID of each moment that it names, and last is when the latest came.
	ids  []string
	last time.Time
}

// draft begins a candidate that disturbs a moment. Its promise is scaled by the moment's weight.
func (d *deriver) draft(idea string, fault Fault, promise float64, target *trace.Moment, format string, args ...any) *draft {
	c := &draft{deriver: d, target: target}
	c.Candidate = Candidate{Idea: idea, Fault: fault, Promise: promise * d.weight(target), Target: target.Signature}
	c.Schedule = schedule.Schedule{Version: schedule.Version, Name: idea, Description: fmt.Sprintf(format, args...), Matchers: map[string]schedule.Matcher{}}
	if base := d.base; base != nil {
		c.Under = base.Key
		c.Schedule.Description = base.Schedule.Description + " " + c.Schedule.Description
		c.Schedule.Timeout = base.Schedule.Timeout
		maps.Copy(c.Schedule.Matchers, base.Schedule.Matchers)
	}
	c.Schedule.Fatal = c.name(target)
	return c
}

// name declares a moment's matcher, and returns what the schedule calls it.
func (c *draft) name(m *trace.Moment) string {
	c.note(m)
	return Declare(&c.Schedule, m.Label(), Said(m, m.Matcher))
}

// done is name for a step that waits until the moment is over.
func (c *draft) done(m *trace.Moment) string {
	c.note(m)
	return Declare(&c.Schedule, m.Label(), Said(m, m.Answered()))
}

func (c *draft) note(m *trace.Moment) {
	c.ids = append(c.ids, m.ID)
	if m.Time.After(c.last) {
		c.last = m.Time
	}
}

// ofResource declares a matcher for a client's watches or lists of a resource.
func (c *draft) ofResource(client, verb, resource string) string {
	c.ids = append(c.ids, resource)
	return Declare(&c.Schedule, resource+"-"+verb, schedule.Matcher{Client: client, Verb: verb, Resource: resource})
}

// Said returns a matcher that reports will call by the moment's description.
func Said(m *trace.Moment, matcher schedule.Matcher) schedule.Matcher {
	matcher.Says = m.String()
	return matcher
}

// Declare adds a matcher to a schedule unless it is there, and returns its name: the label, with a number if that is taken.
func Declare(s *schedule.Schedule, label string, matcher schedule.Matcher) string {
	name := label
	for n := 2; ; n++ {
		if known, taken := s.Matchers[name]; !taken || known == matcher {
			s.Matchers[name] = matcher
			return name
		}
		name = fmt.Sprintf("%s-%d", label, n)
	}
}

// add finishes a candidate whose steps follow one another at once.
func (c *draft) add(steps ...step) { c.addSpanning(steps, nil) }

// addHold finishes a candidate that keeps its target back until all else has come to rest.
func (c *draft) addHold(hold ...step) {
	c.addSpanning(hold, []step{c.deriver.quiet(lull), {Release: c.Schedule.Fatal}})
}

// addHoldBefore is addHold for a target that is answered with a status in the end.
// The workload's later write, which may be nil, waits until the subject has dealt with that.
func (c *draft) addHoldBefore(later *trace.Moment, hold step, status int) {
	closing := []step{c.deriver.quiet(lull), {Release: c.Schedule.Fatal, Status: status}}
	if later != nil {
		c.Schedule.Description += fmt.Sprintf(" Only then comes %s.", later)
		name := c.name(later)
		closing = append(closing, step{Hold: name}, step{Wait: brief}, step{Release: name})
	}
	c.addSpanning([]step{hold}, closing)
}

// addSpanning finishes a candidate. Under a base, the opening steps go where the
// target came, and the closing ones after all of the base's.
func (c *draft) addSpanning(opening, closing []step) {
	d := c.deriver
	c.Schedule.Steps = slices.Concat(opening, closing)
	if d.base != nil {
		steps := d.base.Schedule.Steps
		at := Position(steps, d.Trace, c.target.Sent)
		c.Schedule.Steps = slices.Concat(steps[:at], opening, steps[at:], closing)
	}
	// A slow machine must not make a step miss.
	timeout := minTimeout + 2*c.last.Sub(d.Moments[0].Sent).Round(time.Second)
	c.Schedule.Timeout = max(c.Schedule.Timeout, timeout)
	// What is awaited may be named otherwise in each trace.
	actions := slices.DeleteFunc(slices.Concat(opening, closing), func(s step) bool { return s.Await != "" })
	c.Key = keyOf(c.Idea, c.Under, c.ids, actions)
	d.found = append(d.found, c.Candidate)
}

// Position returns where among the steps of a trace's schedule a step belongs that acts at that time.
func Position(steps []step, t *trace.Trace, at time.Time) int {
	fired := min(t.StepsBefore(at), len(steps))
	// These steps act first, and fire only once that has had its effect.
	if fired < len(steps) {
		if s := steps[fired]; s.Start+s.Restart+s.Failover+s.Release+s.Expire+s.Recreate != "" {
			return fired + 1
		}
	}
	return fired
}

func keyOf(parts ...any) string {
	return fmt.Sprintf("%.6x", sha256.Sum256(fmt.Appendln(nil, parts...)))
}

// quiet returns a step that lasts until the subject has been idle for so long. One that is never idle gets twice that time.
func (d *deriver) quiet(idle time.Duration) step {
	if d.Restless {
		return step{Wait: 2 * idle}
	}
	return step{Quiet: d.Subject, For: idle}
}
