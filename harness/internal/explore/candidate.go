package explore

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/wedge-k8s/wedge/harness/schedule"
)

// candidate is a schedule worth a trial.
type candidate struct {
	schedule.Schedule
	// promise ranks it: the higher, the likelier it is to find something.
	promise float64
	// lastAt is when its last moment came in the recording.
	lastAt time.Duration
}

func newCandidate(name string, promise float64, format string, moments ...any) *candidate {
	return &candidate{promise: promise, Schedule: schedule.Schedule{
		Version: schedule.Version, Name: name, Description: fmt.Sprintf(format, moments...), Matchers: map[string]schedule.Matcher{},
	}}
}

// name declares a moment's matcher, and returns what the schedule calls it.
func (c *candidate) name(m *moment) string {
	c.lastAt = max(c.lastAt, m.since)
	// A moment that only its position tells from others repeats one that has a candidate of its own.
	if m.matcher.Skip > 0 {
		c.promise *= 0.7
	}
	return c.declare(m.label(), m.matcher)
}

func (c *candidate) declare(label string, matcher schedule.Matcher) string {
	name := label
	for n := 2; ; n++ {
		if known, taken := c.Matchers[name]; !taken || known == matcher {
			c.Matchers[name] = matcher
			return name
		}
		name = fmt.Sprintf("%s-%d", label, n)
	}
}

// done is name for a step that waits for a write to commit, or an event to be delivered.
func (c *candidate) done(m *moment) string {
	if m.isEvent() || m.matcher.Skip > 0 {
		return c.name(m)
	}
	committed := *m
	committed.matcher.Status = m.Status
	return c.name(&committed)
}

func (c *candidate) steps(steps ...schedule.Step) *candidate {
	c.Steps = steps
	// A step that cannot fire costs its timeout, but a slow machine must not make one miss.
	c.Timeout = (3*c.lastAt + 5*time.Second).Round(time.Second)
	return c
}

// rank puts the likeliest first and drops those that say the same as another.
// Each pick lowers the promise of the rest of its kind, so that no kind starves.
func rank(candidates []*candidate, seed int64) []*candidate {
	random := rand.New(rand.NewPCG(uint64(seed), 2))
	seen := map[string]bool{}
	for _, c := range candidates {
		c.promise *= 1 + random.Float64()/10
	}
	byPromise := func(a, b *candidate) int { return cmp.Compare(b.promise, a.promise) }
	slices.SortStableFunc(candidates, byPromise)
	candidates = slices.DeleteFunc(candidates, func(c *candidate) bool {
		key := fmt.Sprint(c.Matchers, c.Steps)
		duplicate := seen[key]
		seen[key] = true
		return duplicate
	})
	picked := map[string]float64{}
	for _, c := range candidates {
		c.promise /= 1 + picked[c.Name]/8
		picked[c.Name]++
	}
	slices.SortStableFunc(candidates, byPromise)
	return candidates
}
