package explore

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/wedge-k8s/wedge/harness/internal/plan"
	"github.com/wedge-k8s/wedge/harness/schedule"
	"github.com/wedge-k8s/wedge/reports/record"
)

// Count returns how many schedules have one of the results.
func (s *State) Count(results ...Result) int {
	return len(slices.DeleteFunc(slices.Clone(s.Attempts), func(a *Attempt) bool { return !slices.Contains(results, a.Result) }))
}

// HasFinding reports whether a finding has the symptom that a trial gave as its reason.
func (s *State) HasFinding(reason string) bool {
	return slices.ContainsFunc(s.Findings, func(f *Finding) bool { return normalise(f.Symptom) == normalise(reason) })
}

// ByIdea returns the part of the plan that each idea has.
func (s *State) ByIdea() map[string]*State {
	parts := map[string]*State{}
	for _, a := range s.Attempts {
		name := a.Idea
		if a.Under != "" {
			name = "a second fault"
		}
		if parts[name] == nil {
			parts[name] = &State{}
		}
		parts[name].Attempts = append(parts[name].Attempts, a)
	}
	return parts
}

// Record describes the search as the journal stores it.
func (s *State) Record(of string, interrupted bool) *record.Search {
	tried := len(s.Attempts) - s.Count(Left)
	return &record.Search{Of: of, Trials: s.Trials, Derived: len(s.Attempts), Tried: tried, Played: tried - s.Count(NotPlayed, Broken), Interrupted: interrupted}
}

// Saved returns the finding's schedule as it is handed to the user, or nil if it needs none.
func (f *Finding) Saved() *schedule.Schedule {
	if f.Schedule == nil {
		return nil
	}
	saved := *f.Schedule
	saved.Description += " Then " + f.Symptom + "."
	if !f.Lasts {
		saved.Description += " The search was interrupted before it saw whether that lasts."
	}
	// In the search a timeout had to be short. From now on only a slow machine would meet it.
	saved.Timeout = max(saved.Timeout, 30*time.Second)
	return &saved
}

// Replays returns a request for each finding, which runs it as an ordinary case. Each ID ends in the prefix and a number.
func (s *State) Replays(base plan.Request, prefix string) []plan.Request {
	var requests []plan.Request
	for i, finding := range s.Findings {
		r := base.Variant(fmt.Sprint(prefix, i+1))
		r.Schedule = finding.Saved()
		if r.Schedule == nil {
			r.Timing = record.Natural
			r.Set = searchedValues(r)
		}
		requests = append(requests, r)
	}
	return requests
}

// searchedValues sets every parameter to what it was in the search, so that natural timing draws none.
func searchedValues(r plan.Request) map[string]string {
	set := map[string]string{}
	for _, p := range r.Scenario.Parameters {
		name, _, value := p.Describe()
		set[name] = value
	}
	maps.Copy(set, r.Set)
	return set
}
