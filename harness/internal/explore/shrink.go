package explore

import (
	"maps"
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/harness/schedule"
)

// shrink drops one part of a schedule after another, for as long as what is left still holds.
func shrink(s schedule.Schedule, holds func(schedule.Schedule) bool) schedule.Schedule {
	for {
		smaller := simpler(s)
		at := slices.IndexFunc(smaller, holds)
		if at < 0 {
			return s
		}
		s = smaller[at]
	}
}

// simpler returns the schedules that lack one part: a hold with its release, a
// stop with its start, or a single step. A quiet is no part of its own: it does
// nothing to the subject, and only keeps the steps around it from racing.
func simpler(s schedule.Schedule) (all []schedule.Schedule) {
	for i, first := range s.Steps {
		if first.Release+first.Start+first.Quiet != "" {
			continue
		}
		rest := slices.Clone(s.Steps)
		if end := slices.IndexFunc(rest[i:], func(later step) bool {
			return later.Release != "" && later.Release == first.Hold+first.HoldResponse || later.Start != "" && first.Stop != ""
		}); end >= 0 {
			rest = slices.Delete(rest, i+end, i+end+1)
		}
		rest = slices.Delete(rest, i, i+1)
		if slices.ContainsFunc(rest, disturbs) {
			all = append(all, withSteps(s, rest))
		}
	}
	return all
}

// asPlayed returns what a schedule really did if only so many steps fired. The
// step that never fired becomes a plain wait, since what was held stayed so until its timeout.
func asPlayed(s schedule.Schedule, fired int, subject string) (schedule.Schedule, bool) {
	steps := slices.Clone(s.Steps[:fired])
	if !slices.ContainsFunc(steps, disturbs) {
		return s, false
	}
	played := withSteps(s, append(steps, step{Wait: s.Timeout}))
	played.Description = describe(played, subject)
	return played, true
}

func disturbs(s step) bool { return s.Await == "" && s.Quiet == "" && s.Wait == 0 }

// describe says what a schedule's steps do, for one that no longer is the idea that it came from.
func describe(s schedule.Schedule, subject string) string {
	return strings.Join(s.Sentences(subject), ". ") + "."
}

// withSteps returns the schedule with other steps, and only the matchers that they use.
func withSteps(s schedule.Schedule, steps []step) schedule.Schedule {
	s.Steps = steps
	s.Matchers = maps.Clone(s.Matchers)
	maps.DeleteFunc(s.Matchers, func(name string, _ schedule.Matcher) bool {
		return !slices.ContainsFunc(steps, func(st step) bool {
			return slices.Contains([]string{st.Hold, st.HoldResponse, st.LoseResponse, st.Fail, st.Delay, st.Await, st.Touch}, name)
		})
	})
	if _, kept := s.Matchers[s.Fatal]; !kept {
		s.Fatal = ""
	}
	return s
}
