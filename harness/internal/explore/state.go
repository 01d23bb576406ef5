package explore

import (
	"time"

	"github.com/wedge-k8s/wedge/harness/internal/explore/idea"
	"github.com/wedge-k8s/wedge/harness/internal/oracle"
	"github.com/wedge-k8s/wedge/harness/schedule"
)

// Version is the version of a stored [State]. A field may be added, but none may change its name or meaning without a new version.
const Version = 1

// State is all that a search has planned and learnt. docs/exploring.md describes its JSON.
type State struct {
	Version int `json:"version"`
	// Trials counts every trial that was started: undisturbed ones, the first of each schedule, and all repeats.
	Trials int           `json:"trials"`
	Spent  time.Duration `json:"spentNanos"`
	// Controls counts the undisturbed trials, and Undisturbed is what those that got through agree on.
	Controls    int                   `json:"controls"`
	Undisturbed *schedule.Undisturbed `json:"undisturbed,omitempty"`
	Flakes      []*Flake              `json:"flakes,omitempty"`
	Findings    []*Finding            `json:"findings"`
	Attempts    []*Attempt            `json:"schedules"`
	// Behaviours holds the ID of each moment that a trial has had.
	Behaviours map[string]bool `json:"behaviours,omitempty"`
}

// NewState returns the state of a search that has not begun.
func NewState() *State {
	return &State{Version: Version, Findings: []*Finding{}, Attempts: []*Attempt{}}
}

// Flake is a symptom that undisturbed trials have shown.
type Flake struct {
	Symptom string `json:"symptom"`
	// Trials are the numbers of those trials.
	Trials []int `json:"trials"`
}

// Result is what became of a schedule.
type Result string

// The results.
const (
	Left  Result = "left"
	Clean Result = "clean"
	// NotPlayed had a step that never fired, and Broken met a test bed or a workload that failed.
	NotPlayed Result = "not-played"
	Broken    Result = "error"
	// Scouted only served to rank other schedules. Alerted did so too, and showed a symptom.
	Scouted Result = "scouted"
	Alerted Result = "alerted"
	// Excused showed a symptom that need be no fault of the subject's.
	Excused Result = "excused"
	// Unconfirmed showed a symptom that too few repeats showed again, and Passing one that did not last.
	Unconfirmed Result = "unconfirmed"
	Passing     Result = "passing"
	// Found is the schedule of a finding, and Alike a further one with the same cause.
	Found Result = "found"
	Alike Result = "alike"
)

// Attempt is a schedule of the plan.
type Attempt struct {
	idea.Candidate
	Result Result `json:"result"`
	// Trial is the number of its first trial, and Reason why that was not clean.
	Trial  int    `json:"trial,omitempty"`
	Reason string `json:"reason,omitempty"`
	// Excuse says why its symptom does not count.
	Excuse string `json:"excuse,omitempty"`
	YAML   string `json:"yaml"`
}

// Finding is a confirmed way to get the subject stuck.
type Finding struct {
	Symptom string `json:"symptom"`
	// Oracle is the generic oracle that sees the symptom. It is empty for the scenario's own.
	Oracle oracle.Generic `json:"oracle,omitempty"`
	// Cause tells it from other findings with that symptom.
	Cause Cause `json:"cause"`
	// Trials is how many trials of any kind had been started when its schedule first showed the symptom, and After when.
	Trials int           `json:"trials"`
	After  time.Duration `json:"afterNanos"`
	// Hits of so many Repeats showed the symptom.
	Hits    int `json:"hits"`
	Repeats int `json:"repeats"`
	// Lasts says that it was seen to outlast the long settling time.
	Lasts  bool `json:"lasts"`
	Shrunk bool `json:"shrunk"`
	// Key is that of its schedule in the plan, and Alike are those of the others with the same cause.
	Key   string   `json:"key,omitempty"`
	Alike []string `json:"alike,omitempty"`
	// YAML is its schedule. It is empty, and Schedule nil, if the subject gets stuck with nothing done to it.
	YAML     string             `json:"yaml,omitempty"`
	Schedule *schedule.Schedule `json:"-"`
}

func (f *Finding) setSchedule(s schedule.Schedule) {
	f.Schedule = &s
	f.YAML = yamlOf(s)
}

func yamlOf(s schedule.Schedule) string {
	text, _ := s.YAML() // It has only strings, numbers, lists and maps.
	return string(text)
}
