package plan

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/reports/bundle"
	"github.com/wedge-k8s/wedge/reports/record"
)

// maxBundleSettle keeps a stranger's bundle from asking for hours of settling.
const maxBundleSettle = 5 * time.Minute

// Replay asks for a bundle's own arm, or with a candidate in the flags, for a control and that candidate.
func (f Flags) Replay(packed *bundle.Bundle, trusted bool) (Request, error) {
	c := packed.Case
	// The trial's own draws are what made it go as it did.
	c.Set = packed.Trial.Parameters
	c.Varied = ""
	r, err := recordedRequest(f.BuiltIn, c, trusted)
	if err != nil {
		return r, err
	}
	uses, err := ParseUses(f.Use, []harness.Scenario{r.Scenario})
	if err != nil {
		return r, err
	}
	picked := uses.For(r.Scenario)
	own := packed.Trial.Arm
	for _, need := range packed.Needs {
		if !f.meets(need, own, picked) {
			return r, errors.New(need.String())
		}
	}

	compares := picked.Has(record.Candidate) && own != record.Upgraded
	canBeControl := own != record.Fixed && packed.Trial.Outcome != record.Clean
	for role, binary := range recordedBinaries(packed.Setup) {
		if compares && canBeControl {
			role.Arm = record.Unfixed
		}
		r.Picks[role] = Ref{Text: binary.Version}
	}
	r.Kubernetes = cmp.Or(f.Kubernetes, packed.Setup.Kubernetes)
	if compares {
		r.Arms = []record.Arm{record.Unfixed, record.Candidate}
		r.Kubernetes = f.Kubernetes
	}
	if _, ok := picked[Role{record.Candidate, r.Subject()}]; ok {
		delete(r.Picks, Role{upgradeTarget, r.Subject()})
	}
	maps.Copy(r.Picks, picked)
	if slices.Contains(r.Arms, record.Candidate) && !r.Picks.Has(record.Candidate) {
		return r, fmt.Errorf("name the candidate with --use %s=REF", r.Subject())
	}

	r.Stacks = map[record.Arm]record.Stack{}
	for _, arm := range r.Arms {
		if arm != record.Unfixed || canBeControl {
			r.Stacks[arm] = stackOfGates(packed.Setup.Settings)
		}
	}

	// A stranger may ask for more patience than the scenario's, but not for less.
	r.Settle = cmp.Or(f.Settle, min(max(r.Settle, r.Scenario.Oracle.Settle), maxBundleSettle))
	r.Cluster = f.Cluster
	r.SubjectArgs = f.SubjectArgs
	return r, nil
}

// meets reports whether the flags name a build that the bundle of an arm may not choose.
func (f Flags) meets(need bundle.Need, arm record.Arm, picked Picks) bool {
	names := func(arm record.Arm) bool {
		_, ok := picked[Role{arm, need.Name}]
		return ok
	}
	switch {
	case need.Of == allOfKubernetes:
		return f.Kubernetes != ""
	case need.Of == "upgrade":
		return names(record.Candidate)
	case arm == record.Upgraded:
		return names(arm) || names(record.Unfixed)
	}
	return names(arm) || names(record.Candidate) || arm == record.Remediated && names(record.Unfixed)
}
