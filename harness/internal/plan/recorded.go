package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/clusters/binaries"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/scenariofile"
	"github.com/wedge-k8s/wedge/harness/schedule"
	"github.com/wedge-k8s/wedge/reports/record"
)

// Untrusted is the error for a recorded scenario file that the user has not said they trust.
type Untrusted struct {
	File string
	// Effects says what the file would fetch and run.
	Effects string
}

func (e *Untrusted) Error() string {
	return fmt.Sprintf("it carries the scenario file %s, which can name any program. It would fetch and run:\n\n%s\n\nAdd --trust to let it",
		e.File, strings.TrimRight(e.Effects, "\n"))
}

// recordedScenario returns the scenario of a recorded case, and whether it is a built-in one.
func recordedScenario(builtIn []harness.Scenario, c record.Case, trusted bool) (_ harness.Scenario, isBuiltIn bool, err error) {
	own, unknown := byName(builtIn, c.Scenario)
	if c.File == nil {
		return own, true, unknown
	}
	unchanged := own.File != nil && own.File.Text == c.File.Text
	if c.File.BuiltIn && unknown == nil && (unchanged || !trusted) {
		return own, true, nil
	}
	if digest(c.File.Text) != c.File.SHA256 {
		return harness.Scenario{}, false, fmt.Errorf("the recorded scenario file %s does not have its recorded digest", c.File.Name)
	}
	carried, err := scenariofile.Parse(c.File.Name, []byte(c.File.Text))
	if err == nil && !trusted {
		err = &Untrusted{File: c.File.Name, Effects: scenariofile.Effects(carried)}
	}
	return carried, false, err
}

// recordedRequest asks again for a case, with no versions picked. The record
// may be a stranger's, so it is checked like a command line.
func recordedRequest(builtIn []harness.Scenario, c record.Case, trusted bool) (r Request, err error) {
	r = Request{
		ID: c.ID, Timing: c.Timing, Cluster: c.Cluster, Arms: c.Arms, Picks: Picks{},
		Set: c.Set, Varied: c.Varied, SubjectArgs: c.SubjectArgs, Settle: c.Settle,
	}
	if r.Scenario, r.BuiltIn, err = recordedScenario(builtIn, c, trusted); err != nil {
		return r, err
	}
	for name, value := range c.Set {
		if _, err := parseSet([]string{name + "=" + value}, []harness.Scenario{r.Scenario}); err != nil {
			return r, err
		}
	}
	if c.Schedule != nil {
		if r.Schedule, err = schedule.Parse([]byte(c.Schedule.YAML)); err != nil {
			return r, fmt.Errorf("the recorded schedule: %w", err)
		}
	}
	return r, nil
}

// recordedBinaries returns the subjects that a set-up names, by role.
func recordedBinaries(setup record.Setup) map[Role]record.Binary {
	named := map[Role]record.Binary{}
	for _, binary := range append([]record.Binary{setup.Subject}, setup.Companions...) {
		named[Role{setup.Arm, binary.Name}] = binary
	}
	if setup.Upgrade != nil {
		named[Role{upgradeTarget, setup.Upgrade.Name}] = *setup.Upgrade
	}
	maps.DeleteFunc(named, func(_ Role, binary record.Binary) bool { return binary.Version == "" })
	return named
}

// Resumed asks again for a case of an unfinished run, with the very binaries of its set-ups.
func Resumed(builtIn []harness.Scenario, c record.Case, setups []record.Setup, trusted bool) (Request, error) {
	r, err := recordedRequest(builtIn, c, trusted)
	if err != nil {
		return r, err
	}
	planes := map[string]bool{}
	for _, setup := range setups {
		if setup.Case != c.ID || setup.CannotRun != "" {
			continue
		}
		// Its set-up is all that such an arm will ever have, and it may name no binary.
		if setup.NotApplicable != "" {
			r.Arms = slices.DeleteFunc(slices.Clone(r.Arms), func(arm record.Arm) bool { return arm == setup.Arm })
			continue
		}
		planes[setup.Kubernetes] = true
		for role, binary := range recordedBinaries(setup) {
			r.Picks[role] = Ref{Recorded: binary}
		}
	}
	// Where the arms' control planes differed, their subjects' versions chose them, and will again.
	if len(planes) == 1 {
		r.Kubernetes = slices.Collect(maps.Keys(planes))[0]
		if !binaries.IsPublished(r.Kubernetes) {
			return r, fmt.Errorf("%s: the recorded control plane %q is no version of Kubernetes", c.ID, r.Kubernetes)
		}
	}
	for _, arm := range r.Arms {
		// A file's own paths start at its folder, which the journal does not know.
		if !r.Picks.Has(arm) && (c.Chosen || arm == record.Candidate || !r.BuiltIn) {
			return r, fmt.Errorf("the run ended before it had the binaries of %s's %s arm: repeat its whole command with --resume", c.ID, arm)
		}
	}
	return r, nil
}
