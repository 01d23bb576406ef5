package plan

import (
	"fmt"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/schedule"
	"github.com/wedge-k8s/wedge/reports/record"
)

// Recorded asks again for a case that was recorded, with the versions of its set-ups.
// The record may be a stranger's, so it is checked like a command line.
func Recorded(all []harness.Scenario, c record.Case, setups []record.Setup) (Request, error) {
	scenarios, err := Select(all, []string{c.Scenario})
	if err != nil {
		return Request{}, err
	}
	r := Request{
		ID: c.ID, Scenario: scenarios[0], Timing: c.Timing, Cluster: c.Cluster, Arms: c.Arms, Refs: map[record.Arm]Ref{},
		Set: c.Set, Varied: c.Varied, SubjectArgs: c.SubjectArgs, Settle: c.Settle,
	}
	for name, value := range c.Set {
		if _, err := parseSet([]string{name + "=" + value}, scenarios); err != nil {
			return r, err
		}
	}
	if c.Schedule != nil {
		if r.Schedule, err = schedule.Parse([]byte(c.Schedule.YAML)); err != nil {
			return r, fmt.Errorf("the recorded schedule: %w", err)
		}
	}
	planes := map[string]bool{}
	for _, setup := range setups {
		if setup.Case != c.ID || setup.Subject.Version == "" {
			continue
		}
		r.Refs[setup.Arm], r.Kubernetes, planes[setup.Kubernetes] = Ref{Text: setup.Subject.Version}, setup.Kubernetes, true
		if setup.Upgrade != nil {
			r.Refs[record.Candidate] = Ref{Text: setup.Upgrade.Version}
		}
	}
	if len(planes) > 1 {
		r.Kubernetes = ""
	}
	return r, nil
}
