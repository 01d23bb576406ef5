package plan

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/binaries"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/reports/record"
)

// APIServer is the program under whose name an arm's settings hold the feature gates of Kubernetes.
const APIServer = "kube-apiserver"

// NameIn returns the name under which a stack has a subject: its own, or a distribution's. It is empty if there is none.
func NameIn(stack record.Stack, subject clusters.Subject) string {
	for _, name := range append([]string{subject.Program.Name}, slices.Sorted(maps.Keys(subject.Program.Distributions))...) {
		if _, ok := stack.Subjects[name]; ok {
			return name
		}
	}
	return ""
}

// settingsIn returns how a stack runs a subject. A part of Kubernetes has the gates of Kubernetes under its own.
func settingsIn(stack record.Stack, subject clusters.Subject) record.Settings {
	settings := stack.Subjects[NameIn(stack, subject)].Settings
	if subject.Skew > 0 && len(stack.Kubernetes.FeatureGates) > 0 {
		gates := maps.Clone(stack.Kubernetes.FeatureGates)
		maps.Copy(gates, settings.FeatureGates)
		settings.FeatureGates = gates
	}
	return settings
}

// Configure returns a subject as a stack runs it. Its error begins with the key that the subject cannot take.
func Configure(subject clusters.Subject, stack record.Stack) (clusters.Subject, error) {
	settings := settingsIn(stack, subject)
	name := subject.Program.Name
	for _, arg := range settings.Args {
		flag, _, _ := strings.Cut(arg, "=")
		if strings.HasPrefix(flag, "-") && slices.Contains([]string{"kubeconfig", "master"}, strings.TrimLeft(flag, "-")) {
			return subject, fmt.Errorf("args: %s would take %s to a cluster that is not wedge's, so leave it out", flag, name)
		}
	}
	switch {
	case settings.Empty():
		return subject, nil
	case subject.With != nil:
		return subject.With(clusters.Overrides(settings))
	case len(settings.FeatureGates) > 0:
		return subject, fmt.Errorf("featureGates: wedge does not know how %s takes them: give its own flag under args", name)
	case len(settings.Config) > 0:
		return subject, fmt.Errorf("config: wedge knows no configuration file of %s", name)
	}
	install := subject.Install
	subject.Install = func(ctx context.Context, site clusters.Site) (clusters.Instance, error) {
		site.Args = slices.Concat(settings.Args, site.Args)
		return install(ctx, site)
	}
	return subject, nil
}

// applyStack gives an arm its own scenario, whose programs have the stack's settings.
func (arm *Arm) applyStack(s harness.Scenario, stack record.Stack) error {
	settings := map[string]record.Settings{}
	var faults []error
	configure := func(subject *clusters.Subject) {
		name := subject.Program.Name
		if own := settingsIn(stack, *subject); !own.Empty() {
			settings[name] = own
		}
		configured, err := Configure(*subject, stack)
		if err != nil {
			faults = append(faults, fmt.Errorf("%s: %s: %w", s.Name, name, err))
		}
		*subject = configured
	}
	configure(&s.Subject)
	s.Companions = slices.Clone(s.Companions)
	for i := range s.Companions {
		configure(&s.Companions[i].Subject)
	}
	s.Support = slices.Clone(s.Support)
	for i := range s.Support {
		configure(&s.Support[i])
	}
	if gates := stack.Kubernetes.FeatureGates; len(gates) > 0 {
		settings[APIServer] = record.Settings{FeatureGates: gates}
		arm.applyGates(gates)
	}
	arm.Scenario = s
	if len(settings) > 0 {
		arm.Settings = settings
	}
	return errors.Join(faults...)
}

// applyGates sets a stack's gates on the API server. A scenario that needs one the other way does not apply.
func (arm *Arm) applyGates(gates map[string]bool) {
	needed := map[string]bool{}
	if arm.Cluster.DRA {
		needed["DynamicResourceAllocation"] = true
	}
	maps.Copy(needed, arm.Cluster.FeatureGates)
	for _, name := range slices.Sorted(maps.Keys(needed)) {
		if on, isSet := gates[name]; isSet && on != needed[name] {
			arm.NotApplicable = fmt.Sprintf("it needs the feature gate %s=%t, and the stack has it %t", name, needed[name], on)
		}
	}
	all := maps.Clone(gates)
	maps.Copy(all, arm.Cluster.FeatureGates)
	arm.Cluster.FeatureGates = all
}

// useStackPlane puts an arm on its stack's own Kubernetes.
func (r *Resolver) useStackPlane(ctx context.Context, c *Case, arm *Arm, stack record.Stack) error {
	pin, err := r.pin(ctx, binaries.Kubernetes(APIServer), Ref{Text: stack.Kubernetes.Version})
	if err != nil {
		return fmt.Errorf("the stack's Kubernetes: %w", err)
	}
	arm.Cluster.Kubernetes = strings.TrimPrefix(pin.Version, "v")
	parts := c.partsOf(arm)
	for _, subject := range c.Scenario.Support {
		parts = append(parts, part{subject.Program.Name, stack.Subjects[subject.Program.Name].Version, subject.Skew})
	}
	for _, p := range parts {
		if !suits(arm.Cluster.Kubernetes, []part{p}) {
			return fmt.Errorf("the stack's Kubernetes %s cannot run its %s %s, which may be up to %d minor versions older than the API server, and no newer",
				arm.Cluster.Kubernetes, p.name, p.version, p.skew)
		}
	}
	return nil
}

// stackOfGates returns a stack that has only the feature gates of an arm's recorded settings.
func stackOfGates(settings map[string]record.Settings) record.Stack {
	stack := record.Stack{Subjects: map[string]record.Component{}}
	for name, own := range settings {
		stack.Subjects[name] = record.Component{Settings: record.Settings{FeatureGates: own.FeatureGates}}
	}
	stack.Kubernetes = stack.Subjects[APIServer]
	return stack
}
