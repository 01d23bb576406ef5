// Package schedule says, as data, what the proxy holds, releases, delays and
// fails, and in which order. docs/schedules.md describes the YAML.
package schedule

import (
	"slices"
	"time"
)

// Version is the version of the format that this package writes.
const Version = 1

const defaultTimeout = 30 * time.Second

// Schedule is a list of steps over named matchers.
type Schedule struct {
	Version     int    `yaml:"version"`
	Name        string `yaml:"name"`
	Description string `yaml:"description,omitempty"`
	// Timeout bounds each step that has none of its own. The default is 30 s.
	Timeout  time.Duration      `yaml:"timeout,omitempty"`
	Matchers map[string]Matcher `yaml:"matchers,omitempty"`
	Steps    []Step             `yaml:"steps"`
	// Witness names the matchers that must be seen, beside every step firing,
	// to show that the subject met the race.
	Witness []string `yaml:"witness,omitempty,flow"`
	// Fatal names the matcher whose last match is to blame in a stuck trial.
	Fatal string `yaml:"fatal,omitempty"`
	// Undisturbed, if set, adds the generic oracles to the scenario's own.
	Undisturbed *Undisturbed `yaml:"undisturbed,omitempty"`
}

// Undisturbed is how a trial ends when nothing is done to it. A trial that
// lastingly ends otherwise is stuck, even if its victim got through.
type Undisturbed struct {
	// Objects counts the trial's objects by kind. Of a kind that it lacks there are none, unless "*" is AnyNumber.
	Objects map[string]int `yaml:"objects,flow" json:"objects"`
	// States gives the fewest objects that end in a state, such as "Job Complete=True".
	States map[string]int `yaml:"states,omitempty" json:"states,omitempty"`
	// Deletions gives the most objects that the subjects delete, by resource. A resource that it lacks is not judged.
	Deletions map[string]int `yaml:"deletions,omitempty,flow" json:"deletions,omitempty"`
	// FallsQuiet says that the subjects stop writing in the end.
	FallsQuiet bool `yaml:"fallsQuiet,omitempty" json:"fallsQuiet,omitempty"`
	// LosesNothing says that no subject takes away another writer's field, finalizer or taint without having seen it.
	LosesNothing bool `yaml:"losesNothing,omitempty" json:"losesNothing,omitempty"`
}

// AnyNumber is the count of a kind of which there may be any number.
const AnyNumber = -1

// Clients returns the names of the clients that the schedule speaks of, sorted.
func (s *Schedule) Clients() []string {
	var names []string
	for _, matcher := range s.Matchers {
		names = append(names, matcher.Client)
	}
	for _, step := range s.Steps {
		names = append(names, step.Quiet)
	}
	return sortedSet(names, "")
}

// Subjects returns the subjects that the schedule stops, starts or fails over by name, sorted.
// The word "subject" is not among them.
func (s *Schedule) Subjects() []string {
	var names []string
	for _, step := range s.Steps {
		if a := step.action(); a.verb.onSubject() {
			names = append(names, a.target)
		}
	}
	return sortedSet(names, mainSubject)
}

func sortedSet(names []string, except string) []string {
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == except })
}

// DisturbsOthers reports whether the schedule could affect other trials on the
// same control plane, where each trial has the named subject to itself and shares any other.
func (s *Schedule) DisturbsOthers(subject string) bool {
	return slices.ContainsFunc(s.Steps, func(step Step) bool {
		a := step.action()
		if a.verb.onSubject() {
			return a.target != mainSubject && a.target != subject
		}
		if !a.verb.steers() {
			return false
		}
		// These reach beyond the trial's own objects.
		m := s.Matchers[a.target]
		return m.Client != subject && (m.Verb == "watch" || m.Verb == "list" || m.namesOneNamespace())
	})
}
