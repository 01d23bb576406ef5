package schedule

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/wedge-k8s/wedge/harness/proxy"
)

// longest bounds every duration, so that a schedule always ends.
const longest = time.Hour

type matches map[string]*proxy.Match

// compile checks the schedule and returns its matchers, ready for the proxy.
func (s *Schedule) compile() (matches, error) {
	switch {
	case s.Version != Version:
		return nil, fmt.Errorf("the schedule must say \"version: %d\"", Version)
	case len(s.Steps) == 0:
		return nil, errors.New("the schedule has no steps")
	case s.Timeout < 0 || s.Timeout > longest:
		return nil, fmt.Errorf("timeout must lie between 0s and %s", longest)
	}
	compiled, names := matches{}, slices.Sorted(maps.Keys(s.Matchers))
	for _, name := range names {
		match, err := s.Matchers[name].compile()
		if err != nil {
			return nil, fmt.Errorf("matcher %q: %w", name, err)
		}
		compiled[name] = match
	}
	for _, name := range names {
		if err := s.link(name, compiled); err != nil {
			return nil, fmt.Errorf("matcher %q: after: %w", name, err)
		}
	}
	checker := stepChecker{matches: compiled, held: map[string]int{}}
	for i, step := range s.Steps {
		if err := checker.check(step); err != nil {
			return nil, fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	for _, name := range s.Witness {
		if _, err := compiled.find(name); err != nil {
			return nil, fmt.Errorf("witness: %w", err)
		}
	}
	if _, err := compiled.find(s.Fatal); s.Fatal != "" && err != nil {
		return nil, fmt.Errorf("fatal: %w", err)
	}
	return compiled, nil
}

func (m matches) find(name string) (*proxy.Match, error) {
	if match := m[name]; match != nil {
		return match, nil
	}
	return nil, fmt.Errorf("no matcher is named %q (there are: %s)", name, strings.Join(slices.Sorted(maps.Keys(m)), ", "))
}

func (s *Schedule) link(name string, compiled matches) (err error) {
	after := s.Matchers[name].After
	for next, hops := after, 0; next != ""; next, hops = s.Matchers[next].After, hops+1 {
		if hops > len(s.Matchers) {
			return errors.New("the matchers wait for each other in a circle")
		}
	}
	if after != "" {
		compiled[name].After, err = compiled.find(after)
	}
	return err
}

func (m Matcher) compile() (*proxy.Match, error) {
	verbs := []string{"get", "list", "watch", "create", "update", "patch", "apply", "delete", "deletecollection", "write", "act"}
	_, badPattern := path.Match(m.Name, "")
	switch {
	case m == Matcher{}:
		return nil, errors.New("it is empty, and would match everything")
	case m.Verb != "" && !slices.Contains(verbs, m.Verb):
		return nil, fmt.Errorf("verb %q is none of %s", m.Verb, strings.Join(verbs, ", "))
	case !slices.Contains([]string{"", "*", "ADDED", "MODIFIED", "DELETED", "ERROR"}, m.Event):
		return nil, fmt.Errorf("event %q is none of ADDED, MODIFIED, DELETED, ERROR and *", m.Event)
	case m.Event != "" && m.Verb != "watch":
		return nil, errors.New("event needs \"verb: watch\"")
	case m.Verb == "watch" && (m.Status != 0 || m.FieldManager != "" || m.Subresource != ""):
		return nil, errors.New("a watch has no status, fieldManager or subresource")
	case m.Resource != strings.ToLower(m.Resource) || strings.ContainsAny(m.Resource, "./"):
		return nil, fmt.Errorf("resource %q must be a lower-case plural with no group or subresource, such as pods", m.Resource)
	case m.Status != 0 && (m.Status < 100 || m.Status > 599):
		return nil, fmt.Errorf("status %d is no HTTP status", m.Status)
	case m.Skip < 0:
		return nil, errors.New("skip cannot be negative")
	case badPattern != nil:
		return nil, fmt.Errorf("name %q: %w", m.Name, badPattern)
	}
	match := &proxy.Match{
		Client: m.Client, Verb: m.Verb, Resource: m.Resource, Subresource: m.Subresource, Name: m.Name,
		FieldManager: m.FieldManager, Event: m.Event, Status: m.Status, Skip: m.Skip,
	}
	if m.When == "" {
		return match, nil
	}
	var err error
	match.When, err = compileCondition(m.When)
	return match, err
}

// stepChecker follows the steps in order, and knows what each leaves held or stopped.
type stepChecker struct {
	matches matches
	held    map[string]int
	stopped bool
}

func (c *stepChecker) check(step Step) error {
	actions := step.actions()
	if len(actions) != 1 {
		return fmt.Errorf("a step has exactly one action, and this one has %d", len(actions))
	}
	a := actions[0]
	switch {
	case min(step.Wait, step.For, step.Timeout) < 0 || max(step.Wait, step.For, step.Timeout) > longest:
		return fmt.Errorf("a duration must lie between 0s and %s", longest)
	case step.Status != 0 && (a.verb != fail || step.Status < 400 || step.Status > 599):
		return errors.New("status goes with fail, and lies between 400 and 599")
	case step.For != 0 && a.verb != delay && a.verb != quiet:
		return errors.New("for goes with delay or quiet")
	case step.For == 0 && a.verb == delay:
		return errors.New("delay needs for, as in \"for: 2s\"")
	}
	switch a.verb {
	case quiet, wait:
		return nil
	case stop, start, restart:
		return c.checkProcess(a)
	default:
		return c.checkTraffic(a)
	}
}

func (c *stepChecker) checkProcess(a action) error {
	switch {
	case a.target != "subject":
		return fmt.Errorf("%s takes the word \"subject\", not %q", a.verb, a.target)
	case a.verb == start && !c.stopped:
		return errors.New("start has no stop before it")
	case a.verb != start && c.stopped:
		return errors.New("the subject is stopped already")
	}
	c.stopped = a.verb == stop
	return nil
}

func (c *stepChecker) checkTraffic(a action) error {
	match, err := c.matches.find(a.target)
	if err != nil {
		return err
	}
	requestsOnly := a.verb == holdResponse || a.verb == loseResponse || a.verb == fail
	switch {
	case match.Status != 0 && a.verb != await && a.verb != touch:
		return fmt.Errorf("%q has a status, which is known only after a request was sent: it cannot be used with %s", a.target, a.verb)
	case requestsOnly && (match.Verb == "watch" || match.Verb == "act"), a.verb == touch && match.Verb == "act":
		return fmt.Errorf("%s cannot be used with %q, whose verb is %s", a.verb, a.target, match.Verb)
	case a.verb == release && c.held[a.target] == 0:
		return fmt.Errorf("nothing is held under %q at this point", a.target)
	case a.verb == release:
		c.held[a.target]--
	case a.verb == hold || a.verb == holdResponse:
		c.held[a.target]++
	}
	return nil
}
