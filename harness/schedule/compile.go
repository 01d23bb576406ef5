package schedule

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wedge-k8s/wedge/harness/internal/history"
	"github.com/wedge-k8s/wedge/harness/proxy"
)

const (
	// longest bounds every duration, so that a schedule always ends.
	longest = time.Hour
	// maxFaults is how many faults are reported of one schedule.
	maxFaults = 20
)

// Fault is one thing that is wrong with a schedule.
type Fault struct {
	// Path leads to it by YAML keys and by indexes from 0, as in steps, 2 or matchers, evict, when.
	Path []string
	Err  error
}

func (f *Fault) Error() string { return f.Err.Error() }

// Unwrap returns the cause.
func (f *Fault) Unwrap() error { return f.Err }

// Validate returns nil, or a [*Fault] for each thing that is wrong, joined as by [errors.Join].
func (s *Schedule) Validate() error {
	_, faults := s.compile("")
	return joined(faults)
}

func joined(faults []*Fault) error {
	var all []error
	for _, fault := range faults {
		all = append(all, fault)
	}
	return errors.Join(all...)
}

// compiled is a schedule that is ready for the proxy.
type compiled struct {
	*Schedule
	matches map[string]*proxy.Match
	history *history.History
	// ends gives, for each step that ends an earlier one's hold, that step's index.
	ends   map[int]int
	faults []*Fault
}

// compile checks the schedule and prepares it for the trial of that name, which may be empty.
func (s *Schedule) compile(trial string) (*compiled, []*Fault) {
	c := &compiled{Schedule: s, matches: map[string]*proxy.Match{}, history: history.New(), ends: map[int]int{}}
	switch {
	case s.Version != Version:
		c.fault(fmt.Errorf("the schedule must say \"version: %d\"", Version), "version")
	case len(s.Steps) == 0:
		c.fault(errors.New("the schedule has no steps"), "steps")
	case s.Timeout < 0 || s.Timeout > longest:
		c.fault(fmt.Errorf("timeout must lie between 0s and %s", longest), "timeout")
	}
	c.compileMatchers(trial)
	c.checkSteps()
	for i, name := range s.Witness {
		if err := c.checkName(name); err != nil {
			c.fault(fmt.Errorf("witness: %w", err), "witness", strconv.Itoa(i))
		}
	}
	if err := c.checkName(s.Fatal); s.Fatal != "" && err != nil {
		c.fault(fmt.Errorf("fatal: %w", err), "fatal")
	}
	return c, c.faults
}

func (c *compiled) fault(err error, path ...string) {
	if !c.full() {
		c.faults = append(c.faults, &Fault{Path: slices.DeleteFunc(path, func(key string) bool { return key == "" }), Err: err})
	}
}

func (c *compiled) full() bool { return len(c.faults) == maxFaults }

func (c *compiled) checkName(name string) error {
	if _, ok := c.Matchers[name]; ok || c.full() {
		return nil
	}
	return fmt.Errorf("no matcher is named %q (there are: %s)", name, strings.Join(slices.Sorted(maps.Keys(c.Matchers)), ", "))
}

func (c *compiled) compileMatchers(trial string) {
	env, err := conditionEnv()
	if err != nil {
		c.fault(err)
		return
	}
	for name, matcher := range c.Matchers {
		c.matches[name] = matcher.match(trial)
	}
	ending := map[string]bool{"": true}
	for _, name := range slices.Sorted(maps.Keys(c.Matchers)) {
		if c.full() {
			return
		}
		matcher, match := c.Matchers[name], c.matches[name]
		blame := func(key string, err error) { c.fault(fmt.Errorf("matcher %q: %w", name, err), "matchers", name, key) }
		if key, err := matcher.check(); err != nil {
			blame(key, err)
		}
		if matcher.When != "" {
			match.When, err = compileCondition(env, matcher.When, c.history)
			if err != nil {
				blame("when", fmt.Errorf("when: %w", err))
			}
		}
		if needsHistory(matcher.When) {
			c.history.Follow(matcher.Resource)
		}
		if matcher.After != "" {
			match.After = c.matches[matcher.After]
			if err := c.checkAfter(name, ending); err != nil {
				blame("after", fmt.Errorf("after: %w", err))
			}
		}
	}
}

// checkAfter follows a matcher's chain of afters. ending holds those whose chain is known to end.
func (c *compiled) checkAfter(name string, ending map[string]bool) error {
	chain := map[string]bool{}
	for next := name; !ending[next]; next = c.Matchers[next].After {
		if chain[next] {
			return errors.New("the matchers wait for each other in a circle")
		}
		chain[next] = true
	}
	maps.Copy(ending, chain)
	return c.checkName(c.Matchers[name].After)
}
