package plan

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/binaries"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/schedule"
	"github.com/wedge-k8s/wedge/reports/record"
)

// Case is a request whose versions are known to exist.
type Case struct {
	Record   record.Case
	Scenario harness.Scenario
	Schedule *schedule.Schedule
	Platform Platform
	Arms     []*Arm
	// CannotRun says why this machine cannot run the case. It has no arms then.
	CannotRun string
}

// Arm is what one arm runs.
type Arm struct {
	Name       record.Arm
	Subject    binaries.Pin
	Companions []binaries.Pin
	Upgrade    *binaries.Pin
	Cluster    clusters.Spec
	// Plane holds what the platform needs for the cluster, and Support the scenario's supporting programs.
	Plane, Support []binaries.Pin
	// Provided is what the platform brings itself, such as a node image.
	Provided      []record.Binary
	Mitigation    *harness.Mitigation
	NotApplicable string
	// Scenario is the case's, with Settings given to its programs. Those are a stack's, by program.
	Scenario harness.Scenario
	Settings map[string]record.Settings
}

// Pins lists the binaries that the case's trials need.
func (c *Case) Pins() (pins []binaries.Pin) {
	for _, arm := range c.Arms {
		if arm.NotApplicable != "" {
			continue
		}
		pins = slices.Concat(pins, []binaries.Pin{arm.Subject}, arm.Companions, arm.Plane, arm.Support)
		if arm.Upgrade != nil {
			pins = append(pins, *arm.Upgrade)
		}
	}
	return pins
}

// Resolve checks that this machine can run a request and that its versions exist.
func (r *Resolver) Resolve(ctx context.Context, request Request) (_ *Case, err error) {
	c := &Case{Schedule: request.Schedule, Platform: r.Platforms[request.Cluster]}
	if c.Platform == nil {
		return nil, noneOf("--cluster", request.Cluster, PlatformNames())
	}
	if c.Record, err = request.Record(); err != nil {
		return nil, err
	}
	if c.Scenario, err = c.Platform.Adapt(ctx, request.Scenario); err != nil {
		return nil, err
	}
	if err := checkMachine(ctx, c.Scenario); err != nil {
		c.CannotRun = err.Error()
		return c, ctx.Err()
	}
	for _, name := range request.Arms {
		arm, err := r.resolveArm(ctx, request, name)
		if err != nil {
			return nil, err
		}
		if err := arm.applyStack(c.Scenario, request.Stacks[name]); err != nil {
			return nil, err
		}
		c.Arms = append(c.Arms, arm)
	}
	if err := r.choosePlanes(ctx, c, request); err != nil {
		return nil, err
	}
	for _, arm := range c.Arms {
		if arm.NotApplicable == "" {
			arm.NotApplicable = whyNotApplicable(request, arm)
		}
		if arm.NotApplicable != "" {
			continue
		}
		if err := r.checkPlatform(ctx, c.Platform, arm); err != nil {
			c.CannotRun = err.Error()
			c.Arms = nil
			return c, ctx.Err()
		}
		if err := r.resolvePlane(ctx, c, arm, request.Stacks[arm.Name]); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// ResolveAll resolves each of the requests.
func (r *Resolver) ResolveAll(ctx context.Context, requests []Request) (cases []*Case, err error) {
	cases = make([]*Case, len(requests))
	for i, request := range requests {
		if cases[i], err = r.Resolve(ctx, request); err != nil {
			return nil, err
		}
	}
	return cases, nil
}

func checkMachine(ctx context.Context, s harness.Scenario) error {
	for _, subject := range Programs(s) {
		if subject.Check == nil {
			continue
		}
		if err := subject.Check(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (r Request) values() harness.Values {
	values := harness.Values{}
	maps.Copy(values, r.Set)
	return values
}

func (r Request) clusterSpec() clusters.Spec {
	if r.Scenario.Cluster == nil {
		return clusters.Spec{}
	}
	return r.Scenario.Cluster(r.values())
}

func (r *Resolver) resolveArm(ctx context.Context, request Request, name record.Arm) (*Arm, error) {
	var pins []binaries.Pin
	for _, subject := range request.versionedSubjects() {
		pin, err := r.pin(ctx, subject.Program, request.refOf(name, subject))
		if err != nil {
			return nil, err
		}
		pins = append(pins, pin)
	}
	arm := &Arm{Name: name, Subject: pins[0], Companions: pins[1:], Cluster: request.clusterSpec()}
	switch name {
	case record.Fixed:
		arm.Mitigation = request.Scenario.Mitigation
	case record.Remediated:
		if request.Scenario.Rule == "" || r.Remediator == nil {
			arm.NotApplicable = "no remediator has a rule for this state"
		} else if _, err := r.Remediator.Rules(request.Scenario.Rule); err != nil {
			return nil, fmt.Errorf("%s names the repair %q: %w", request.ID, request.Scenario.Rule, err)
		}
	case record.Upgraded:
		ref, whyNot := request.upgradeRef()
		if whyNot != nil {
			arm.NotApplicable = whyNot.Error()
			return arm, nil
		}
		upgrade, err := r.pin(ctx, request.Scenario.Subject.Program, ref)
		arm.Upgrade = &upgrade
		return arm, err
	}
	return arm, nil
}

func whyNotApplicable(request Request, arm *Arm) string {
	err := arm.Cluster.Check()
	if applies := request.Scenario.Applies; err == nil && applies != nil {
		situation := harness.Situation{Version: arm.Subject.Version, Kubernetes: arm.Cluster.Kubernetes, Values: request.values()}
		if situation.Version == binaries.Unknown {
			situation.Version = ""
		}
		err = applies(situation)
	}
	if err != nil {
		return err.Error()
	}
	return ""
}

func (r *Resolver) checkPlatform(ctx context.Context, platform Platform, arm *Arm) (err error) {
	if arm.Name == record.Remediated {
		if err := platform.Repair().Check(r.Remediator); err != nil {
			return fmt.Errorf("%w; --arms can leave that arm out", err)
		}
	}
	if arm.Provided, err = platform.Provides(ctx, arm.Cluster.Kubernetes); err != nil {
		return fmt.Errorf("the %s arm needs Kubernetes %s, and %w", arm.Name, arm.Cluster.Kubernetes, err)
	}
	return nil
}

func (r *Resolver) resolvePlane(ctx context.Context, c *Case, arm *Arm, stack record.Stack) error {
	for _, need := range c.Platform.Needs(arm.Cluster.Kubernetes) {
		pin, err := r.pin(ctx, need.Program, Ref{Text: need.Version})
		if err != nil {
			return err
		}
		arm.Plane = append(arm.Plane, pin)
	}
	for _, subject := range c.Scenario.Support {
		version := cmp.Or(stack.Subjects[subject.Program.Name].Version, arm.Cluster.Kubernetes)
		pin, err := r.pin(ctx, subject.Program, Ref{Text: version})
		if err != nil {
			return err
		}
		arm.Support = append(arm.Support, pin)
	}
	return nil
}
