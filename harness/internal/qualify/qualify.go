// Package qualify plans a run that tells whether given versions are exposed.
package qualify

import (
	"errors"
	"fmt"
	"slices"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/plan"
	"github.com/wedge-k8s/wedge/reports"
	"github.com/wedge-k8s/wedge/reports/record"
)

// minTrials is the fewest with which a control that always sticks differs significantly from a candidate.
const minTrials = 4

// Plan is a qualification whose versions are not yet resolved.
type Plan struct {
	// Requests has one for each scenario whose bug may be in a candidate.
	Requests []plan.Request

	stack   record.Stack
	builtIn []harness.Scenario
	// named says that the user chose the scenarios.
	named bool
}

// FromFlags plans the qualification of the candidates of --use. A scenario that was named must have one.
func FromFlags(flags plan.Flags, names []string) (*Plan, error) {
	scenarios, err := flags.Scenarios(names)
	if err != nil {
		return nil, err
	}
	uses, err := plan.ParseUses(flags.Use, scenarios)
	if err != nil {
		return nil, err
	}
	var concerned []harness.Scenario
	for _, s := range scenarios {
		if hasCandidate(s, uses.For(s)) {
			concerned = append(concerned, s)
		} else if len(names) > 0 {
			return nil, fmt.Errorf("%s has nothing to qualify: add --use %s=VERSION", s.Name, s.Subject.Program.Name)
		}
	}
	if len(concerned) == 0 {
		return nil, errors.New("name what to qualify, as in --use kueue=v0.17.8 (see `wedge list`) or --stack FILE")
	}
	p := &Plan{stack: stackOfFlags(uses), builtIn: flags.BuiltIn, named: len(names) > 0}
	p.Requests, err = requests(flags, concerned)
	return p, err
}

func requests(flags plan.Flags, concerned []harness.Scenario) ([]plan.Request, error) {
	hasBoth := slices.Contains(flags.Arms, string(record.Candidate)) && slices.Contains(flags.Arms, string(record.Unfixed))
	if len(flags.Arms) > 0 && !hasBoth {
		return nil, errors.New("--arms must hold unfixed and candidate")
	}
	return flags.Requests(concerned)
}

// hasCandidate reports whether a subject that may have the bug was picked. A
// companion with no fixed version is only part of the setting, and is not to blame.
func hasCandidate(s harness.Scenario, picks plan.Picks) bool {
	picked := func(subject clusters.Subject) bool {
		_, ok := picks[plan.Role{Arm: record.Candidate, Subject: subject.Program.Name}]
		return ok
	}
	return picked(s.Subject) || slices.ContainsFunc(s.Companions, func(c harness.Companion) bool {
		return c.Fixed != "" && picked(c.Subject)
	})
}

// Size gives a run as many trials as it takes to bound a stuck rate below maxRate.
func Size(run *record.Run, maxRate float64) {
	run.MaxRate = maxRate
	run.Enough = max(reports.TrialsToBound(maxRate), minTrials)
	// Missed and failed trials bound nothing, so the plan has room for the tenth that a verdict allows.
	run.Trials = run.Enough + run.Enough/9
}
