package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/reports/record"
)

const (
	// allOfKubernetes stands for every subject that is a part of Kubernetes.
	allOfKubernetes = "kubernetes"
	// karpenterAWS names Karpenter by the release of AWS's provider.
	karpenterAWS = "karpenter-aws"
)

// Ref picks a build of a subject.
type Ref struct {
	Text string
	// AWS says that Text is a release of AWS's Karpenter provider.
	AWS bool
}

// Use is one --use flag.
type Use struct {
	Arm     record.Arm
	Subject string
	Ref     Ref
}

// Uses are all --use flags.
type Uses []Use

// ParseUses reads --use flags, each of which must concern one of the scenarios.
func ParseUses(flags []string, scenarios []harness.Scenario) (Uses, error) {
	var uses Uses
	for _, flag := range flags {
		use, err := parseUse(flag)
		if err != nil {
			return nil, fmt.Errorf("--use %s: %w", flag, err)
		}
		var subjects []string
		for _, s := range scenarios {
			subjects = append(subjects, s.Subject.Program.Name)
			if _, twice := uses.For(s)[use.Arm]; twice && use.concerns(s) {
				return nil, fmt.Errorf("--use %s: the %s arm of %s has been given a subject already", flag, use.Arm, s.Name)
			}
		}
		if !slices.ContainsFunc(scenarios, use.concerns) {
			slices.Sort(subjects)
			return nil, fmt.Errorf("--use %s: the scenarios to run have no subject %q, only %s", flag, use.Subject, strings.Join(slices.Compact(subjects), ", "))
		}
		uses = append(uses, use)
	}
	return uses, nil
}

func parseUse(flag string) (Use, error) {
	left, ref, _ := strings.Cut(flag, "=")
	use := Use{Arm: record.Candidate, Subject: left, Ref: Ref{Text: ref}}
	if arm, subject, ok := strings.Cut(left, ":"); ok {
		use.Arm, use.Subject = record.Arm(arm), subject
	}
	switch {
	case use.Subject == "" || ref == "":
		return use, fmt.Errorf("the form is [ARM:]SUBJECT=REF, as in kueue=v0.17.8")
	case !slices.Contains(record.Arms(), use.Arm):
		return use, noneOf("arm", string(use.Arm), record.Arms())
	case use.Subject == karpenterAWS:
		use.Subject, use.Ref.AWS = "karpenter", true
	}
	return use, nil
}

func (u Use) concerns(s harness.Scenario) bool {
	return u.Subject == s.Subject.Program.Name || u.Subject == allOfKubernetes && s.Subject.Skew > 0
}

// For returns what was picked for a scenario, by arm.
func (uses Uses) For(s harness.Scenario) map[record.Arm]Ref {
	refs := map[record.Arm]Ref{}
	for _, use := range uses {
		if use.concerns(s) {
			refs[use.Arm] = use.Ref
		}
	}
	return refs
}

// refOf returns what an arm starts with.
func (r Request) refOf(arm record.Arm) Ref {
	if ref, ok := r.Refs[arm]; ok {
		return ref
	}
	switch {
	case arm == record.Fixed && r.Scenario.Fixed != "":
		return Ref{Text: r.Scenario.Fixed}
	case arm == record.Unfixed:
		return Ref{Text: r.Scenario.Unfixed}
	}
	// So a mitigation is all that tells its arm from the control.
	return r.refOf(record.Unfixed)
}

// upgradeRef returns what the upgraded arm switches to, or else why it cannot.
func (r Request) upgradeRef() (ref Ref, whyNot string) {
	if r.Scenario.Subject.PerNode {
		return ref, "wedge cannot swap a node's " + r.Scenario.Subject.Program.Name + " while the node runs"
	}
	for _, arm := range []record.Arm{record.Candidate, record.Fixed} {
		if ref, ok := r.Refs[arm]; ok {
			return ref, ""
		}
	}
	if r.Scenario.Fixed == "" || r.Scenario.Mitigation != nil {
		return ref, "no release has a fix to upgrade to"
	}
	return Ref{Text: r.Scenario.Fixed}, ""
}
