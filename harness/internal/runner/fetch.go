package runner

import (
	"context"
	"slices"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/binaries"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/lane"
	"github.com/wedge-k8s/wedge/harness/internal/plan"
	"github.com/wedge-k8s/wedge/reports/record"
)

// Arm is an arm whose binaries are at hand.
type Arm struct {
	*plan.Arm
	of             *plan.Case
	subject        clusters.Binary
	upgrade        *clusters.Binary
	plane, support []clusters.Binary
}

// Fetch gets the binaries of a case's arms.
func Fetch(ctx context.Context, store *binaries.Store, c *plan.Case) ([]*Arm, error) {
	var err error
	fetch := func(pins ...binaries.Pin) []clusters.Binary {
		fetched := make([]clusters.Binary, len(pins))
		for i := 0; i < len(pins) && err == nil; i++ {
			fetched[i], err = store.Fetch(ctx, pins[i])
		}
		return fetched
	}
	var arms []*Arm
	for _, planned := range c.Arms {
		arm := &Arm{Arm: planned, of: c, plane: fetch(planned.Plane...), support: fetch(planned.Support...), subject: fetch(planned.Subject)[0]}
		if planned.Upgrade != nil {
			arm.upgrade = &fetch(*planned.Upgrade)[0]
		}
		arms = append(arms, arm)
	}
	return arms, err
}

// Binaries lists all that the arm runs.
func (a *Arm) Binaries() []clusters.Binary {
	all := slices.Concat([]clusters.Binary{a.subject}, a.plane, a.support)
	if a.upgrade != nil {
		all = append(all, *a.upgrade)
	}
	return all
}

// Setup describes the arm as the journal stores it.
func (a *Arm) Setup() record.Setup {
	setup := record.Setup{
		Case: a.of.Record.ID, Arm: a.Name, Subject: provenance(a.subject),
		Kubernetes: a.Cluster.Kubernetes, NotApplicable: a.NotApplicable,
	}
	for _, binary := range slices.Concat(a.plane, a.support) {
		setup.Others = append(setup.Others, provenance(binary))
	}
	if a.upgrade != nil {
		setup.Upgrade = new(provenance(*a.upgrade))
	}
	if a.Mitigation != nil {
		setup.Mitigation = a.Mitigation.Description
	}
	return setup
}

func provenance(b clusters.Binary) record.Binary {
	return record.Binary{Name: b.Name, Version: b.Version, Source: b.Source, SHA256: b.SHA256, StandIn: b.StandIn}
}

// NewLane returns a lane that can run this arm.
func (a *Arm) NewLane(remediator harness.Remediator, dir string) *lane.Lane {
	return lane.New(lane.Config{
		Scenario: a.of.Scenario, Support: a.support, Remediator: remediator, Dir: dir, InstallsChart: a.of.Record.Cluster == "kind",
		NewCluster: func(ctx context.Context, dir string) (clusters.Cluster, error) {
			return a.of.Platform.Start(ctx, a.of.Scenario, a.Cluster, a.plane, dir)
		},
	})
}

// sharesLane reports whether two arms can take turns on one lane.
func (a *Arm) sharesLane(b *Arm) bool {
	if a.Cluster.Kubernetes != b.Cluster.Kubernetes {
		return false
	}
	return a.of.Scenario.Subject.PerNode ||
		a.subject == b.subject && slices.Equal(a.args(), b.args()) && a.upgrade == nil && b.upgrade == nil
}

func (a *Arm) args() []string {
	if a.Mitigation == nil {
		return a.of.Record.SubjectArgs
	}
	return slices.Concat(a.Mitigation.SubjectArgs, a.of.Record.SubjectArgs)
}
