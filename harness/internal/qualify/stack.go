package qualify

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/plan"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/document"
	"github.com/wedge-k8s/wedge/harness/internal/stack"
	"github.com/wedge-k8s/wedge/reports/record"
)

// FromFile plans the qualification of a stack file: those of the flags' scenarios whose subjects it has.
func FromFile(flags plan.Flags, names []string, path string) (*Plan, error) {
	file, err := stack.Load(path)
	if err != nil {
		return nil, err
	}
	scenarios, err := flags.Scenarios(names)
	if err != nil {
		return nil, err
	}
	if err := checkSubjects(file, slices.Concat(scenarios, flags.BuiltIn)); err != nil {
		return nil, err
	}
	if err := checkFlags(flags, scenarios, file.Stack); err != nil {
		return nil, err
	}
	p := &Plan{stack: file.Stack, builtIn: flags.BuiltIn, named: len(names) > 0}
	var concerned []harness.Scenario
	for _, s := range scenarios {
		if lacking := p.lacks(s); lacking == "" {
			concerned = append(concerned, s)
		} else if p.named {
			return nil, fmt.Errorf("%s has nothing to qualify: %s has no %s", s.Name, path, lacking)
		}
	}
	if len(concerned) == 0 {
		return nil, fmt.Errorf("no scenario can run with only the subjects of %s (see `wedge list --all`)", path)
	}
	flags.Candidates = func(s harness.Scenario) plan.Picks { return picksOf(file.Stack, s) }
	p.Requests, err = requests(flags, concerned)
	for i := range p.Requests {
		p.Requests[i].Stacks = map[record.Arm]record.Stack{record.Candidate: file.Stack}
	}
	return p, err
}

// checkFlags refuses a flag that would make the candidate something other than the stack.
func checkFlags(flags plan.Flags, scenarios []harness.Scenario, stack record.Stack) error {
	uses, err := plan.ParseUses(flags.Use, scenarios)
	if err != nil {
		return err
	}
	for _, use := range uses {
		if use.Arm == record.Candidate {
			return fmt.Errorf("--use %s=%s: with --stack the file names the candidates, so put it there", use.Name, use.Ref)
		}
	}
	if flags.Kubernetes != "" && stack.Kubernetes.Version != "" {
		return errors.New("--kubernetes: the stack has its own, and each control keeps the one on which it gets stuck")
	}
	return nil
}

// checkSubjects finds what is wrong with a stack's subjects, given what the scenarios know of them.
func checkSubjects(file *stack.File, scenarios []harness.Scenario) error {
	var faults document.Faults
	for _, s := range scenarios {
		for _, subject := range plan.Programs(s) {
			name := plan.NameIn(file.Stack, subject)
			if name == "" {
				continue
			}
			line := file.Line("subjects", name)
			if versionOf(file.Stack, subject) == "" {
				faults.Add(line, "%s lacks the key \"version\"", name)
			}
			for distribution := range subject.Program.Distributions {
				if _, twice := file.Subjects[distribution]; twice && distribution != name {
					faults.Add(line, "%s and %s are the same subject: give one of them", name, distribution)
				}
			}
			if _, err := plan.Configure(subject, file.Stack); err != nil {
				key, _, _ := strings.Cut(err.Error(), ":")
				faults.Add(file.Line("subjects", name, key), "%s: %v", name, err)
			}
		}
	}
	return file.Err(&faults)
}

// versionOf returns a subject's version in a stack, or "". A part of Kubernetes has that of Kubernetes unless it is given one.
func versionOf(stack record.Stack, subject clusters.Subject) string {
	own := stack.Subjects[plan.NameIn(stack, subject)].Version
	if subject.Skew > 0 {
		return cmp.Or(own, stack.Kubernetes.Version)
	}
	return own
}

func picksOf(stack record.Stack, s harness.Scenario) plan.Picks {
	picks := plan.Picks{}
	for _, subject := range plan.Subjects(s) {
		ref := plan.Ref{Text: versionOf(stack, subject)}
		if name := plan.NameIn(stack, subject); name != subject.Program.Name {
			ref.Distribution = name
		}
		picks[plan.Role{Arm: record.Candidate, Subject: subject.Program.Name}] = ref
	}
	maps.DeleteFunc(picks, func(_ plan.Role, ref plan.Ref) bool { return ref.Text == "" })
	return picks
}

// lacks names a subject without which a scenario says nothing of the stack, or is empty.
func (p *Plan) lacks(s harness.Scenario) string {
	if !hasCandidate(s, picksOf(p.stack, s)) {
		return s.Subject.Program.Name
	}
	// A file is the whole stack, while flags name only what is to be tested.
	if p.stack.File == nil {
		return ""
	}
	for _, subject := range plan.Subjects(s) {
		if subject.Skew == 0 && versionOf(p.stack, subject) == "" {
			return subject.Program.Name
		}
	}
	return ""
}

// stackOfFlags returns the stack that the candidates of --use describe.
func stackOfFlags(uses plan.Uses) record.Stack {
	stack := record.Stack{Subjects: map[string]record.Component{}}
	for _, use := range uses {
		switch {
		case use.Arm != record.Candidate:
		case use.Name == "kubernetes":
			stack.Kubernetes.Version = use.Ref
		default:
			stack.Subjects[use.Name] = record.Component{Version: use.Ref}
		}
	}
	return stack
}
