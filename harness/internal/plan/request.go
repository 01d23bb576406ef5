// Package plan turns what a user asks for into cases that can be run. Every
// wrong call is found here, before a cluster starts.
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
	"github.com/wedge-k8s/wedge/harness/schedule"
	"github.com/wedge-k8s/wedge/reports/record"
)

// Request asks for one case. Its versions are not yet resolved.
type Request struct {
	ID       string
	Scenario harness.Scenario
	Timing   record.Timing
	Cluster  string
	Arms     []record.Arm
	// Refs holds the subjects that the user picked, by arm.
	Refs map[record.Arm]Ref
	// Kubernetes is the control plane's version, if the user picked one.
	Kubernetes  string
	Schedule    *schedule.Schedule
	Set         map[string]string
	Varied      string
	SubjectArgs []string
	Settle      time.Duration
}

// Flags are the command line's choices that shape cases.
type Flags struct {
	Arms        []string
	Timing      string
	Cluster     string
	Use         []string
	Kubernetes  string
	Set         []string
	SubjectArgs []string
	Schedule    string
	Settle      time.Duration
}

// Select returns the named scenarios, or all if none is named.
func Select(all []harness.Scenario, names []string) ([]harness.Scenario, error) {
	if len(names) == 0 {
		return all, nil
	}
	var known []string
	for _, s := range all {
		known = append(known, s.Name)
	}
	var selected []harness.Scenario
	for i, name := range names {
		at := slices.Index(known, name)
		if at < 0 {
			return nil, noneOf("scenario", name, known)
		}
		if !slices.Contains(names[:i], name) {
			selected = append(selected, all[at])
		}
	}
	return selected, nil
}

func noneOf[T ~string](what, given string, known []T) error {
	words := make([]string, len(known))
	for i, word := range known {
		words[i] = string(word)
	}
	return fmt.Errorf("unknown %s %q: there are %s", what, given, cmp.Or(strings.Join(words, ", "), "none"))
}

// Requests returns a request for each scenario.
func (f Flags) Requests(scenarios []harness.Scenario) ([]Request, error) {
	timing, timings := record.Timing(f.Timing), record.Timings()
	switch {
	case !slices.Contains(timings, timing):
		return nil, noneOf("--timing", f.Timing, timings)
	case f.Schedule != "" && timing != record.Forced:
		return nil, fmt.Errorf("--schedule needs forced timing: under %s nothing is held", timing)
	case f.Settle < 0:
		return nil, errors.New("--settle cannot be negative")
	}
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
			ID: s.Name, Scenario: s, Timing: timing, Cluster: f.Cluster, Refs: uses.For(s), Kubernetes: f.Kubernetes,
			Set: set[s.Name], SubjectArgs: f.SubjectArgs, Settle: cmp.Or(f.Settle, s.Oracle.Settle),
		}
		if r.Arms, err = chooseArms(f.Arms, r); err != nil {
			return nil, err
		}
		if timing == record.Forced {
			if r.Schedule, err = LoadSchedule(s, cmp.Or(f.Schedule, s.Schedule)); err != nil {
				return nil, err
			}
		}
		requests = append(requests, r)
	}
	return requests, nil
}

func chooseArms(asked []string, r Request) ([]record.Arm, error) {
	_, candidate := r.Refs[record.Candidate]
	_, fixedNamed := r.Refs[record.Fixed]
	_, upgradedNamed := r.Refs[record.Upgraded]
	_, remediatedNamed := r.Refs[record.Remediated]
	hasFix := fixedNamed || r.Scenario.Fixed != "" || r.Scenario.Mitigation != nil
	chosen := map[record.Arm]bool{
		record.Unfixed:    true,
		record.Fixed:      fixedNamed || !candidate && hasFix,
		record.Candidate:  candidate,
		record.Remediated: remediatedNamed || !candidate && r.Scenario.Rule != "",
		record.Upgraded:   upgradedNamed,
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
	subject := r.Scenario.Subject.Program.Name
	switch {
	case chosen[record.Candidate] && !candidate:
		return nil, fmt.Errorf("%s has no candidate: name one with --use %s=VERSION", r.ID, subject)
	case chosen[record.Fixed] && !hasFix:
		return nil, fmt.Errorf("%s knows no fixed version: name one with --use fixed:%s=VERSION", r.ID, subject)
	case candidate && !chosen[record.Candidate] && !chosen[record.Upgraded]:
		return nil, fmt.Errorf("--use %s= names a candidate, which no arm of --arms runs: say --use %s:%s=…", subject, asked[0], subject)
	}
	return slices.DeleteFunc(record.Arms(), func(arm record.Arm) bool { return !chosen[arm] }), nil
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
				if known[own] = true; own != name {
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
