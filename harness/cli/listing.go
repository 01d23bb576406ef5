package cli

import (
	"encoding/json"
	"io"
	"slices"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/plan"
)

// listing is what `list -o json` prints. Its keys only grow.
type listing struct {
	Schema    string           `json:"schema"`
	Scenarios []listedScenario `json:"scenarios"`
}

type listedScenario struct {
	Name       string   `json:"name"`
	Summary    string   `json:"summary"`
	Victim     string   `json:"victim"`
	Links      []string `json:"links,omitempty"`
	Subject    string   `json:"subject"`
	Unfixed    string   `json:"unfixed"`
	Fixed      string   `json:"fixed,omitempty"`
	Companions []string `json:"companions,omitempty"`
	Mitigation string   `json:"mitigation,omitempty"`
	Repair     string   `json:"repair,omitempty"`
	// Library is the module under test, where the subject is a stand-in around it.
	Library string `json:"library,omitempty"`
	// Core says that a bare run includes it, and HasFile that `-o yaml` can print it.
	Core    bool `json:"core"`
	HasFile bool `json:"hasFile"`
	// Schedules has the default first.
	Schedules  []string          `json:"schedules,omitempty"`
	Parameters []listedParameter `json:"parameters,omitempty"`
}

type listedParameter struct {
	Name    string `json:"name"`
	Doc     string `json:"doc"`
	Default string `json:"default"`
}

func printListing(w io.Writer, scenarios []harness.Scenario) error {
	all := listing{Schema: "wedge.scenarios/v1", Scenarios: []listedScenario{}}
	for _, s := range scenarios {
		all.Scenarios = append(all.Scenarios, listScenario(s))
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(all)
}

func listScenario(s harness.Scenario) listedScenario {
	listed := listedScenario{
		Name: s.Name, Summary: s.Summary, Victim: s.Victim, Links: s.Links,
		Subject: s.Subject.Program.Name, Unfixed: s.Unfixed, Fixed: s.Fixed,
		Repair: s.Rule, Core: !s.Extra, HasFile: s.File != nil,
	}
	for _, companion := range s.Companions {
		listed.Companions = append(listed.Companions, companion.Subject.Program.Name)
	}
	if s.Subject.Program.Main != "" {
		listed.Library = s.Subject.Program.Module
	}
	if s.Mitigation != nil {
		listed.Mitigation = s.Mitigation.Description
	}
	for _, name := range plan.ScheduleNames(s) {
		if name == s.Schedule {
			listed.Schedules = slices.Insert(listed.Schedules, 0, name)
		} else {
			listed.Schedules = append(listed.Schedules, name)
		}
	}
	for _, p := range s.Parameters {
		name, doc, value := p.Describe()
		listed.Parameters = append(listed.Parameters, listedParameter{Name: name, Doc: doc, Default: value})
	}
	return listed
}
