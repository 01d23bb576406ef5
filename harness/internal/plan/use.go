package plan

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/lane"
	"github.com/wedge-k8s/wedge/reports/record"
)

// allOfKubernetes stands in --use for every subject that is a part of Kubernetes.
const allOfKubernetes = "kubernetes"

// Ref picks a build of a subject.
type Ref struct {
	Text string
	// Distribution, if set, names the product of which Text is a release. See [clusters.Program.Distributions].
	Distribution string
	// Recorded, if it has a digest, is the one binary that may run, and Text is not used.
	Recorded record.Binary
}

// Role is a subject in an arm.
type Role struct {
	Arm     record.Arm
	Subject string
}

// Picks are the builds that were picked in place of the scenario's own.
type Picks map[Role]Ref

// Has reports whether any subject of an arm was picked.
func (p Picks) Has(arm record.Arm) bool {
	for role := range p {
		if role.Arm == arm {
			return true
		}
	}
	return false
}

// Use is one --use flag.
type Use struct {
	Arm record.Arm
	// Name is a subject's, a distribution's, or "kubernetes".
	Name string
	Ref  string
}

// Uses are all --use flags.
type Uses []Use

// ParseUses reads --use flags, each of which must concern one of the scenarios.
func ParseUses(flags []string, scenarios []harness.Scenario) (Uses, error) {
	var uses Uses
	for _, flag := range flags {
		use, err := parseUse(flag)
		if err == nil {
			err = uses.checkNext(use, scenarios)
		}
		if err != nil {
			return nil, fmt.Errorf("--use %s: %w", flag, err)
		}
		uses = append(uses, use)
	}
	return uses, nil
}

func parseUse(flag string) (Use, error) {
	left, ref, _ := strings.Cut(flag, "=")
	use := Use{Arm: record.Candidate, Name: left, Ref: ref}
	if arm, name, ok := strings.Cut(left, ":"); ok {
		use = Use{Arm: record.Arm(arm), Name: name, Ref: ref}
	}
	switch {
	case use.Name == "" || ref == "":
		return use, errors.New("the form is [ARM:]SUBJECT=REF, as in kueue=v0.17.8")
	case !slices.Contains(record.Arms(), use.Arm):
		return use, noneOf("arm", string(use.Arm), record.Arms())
	}
	return use, nil
}

// checkNext refuses a further flag that concerns no scenario, or a role that has been picked.
func (uses Uses) checkNext(next Use, scenarios []harness.Scenario) error {
	subjects := map[string]bool{}
	concerned := false
	for _, s := range scenarios {
		for _, subject := range Subjects(s) {
			subjects[subject.Program.Name] = true
		}
		for role := range (Uses{next}).For(s) {
			concerned = true
			if _, taken := uses.For(s)[role]; taken {
				return fmt.Errorf("the %s arm of %s has been given a subject already", next.Arm, s.Name)
			}
		}
	}
	if !concerned {
		return fmt.Errorf("the scenarios to run have no subject %q, only %s", next.Name, strings.Join(slices.Sorted(maps.Keys(subjects)), ", "))
	}
	return nil
}

// For returns what was picked for a scenario.
func (uses Uses) For(s harness.Scenario) Picks {
	picks := Picks{}
	for _, use := range uses {
		for _, subject := range Subjects(s) {
			role := Role{use.Arm, subject.Program.Name}
			switch {
			case use.Name == role.Subject || use.Name == allOfKubernetes && subject.Skew > 0:
				picks[role] = Ref{Text: use.Ref}
			case subject.Program.Distributions[use.Name] != "":
				picks[role] = Ref{Text: use.Ref, Distribution: use.Name}
			}
		}
	}
	return picks
}

// versioned is a subject with the versions that its scenario gives it. Fixed may be empty.
type versioned struct {
	clusters.Subject
	unfixed, fixed string
}

// versionedSubjects returns the scenario's subject, and then its companions.
func (r Request) versionedSubjects() []versioned {
	subjects := []versioned{{r.Scenario.Subject, r.Scenario.Unfixed, r.Scenario.Fixed}}
	for _, companion := range r.Scenario.Companions {
		subjects = append(subjects, versioned{companion.Subject, companion.Version, companion.Fixed})
	}
	return subjects
}

// refOf returns the build of a subject that an arm starts with.
func (r Request) refOf(arm record.Arm, subject versioned) Ref {
	if ref, ok := r.Picks[Role{arm, subject.Program.Name}]; ok {
		return ref
	}
	switch {
	case arm == record.Fixed && subject.fixed != "":
		return Ref{Text: subject.fixed}
	case arm == record.Unfixed:
		return Ref{Text: subject.unfixed}
	}
	// An arm differs from the control only in what is its own, such as a mitigation.
	return r.refOf(record.Unfixed, subject)
}

// upgradeRef returns what the upgraded arm switches its main subject to, or else why it cannot.
func (r Request) upgradeRef() (Ref, error) {
	if err := lane.HostingOf(r.Scenario.Subject).CheckUpgrade(); err != nil {
		return Ref{}, err
	}
	for _, arm := range []record.Arm{upgradeTarget, record.Candidate, record.Fixed} {
		if ref, ok := r.Picks[Role{arm, r.Subject()}]; ok {
			return ref, nil
		}
	}
	if r.Scenario.Fixed == "" || r.Scenario.Mitigation != nil {
		return Ref{}, fmt.Errorf("no release of %s has a fix to upgrade to", r.Subject())
	}
	return Ref{Text: r.Scenario.Fixed}, nil
}

// upgradeTarget is no arm. As a role, it holds what a recorded upgraded arm switched to.
const upgradeTarget record.Arm = "upgrade target"
