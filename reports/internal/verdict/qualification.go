package verdict

import (
	"cmp"
	"slices"

	"golang.org/x/mod/semver"

	"github.com/wedge-k8s/wedge/reports/internal/redact"
	"github.com/wedge-k8s/wedge/reports/record"
)

// Qualification is what a run shows of a stack.
type Qualification struct {
	Stack Stack `json:"stack"`
	// Differences say where the candidates were not the stack.
	Differences []string   `json:"differences,omitempty"`
	Exposures   []Exposure `json:"exposures"`
	// NotExposed lists the cases whose candidate is fixed.
	NotExposed []string          `json:"notExposed"`
	NotCovered []record.Omission `json:"notCovered"`
}

// Stack is a [record.Stack] without credentials, and so without its file's text.
type Stack struct {
	Kubernetes record.Component            `json:"kubernetes,omitzero"`
	Subjects   map[string]record.Component `json:"subjects,omitempty"`
	File       string                      `json:"file,omitempty"`
	SHA256     string                      `json:"sha256,omitempty"`
}

// Exposure is a case whose candidate got stuck.
type Exposure struct {
	Case string `json:"case"`
	// Runs names the candidate's subject.
	Runs   string `json:"runs"`
	Harm   string `json:"harm"`
	Victim string `json:"victim,omitempty"`
	record.Remedy
	// FixIsNoNewer says that the stack got stuck although it is at or past every one of the fixes.
	FixIsNoNewer bool `json:"fixIsNoNewer,omitempty"`
	// Accepted says that --expect accepts the exposure.
	Accepted bool `json:"accepted,omitempty"`
}

func qualification(recorded *record.Qualification, results []Result) *Qualification {
	if recorded == nil {
		return nil
	}
	q := &Qualification{
		Stack: stackOf(recorded.Stack), Differences: recorded.Differences,
		Exposures: []Exposure{}, NotExposed: []string{}, NotCovered: []record.Omission{},
	}
	for _, r := range results {
		switch candidate := r.Deciding(); candidate.Verdict {
		case NotFixed:
			remedy := recorded.Remedies[r.Scenario]
			q.Exposures = append(q.Exposures, Exposure{
				Case: r.Case, Runs: Name(candidate.Subject), Harm: r.Summary, Victim: r.Victim, Remedy: remedy,
				FixIsNoNewer: hasReached(candidate.Programs, remedy.Fixes), Accepted: r.Expected == NotFixed,
			})
		case Fixed:
			q.NotExposed = append(q.NotExposed, r.Case)
		default:
			why := string(candidate.Verdict) + ": " + cmp.Or(candidate.Reason, candidate.Evidence())
			q.NotCovered = append(q.NotCovered, record.Omission{Scenario: r.Case, Why: why})
		}
	}
	q.NotCovered = append(q.NotCovered, recorded.NotCovered...)
	return q
}

func stackOf(recorded record.Stack) Stack {
	stack := Stack{Kubernetes: recorded.Kubernetes, Subjects: map[string]record.Component{}}
	for name, component := range recorded.Subjects {
		component.Settings = redact.Settings(component.Settings)
		stack.Subjects[name] = component
	}
	if recorded.File != nil {
		stack.File = recorded.File.Name
		stack.SHA256 = recorded.File.SHA256
	}
	return stack
}

// hasReached says whether there are fixes, and an arm runs the version of each or a later one.
func hasReached(p Programs, fixes []record.Fix) bool {
	canonical := func(version string) string { return cmp.Or(semver.Canonical(version), semver.Canonical("v"+version)) }
	for _, fix := range fixes {
		reached := func(b record.Binary) bool {
			return b.Name == fix.Subject && canonical(fix.Version) != "" && semver.Compare(canonical(b.Version), canonical(fix.Version)) >= 0
		}
		if !slices.ContainsFunc(p.Subjects(), reached) {
			return false
		}
	}
	return len(fixes) > 0
}
