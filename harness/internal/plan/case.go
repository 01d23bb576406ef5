package plan

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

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
	// CannotRun says why this machine cannot run the case. Nothing has been resolved then.
	CannotRun string
}

// Arm is what one arm runs.
type Arm struct {
	Name    record.Arm
	Subject binaries.Pin
	Upgrade *binaries.Pin
	Cluster clusters.Spec
	// Plane holds what the platform needs for the cluster, and Support the scenario's supporting programs.
	Plane, Support []binaries.Pin
	Mitigation     *harness.Mitigation
	NotApplicable  string
}

func (a *Arm) versions() []string {
	if a.Upgrade != nil {
		return []string{a.Subject.Version, a.Upgrade.Version}
	}
	return []string{a.Subject.Version}
}

// Resolver resolves requests. It asks about each version once, so that `latest`
// means the same throughout a run. It is not safe for concurrent use.
type Resolver struct {
	Store      *binaries.Store
	Platforms  map[string]Platform
	Remediator harness.Remediator
	// Note is told of what the user may not expect, such as a dropped suffix.
	Note func(string)

	pins map[string]binaries.Pin
}

// Record describes a request as the journal stores it.
func (r Request) Record() (record.Case, error) {
	s := r.Scenario
	c := record.Case{
		ID: r.ID, Scenario: s.Name, Summary: s.Summary, Victim: s.Victim, Links: s.Links, Subject: s.Subject.Program.Name,
		Timing: r.Timing, Cluster: r.Cluster, Set: r.Set, Varied: r.Varied, SubjectArgs: r.SubjectArgs,
		Settle: r.Settle, Deadline: s.Oracle.Deadline, WhyFinal: s.Oracle.WhyFinal, Arms: r.Arms,
	}
	if r.Schedule == nil {
		return c, nil
	}
	// What the scenario says of its own bug would be false of another.
	if r.Schedule.Undisturbed != nil {
		c.Summary, c.Victim = "a schedule that explore derived from the workload of "+s.Name, "the outcome of an undisturbed trial"
		c.Links, c.WhyFinal = nil, ""
	}
	text, err := r.Schedule.YAML()
	c.Schedule = &record.Schedule{Name: r.Schedule.Name, YAML: string(text)}
	for _, step := range r.Schedule.Steps {
		c.Schedule.Steps = append(c.Schedule.Steps, step.String())
	}
	return c, err
}

// Resolve checks that this machine can run a request and that its versions exist.
func (r *Resolver) Resolve(ctx context.Context, request Request) (*Case, error) {
	c := &Case{Scenario: request.Scenario, Schedule: request.Schedule, Platform: r.Platforms[request.Cluster]}
	if c.Platform == nil {
		return nil, noneOf("--cluster", request.Cluster, slices.Sorted(maps.Keys(r.Platforms)))
	}
	var err error
	if c.Record, err = request.Record(); err != nil {
		return nil, err
	}
	if c.Scenario, err = c.Platform.Adapt(ctx, c.Scenario); err != nil {
		return nil, err
	}
	if check := c.Scenario.Subject.Check; check != nil {
		if err := check(ctx); err != nil {
			c.CannotRun = err.Error()
			return c, ctx.Err()
		}
	}
	spec := clusterSpec(request)
	for _, name := range request.Arms {
		arm, err := r.resolveArm(ctx, request, name)
		if err != nil {
			return nil, err
		}
		arm.Cluster, c.Arms = spec, append(c.Arms, arm)
	}
	return c, r.resolvePlanes(ctx, c, cmp.Or(request.Kubernetes, spec.Kubernetes))
}

func clusterSpec(request Request) clusters.Spec {
	if request.Scenario.Cluster == nil {
		return clusters.Spec{}
	}
	values := harness.Values{}
	maps.Copy(values, request.Set)
	return request.Scenario.Cluster(values)
}

func (r *Resolver) resolveArm(ctx context.Context, request Request, name record.Arm) (_ *Arm, err error) {
	arm, program := &Arm{Name: name}, request.Scenario.Subject.Program
	if arm.Subject, err = r.pin(ctx, program, request.refOf(name)); err != nil {
		return nil, err
	}
	switch name {
	case record.Fixed:
		arm.Mitigation = request.Scenario.Mitigation
	case record.Remediated:
		if request.Scenario.Rule == "" || r.Remediator == nil {
			arm.NotApplicable = "no remediator has a rule for this state"
		}
	case record.Upgraded:
		var ref Ref
		if ref, arm.NotApplicable = request.upgradeRef(); arm.NotApplicable == "" {
			upgrade, err := r.pin(ctx, program, ref)
			arm.Upgrade = &upgrade
			return arm, err
		}
	}
	return arm, nil
}

func (r *Resolver) resolvePlanes(ctx context.Context, c *Case, demanded string) error {
	preferred := binaries.DefaultKubernetes
	if demanded != "" {
		pin, err := r.pin(ctx, binaries.Kubernetes("kube-apiserver"), Ref{Text: demanded})
		if err != nil {
			return fmt.Errorf("--kubernetes: %w", err)
		}
		preferred = strings.TrimPrefix(pin.Version, "v")
	}
	if err := c.choosePlanes(preferred, demanded != ""); err != nil {
		return err
	}
	for _, arm := range c.Arms {
		for _, need := range c.Platform.Needs(arm.Cluster.Kubernetes) {
			pin, err := r.pin(ctx, need.Program, Ref{Text: need.Version})
			if err != nil {
				return err
			}
			arm.Plane = append(arm.Plane, pin)
		}
		for _, subject := range c.Scenario.Support {
			pin, err := r.pin(ctx, subject.Program, Ref{Text: arm.Cluster.Kubernetes})
			if err != nil {
				return err
			}
			arm.Support = append(arm.Support, pin)
		}
	}
	return nil
}

func (r *Resolver) pin(ctx context.Context, program clusters.Program, ref Ref) (binaries.Pin, error) {
	key := fmt.Sprint(program.Name, ref)
	if pin, ok := r.pins[key]; ok {
		return pin, nil
	}
	if ref.AWS {
		core, err := r.Store.KarpenterCore(ctx, ref.Text)
		if err != nil {
			return binaries.Pin{}, err
		}
		r.Note(fmt.Sprintf("AWS's Karpenter %s requires core %s, which is what runs", ref.Text, core))
		ref.Text = core
	}
	pin, err := r.Store.Resolve(ctx, program, ref.Text)
	if err != nil {
		return pin, err
	}
	for _, note := range pin.Notes {
		r.Note(note)
	}
	if r.pins == nil {
		r.pins = map[string]binaries.Pin{}
	}
	r.pins[key] = pin
	return pin, nil
}
