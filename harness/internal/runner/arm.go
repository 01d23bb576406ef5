package runner

import (
	"context"
	"reflect"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/binaries"
	"github.com/wedge-k8s/wedge/harness/internal/lane"
	"github.com/wedge-k8s/wedge/harness/internal/plan"
	"github.com/wedge-k8s/wedge/reports/record"
)

// Arm is an arm whose binaries are at hand.
type Arm struct {
	*plan.Arm
	of                         *plan.Case
	subject                    clusters.Binary
	upgrade                    *clusters.Binary
	companions, plane, support []clusters.Binary
}

// Fetch gets the binaries of a case's arms. Of an arm that does not apply it only takes the names.
func Fetch(ctx context.Context, store *binaries.Store, c *plan.Case) (arms []*Arm, err error) {
	if err := fillCache(ctx, store, c.Pins()); err != nil {
		return nil, err
	}
	for _, planned := range c.Arms {
		fetch := func(pins ...binaries.Pin) []clusters.Binary {
			fetched := make([]clusters.Binary, len(pins))
			for i, pin := range pins {
				fetched[i] = clusters.Binary{Name: pin.Program.Name, Version: pin.Version}
				if err == nil && planned.NotApplicable == "" {
					fetched[i], err = store.Fetch(ctx, pin)
				}
			}
			return fetched
		}
		arm := &Arm{Arm: planned, of: c}
		arm.plane = fetch(planned.Plane...)
		arm.support = fetch(planned.Support...)
		arm.companions = fetch(planned.Companions...)
		arm.subject = fetch(planned.Subject)[0]
		if planned.Upgrade != nil {
			arm.upgrade = &fetch(*planned.Upgrade)[0]
		}
		arms = append(arms, arm)
	}
	return arms, err
}

// fillCache gets what the cache lacks side by side, so that one binary is downloaded while another compiles.
func fillCache(ctx context.Context, store *binaries.Store, pins []binaries.Pin) error {
	fetching, ctx := errgroup.WithContext(ctx)
	for i, pin := range pins {
		isRepeat := slices.ContainsFunc(pins[:i], func(earlier binaries.Pin) bool {
			return earlier.Program.Name == pin.Program.Name && earlier.Version == pin.Version
		})
		if isRepeat || store.Has(pin) {
			continue
		}
		fetching.Go(func() error {
			_, err := store.Fetch(ctx, pin)
			return err
		})
	}
	return fetching.Wait()
}

// Setup describes the arm as the journal stores it.
func (a *Arm) Setup() record.Setup {
	setup := record.Setup{
		Case: a.of.Record.ID, Arm: a.Name, Subject: provenance(a.subject), Args: a.build().Args,
		Kubernetes: a.Cluster.Kubernetes, NotApplicable: a.NotApplicable, Settings: a.Settings,
	}
	for _, binary := range a.companions {
		setup.Companions = append(setup.Companions, provenance(binary))
	}
	for _, binary := range slices.Concat(a.plane, a.support) {
		setup.Others = append(setup.Others, provenance(binary))
	}
	setup.Others = append(setup.Others, a.Provided...)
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

// Binaries lists all that a set-up runs.
func Binaries(setup record.Setup) []record.Binary {
	all := slices.Concat([]record.Binary{setup.Subject}, setup.Companions, setup.Others)
	if setup.Upgrade != nil {
		all = append(all, *setup.Upgrade)
	}
	return slices.DeleteFunc(all, func(b record.Binary) bool { return b.SHA256 == "" })
}

// LaneConfig describes the lanes that can run this arm.
func (a *Arm) LaneConfig(dir string, say func(string)) lane.Config {
	return lane.Config{
		Scenario: a.Scenario, Support: a.support, Companions: a.companions, Dir: dir, Say: say,
		NewCluster: func(ctx context.Context, dir string) (clusters.Cluster, error) {
			return a.of.Platform.Start(ctx, a.Scenario, a.Cluster, a.plane, dir)
		},
	}
}

// sharesLane reports whether two arms can take turns on one lane.
func (a *Arm) sharesLane(b *Arm) bool {
	sameCluster := a.Cluster.Kubernetes == b.Cluster.Kubernetes && slices.Equal(a.companions, b.companions)
	sameStack := reflect.DeepEqual(a.Settings, b.Settings) && slices.Equal(a.support, b.support)
	// An upgrade uses its lane up.
	upgrades := a.upgrade != nil || b.upgrade != nil
	return sameCluster && sameStack && !upgrades && lane.HostingOf(a.of.Scenario.Subject).CanShare(a.build(), b.build())
}

func (a *Arm) build() lane.Build {
	build := lane.Build{Binary: a.subject, Args: a.of.Record.SubjectArgs}
	if a.Mitigation != nil {
		build.Args = slices.Concat(a.Mitigation.SubjectArgs, build.Args)
	}
	return build
}
