package qualify

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/plan"
	"github.com/wedge-k8s/wedge/reports/record"
)

// Record describes the qualification as the journal stores it. The cases are those of the plan's requests.
func (p *Plan) Record(cases []*plan.Case) *record.Qualification {
	q := &record.Qualification{Stack: p.stack, Differences: p.differences(cases), Remedies: map[string]record.Remedy{}}
	for _, r := range p.Requests {
		q.Remedies[r.Scenario.Name] = remedyOf(r.Scenario)
	}
	for _, s := range p.builtIn {
		if _, runs := q.Remedies[s.Name]; !runs {
			q.NotCovered = append(q.NotCovered, record.Omission{Scenario: s.Name, Why: p.whyLeftOut(s)})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.stack.Subjects)) {
		has := func(s harness.Scenario) bool {
			return slices.ContainsFunc(plan.Subjects(s), func(subject clusters.Subject) bool { return plan.NameIn(p.stack, subject) == name })
		}
		switch {
		case slices.ContainsFunc(p.Requests, func(r plan.Request) bool { return has(r.Scenario) }):
		case slices.ContainsFunc(p.builtIn, has):
			q.NotCovered = append(q.NotCovered, record.Omission{Subject: name, Why: "no scenario of this run tests it"})
		default:
			q.NotCovered = append(q.NotCovered, record.Omission{Subject: name, Why: "no scenario tests it"})
		}
	}
	return q
}

func (p *Plan) whyLeftOut(s harness.Scenario) string {
	switch lacking := p.lacks(s); {
	case lacking != "":
		return "the stack names no " + lacking
	case p.named:
		return "the command named other scenarios"
	}
	return "only the core runs without --all"
}

func remedyOf(s harness.Scenario) record.Remedy {
	remedy := record.Remedy{Rule: s.Rule}
	if s.Mitigation != nil {
		remedy.Mitigation = s.Mitigation.Description
	}
	add := func(subject clusters.Subject, unfixed, fixed string) {
		if fixed != "" && fixed != clusters.StandIn {
			remedy.Fixes = append(remedy.Fixes, record.Fix{Subject: subject.Program.Name, Version: fixed, First: isNextPatch(unfixed, fixed)})
		}
	}
	add(s.Subject, s.Unfixed, s.Fixed)
	for _, companion := range s.Companions {
		add(companion.Subject, companion.Version, companion.Fixed)
	}
	return remedy
}

// isNextPatch reports whether no release lies between two versions.
func isNextPatch(older, newer string) bool {
	a, errOlder := version.ParseSemantic(older)
	b, errNewer := version.ParseSemantic(newer)
	return errOlder == nil && errNewer == nil && a.PreRelease() == "" && a.WithPatch(a.Patch()+1).EqualTo(b)
}

// differences says where the candidates are not the stack, with a sentence for all scenarios that differ alike.
func (p *Plan) differences(cases []*plan.Case) []string {
	scenarios := map[string][]string{}
	for _, c := range cases {
		for _, arm := range c.Arms {
			if arm.Name != record.Candidate || arm.NotApplicable != "" {
				continue
			}
			found := slices.Concat(p.planeDifferences(arm), p.subjectDifferences(c.Scenario, arm))
			if len(c.Record.SubjectArgs) > 0 && p.stack.File != nil {
				found = append(found, "--subject-arg adds to the stack's arguments")
			}
			for _, how := range found {
				scenarios[how] = append(scenarios[how], c.Record.ID)
			}
		}
	}
	var all []string
	for _, how := range slices.Sorted(maps.Keys(scenarios)) {
		all = append(all, fmt.Sprintf("In %s, %s.", strings.Join(scenarios[how], ", "), how))
	}
	return all
}

func (p *Plan) planeDifferences(arm *plan.Arm) (all []string) {
	runs := arm.Cluster.Kubernetes
	asked := p.stack.Kubernetes.Version
	release, err := version.ParseGeneric(asked)
	switch {
	case asked == "":
	case err != nil:
		all = append(all, fmt.Sprintf("the candidate runs on an API server of Kubernetes %s", runs))
	case release.String() != runs && p.stack.File == nil:
		all = append(all, fmt.Sprintf("the candidate runs on Kubernetes %s and not on %s: --use kubernetes= picks only the parts that are under test, and --stack picks the API server too", runs, asked))
	case strings.TrimPrefix(asked, "v") != runs:
		all = append(all, fmt.Sprintf("upstream's Kubernetes %s runs in place of %s", runs, asked))
	}
	for _, name := range slices.Sorted(maps.Keys(arm.Cluster.FeatureGates)) {
		if _, isStacks := p.stack.Kubernetes.FeatureGates[name]; !isStacks {
			all = append(all, fmt.Sprintf("the scenario sets the API server's feature gate %s=%t", name, arm.Cluster.FeatureGates[name]))
		}
	}
	const draGate = "DynamicResourceAllocation"
	plane, err := version.ParseGeneric(runs)
	if arm.Cluster.DRA && err == nil && plane.Minor() < 34 && !p.stack.Kubernetes.FeatureGates[draGate] {
		all = append(all, fmt.Sprintf("the scenario turns on %s, which Kubernetes %s has off by default", draGate, runs))
	}
	return all
}

func (p *Plan) subjectDifferences(s harness.Scenario, arm *plan.Arm) (all []string) {
	pins := append(slices.Clone(arm.Companions), arm.Subject)
	for _, subject := range plan.Subjects(s) {
		for _, pin := range pins {
			if pin.Program.Name != subject.Program.Name {
				continue
			}
			runs := pin.Program.Name + " " + pin.Version
			switch name := plan.NameIn(p.stack, subject); {
			case versionOf(p.stack, subject) == "":
				all = append(all, runs+" runs, which the stack does not name")
			case name != "" && name != subject.Program.Name:
				all = append(all, fmt.Sprintf("%s runs in place of %s %s, which is built on it", runs, name, p.stack.Subjects[name].Version))
			}
		}
	}
	return all
}
