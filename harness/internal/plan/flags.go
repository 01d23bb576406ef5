package plan

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/reports/record"
)

// Flags are the command line's choices that shape cases.
type Flags struct {
	// BuiltIn are the scenarios that came with this program.
	BuiltIn []harness.Scenario
	// All adds the scenarios beyond the core.
	All    bool
	Arms   []string
	Timing string
	// TimingGiven says that Timing is the user's choice, and not the command's default.
	TimingGiven bool
	Cluster     string
	NodeImage   string
	Use         []string
	Kubernetes  string
	Set         []string
	SubjectArgs []string
	Schedule    string
	Settle      time.Duration
	// Candidates, if set, picks a scenario's candidates in place of Use.
	Candidates func(harness.Scenario) Picks
}

// Check finds what is wrong with the flags whatever the scenario.
func (f Flags) Check() error {
	timing := record.Timing(f.Timing)
	switch {
	case !slices.Contains(record.Timings(), timing):
		return noneOf("--timing", f.Timing, record.Timings())
	case f.Schedule != "" && timing != record.Forced:
		return fmt.Errorf("--schedule needs forced timing: under %s nothing is held", timing)
	case f.NodeImage != "" && f.Cluster != kindName:
		return errors.New("--node-image needs --cluster kind")
	}
	return nil
}

// Scenarios returns the named scenarios or files. With no name it returns the core, or with All every one.
func (f Flags) Scenarios(names []string) ([]harness.Scenario, error) {
	if f.All {
		return SelectAll(f.BuiltIn, names)
	}
	return Select(f.BuiltIn, names)
}

// Requests returns a request for each scenario.
func (f Flags) Requests(scenarios []harness.Scenario) ([]Request, error) {
	uses, err := ParseUses(f.Use, scenarios)
	if err != nil {
		return nil, err
	}
	set, err := parseSet(f.Set, scenarios)
	if err != nil {
		return nil, err
	}
	var requests []Request
	for _, s := range scenarios {
		r := Request{
			ID: s.Name, Scenario: s, BuiltIn: isBuiltIn(f.BuiltIn, s), Timing: f.timingOf(s), Cluster: f.Cluster,
			Picks: uses.For(s), Kubernetes: f.Kubernetes, Set: set[s.Name], SubjectArgs: f.SubjectArgs, Settle: cmp.Or(f.Settle, s.Oracle.Settle),
		}
		if f.Candidates != nil {
			maps.Copy(r.Picks, f.Candidates(s))
		}
		if r.Arms, err = chooseArms(f.Arms, r); err != nil {
			return nil, err
		}
		if r.Timing == record.Forced {
			if r.Schedule, err = LoadSchedule(s, cmp.Or(f.Schedule, s.Schedule)); err != nil {
				return nil, err
			}
		}
		requests = append(requests, r)
	}
	return requests, nil
}

// timingOf gives natural timing to a scenario that has nothing to force, unless the user asked for another.
func (f Flags) timingOf(s harness.Scenario) record.Timing {
	timing := record.Timing(f.Timing)
	if timing == record.Forced && !f.TimingGiven && cmp.Or(f.Schedule, s.Schedule) == "" {
		return record.Natural
	}
	return timing
}

func chooseArms(asked []string, r Request) ([]record.Arm, error) {
	candidate := r.Picks.Has(record.Candidate)
	hasFix := r.Picks.Has(record.Fixed) || hasFixedVersion(r.Scenario) || r.Scenario.Mitigation != nil
	chosen := map[record.Arm]bool{
		record.Unfixed:    true,
		record.Fixed:      r.Picks.Has(record.Fixed) || !candidate && hasFix,
		record.Candidate:  candidate,
		record.Remediated: r.Picks.Has(record.Remediated) || !candidate && r.Scenario.Rule != "",
		record.Upgraded:   r.Picks.Has(record.Upgraded),
	}
	if len(asked) > 0 {
		clear(chosen)
	}
	for _, name := range asked {
		if !slices.Contains(record.Arms(), record.Arm(name)) {
			return nil, noneOf("arm", name, record.Arms())
		}
		chosen[record.Arm(name)] = true
	}
	subject := r.Subject()
	switch {
	case chosen[record.Candidate] && !candidate:
		return nil, fmt.Errorf("%s has no candidate: name one with --use %s=VERSION", r.ID, subject)
	case chosen[record.Fixed] && !hasFix:
		return nil, fmt.Errorf("%s knows no fixed version: name one with --use fixed:%s=VERSION", r.ID, subject)
	case candidate && !chosen[record.Candidate] && (!chosen[record.Upgraded] || !onlyMainIsCandidate(r)):
		return nil, fmt.Errorf("--use %s= names a candidate, which no arm of --arms runs: say --use %s:%s=…", subject, asked[0], subject)
	}
	return slices.DeleteFunc(record.Arms(), func(arm record.Arm) bool { return !chosen[arm] }), nil
}

// onlyMainIsCandidate reports whether an upgrade, which replaces only the main subject, would run every candidate.
func onlyMainIsCandidate(r Request) bool {
	others := maps.Clone(r.Picks)
	delete(others, Role{record.Candidate, r.Subject()})
	return !others.Has(record.Candidate)
}

func hasFixedVersion(s harness.Scenario) bool {
	return s.Fixed != "" || slices.ContainsFunc(s.Companions, func(c harness.Companion) bool { return c.Fixed != "" })
}

// parseSet returns the values by scenario. Each must suit every scenario that has the parameter.
func parseSet(flags []string, scenarios []harness.Scenario) (map[string]map[string]string, error) {
	set := map[string]map[string]string{}
	for _, flag := range flags {
		name, value, ok := strings.Cut(flag, "=")
		if !ok {
			return nil, fmt.Errorf("--set %s: the form is PARAMETER=VALUE", flag)
		}
		known := map[string]bool{}
		for _, s := range scenarios {
			for _, p := range s.Parameters {
				own, _, _ := p.Describe()
				known[own] = true
				if own != name {
					continue
				}
				if err := p.Validate(value); err != nil {
					return nil, fmt.Errorf("--set %s: %w", name, err)
				}
				if set[s.Name] == nil {
					set[s.Name] = map[string]string{}
				}
				set[s.Name][name] = value
			}
		}
		if !known[name] {
			return nil, noneOf("parameter", name, slices.Sorted(maps.Keys(known)))
		}
	}
	return set, nil
}
