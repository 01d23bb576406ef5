package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// maxTimes bounds a failure that repeats for a count.
const maxTimes = 1000

// stepChecker follows the steps in order, and knows what each leaves held or stopped.
type stepChecker struct {
	*compiled
	// lasting holds, by matcher, the indexes of the steps whose effect goes on, oldest first.
	lasting map[string][]int
	stopped map[string]bool
}

func (c *compiled) checkSteps() {
	checker := stepChecker{compiled: c, lasting: map[string][]int{}, stopped: map[string]bool{}}
	blame := func(i int, err error) { c.fault(fmt.Errorf("step %d: %w", i+1, err), "steps", strconv.Itoa(i)) }
	for i, step := range c.Steps {
		if err := checker.check(i, step); err != nil {
			blame(i, err)
		}
		if step.lasts() {
			target := step.action().target
			checker.lasting[target] = append(checker.lasting[target], i)
		}
	}
	for i, step := range c.Steps {
		if step.Lag != "" && slices.Contains(checker.lasting[step.Lag], i) {
			blame(i, fmt.Errorf("lag needs a later \"release: %s\", which fires only if a list was stale", step.Lag))
		}
	}
}

func (c *stepChecker) check(i int, step Step) error {
	if err := step.checkOptions(); err != nil {
		return err
	}
	a := step.action()
	switch {
	case a.verb == quiet || a.verb == wait:
		return nil
	case a.verb.onSubject():
		return c.checkSubject(a)
	}
	if err := c.checkName(a.target); err != nil {
		return err
	}
	if err := c.endLasting(i, a); err != nil {
		return err
	}
	if a.verb == release && step.Status != 0 && !c.holdsRequest(c.Steps[c.ends[i]]) {
		return fmt.Errorf("a release with a status needs a request or an answer that is held, and %q is not one", a.target)
	}
	return c.checkTraffic(step)
}

func (c *stepChecker) holdsRequest(step Step) bool {
	held := cmp.Or(step.Hold, step.HoldResponse)
	m := c.Matchers[held]
	return held != "" && m.Verb != "watch" && m.Verb != "act"
}

func (s Step) checkOptions() error {
	if n := len(s.actions()); n != 1 {
		return fmt.Errorf("a step has exactly one action, and this one has %d", n)
	}
	v := s.action().verb
	switch {
	case min(s.Wait, s.For, s.Timeout) < 0 || max(s.Wait, s.For, s.Timeout) > longest:
		return fmt.Errorf("a duration must lie between 0s and %s", longest)
	case s.Status != 0 && (v != fail && v != release || s.Status < 400 || s.Status > 599):
		return errors.New("status goes with fail or release, and lies between 400 and 599")
	case s.Times != 0 && (v != fail || s.Times < 0 || s.Times > maxTimes):
		return fmt.Errorf("times goes with fail, and lies between 1 and %d", maxTimes)
	case s.UntilReleased && v != fail:
		return errors.New("untilReleased goes with fail")
	case s.For != 0 && v != delay && v != quiet && v != recreate:
		return errors.New("for goes with delay, quiet or recreate")
	case s.For == 0 && v == delay:
		return errors.New("delay needs for, as in \"for: 2s\"")
	case s.AsOf != "" && v != lag:
		return errors.New("asOf goes with lag")
	case s.AsOf == "" && v == lag:
		return errors.New("lag needs asOf, the matcher of the last write that the older view has")
	}
	return nil
}

func (c *stepChecker) checkSubject(a action) error {
	wasStopped := c.stopped[a.target]
	c.stopped[a.target] = a.verb == stop
	switch {
	case a.verb == start && !wasStopped:
		return fmt.Errorf("start has no stop before it that names %q", a.target)
	case a.verb != start && wasStopped:
		return fmt.Errorf("%q is stopped already", a.target)
	}
	return nil
}

// endLasting pairs a release or an expire with the step that it ends. An expire needs none.
func (c *stepChecker) endLasting(i int, a action) error {
	lasting := c.lasting[a.target]
	switch {
	case a.verb == release && len(lasting) == 0:
		return fmt.Errorf("nothing is held under %q at this point", a.target)
	case (a.verb == release || a.verb == expire) && len(lasting) > 0:
		c.ends[i] = lasting[0]
		c.lasting[a.target] = lasting[1:]
	}
	return nil
}

func (c *stepChecker) checkTraffic(step Step) error {
	a := step.action()
	m := c.Matchers[a.target]
	requestsOnly := a.verb == holdResponse || a.verb == loseResponse || a.verb == fail
	switch {
	case m.Status != 0 && a.verb != await && a.verb != touch:
		return fmt.Errorf("%q has a status, which is known only after a request was sent: it cannot be used with %s", a.target, a.verb)
	case requestsOnly && (m.Verb == "watch" || m.Verb == "act"), a.verb == touch && m.Verb == "act":
		return fmt.Errorf("%s cannot be used with %q, whose verb is %s", a.verb, a.target, m.Verb)
	case a.verb == expire && m.Verb != "watch":
		return fmt.Errorf("expire needs a matcher with \"verb: watch\", which %q lacks", a.target)
	case a.verb == recreate && m.Verb != "create":
		return fmt.Errorf("recreate needs a matcher with \"verb: create\", which %q lacks", a.target)
	case a.verb == lag:
		return c.checkLag(m, step)
	}
	return nil
}

func (c *stepChecker) checkLag(lists Matcher, step Step) error {
	if lists.Verb != "list" || lists.Name != "" || lists.When != "" || lists.After != "" {
		return fmt.Errorf("lag needs a matcher with \"verb: list\" and no name, when or after, which %q is not", step.Lag)
	}
	if err := c.checkName(step.AsOf); err != nil {
		return fmt.Errorf("asOf: %w", err)
	}
	if v := c.Matchers[step.AsOf].Verb; slices.Contains([]string{"get", "list", "deletecollection", "act"}, v) {
		return fmt.Errorf("asOf needs a write of one object or a watch event, and the verb of %q is %s", step.AsOf, v)
	}
	return nil
}
