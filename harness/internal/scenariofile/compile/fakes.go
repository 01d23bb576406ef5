package compile

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/google/cel-go/cel"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/wedge-k8s/wedge/fakes/autoscaler"
	"github.com/wedge-k8s/wedge/fakes/reactor"
	"github.com/wedge-k8s/wedge/fakes/scheduler"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/format"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/template"
)

func fakeNames(fakes format.Fakes) []string {
	names := slices.DeleteFunc(fakes.Keys(), func(key string) bool { return key == "reactors" })
	return append(names, fakes.Keys("reactors")...)
}

func (c *compiler) addFakes(s *harness.Scenario) {
	fakes := c.file.Fakes
	start := func(fake action) { c.story.preparations = append(c.story.preparations, fake) }
	if fakes.Kubelet != nil {
		start(c.kubelet(fakes.Kubelet))
	}
	if fakes.Scheduler != nil {
		start(c.scheduler(fakes.Scheduler))
	}
	if fakes.Autoscaler != nil {
		s.Manifests += "---\n" + autoscaler.Manifests()
		start(c.autoscaler(fakes.Autoscaler))
	}
	for _, name := range fakes.Keys("reactors") {
		c.checkActor(fakes.Line("reactors", name), name)
		start(c.reactor(name, fakes.Reactors[name]))
	}
}

// variablesWith returns the variables of a fake's rule.
func (t *trial) variablesWith(values map[string]any) template.Variables {
	return template.Variables(t.variable).With(values)
}

// holdsOfPod evaluates a condition on pod.
func (t *trial) holdsOfPod(condition *template.Expression, pod *corev1.Pod, nth int) (bool, error) {
	if condition == nil {
		return true, nil
	}
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(pod)
	if err != nil {
		return false, err
	}
	return condition.Holds(t.variablesWith(map[string]any{"pod": fields, "nth": nth}))
}

func (c *compiler) scheduler(spec *format.Scheduler) action {
	pods := c.withTrial.With(template.Names{"pod": cel.DynType}).Condition(spec.Line("pods"), string(spec.Pods))
	delay := c.story.parameters["schedulerDelay"]
	return func(_ context.Context, t *trial) error {
		fake := scheduler.Scheduler{
			Namespace: t.Name(),
			Pods:      func(pod *corev1.Pod) (bool, error) { return t.holdsOfPod(pods, pod, 0) },
			Script:    scheduler.Constant(delay.in(t.Values()).(time.Duration)),
			Wake:      t.newWaker(),
		}
		t.Go(func(ctx context.Context) error { return fake.Run(ctx, t.Config("scheduler")) })
		return nil
	}
}

func (c *compiler) autoscaler(spec *format.Autoscaler) action {
	delay := c.withParameters.Duration(spec.Line("delay"), string(spec.Delay))
	refuses := c.count(spec.Line("refuses"), cmp.Or(spec.Refuses, "0"), c.withParameters)
	return func(_ context.Context, t *trial) error {
		after, err := delay.Value(t.variable)
		if err != nil {
			return err
		}
		refusals, err := refuses(t.variable)
		if err != nil {
			return err
		}
		decide := func(nth int) autoscaler.Answer {
			if nth <= refusals {
				return autoscaler.Answer{After: after, Failure: "the node pool is at its largest"}
			}
			return autoscaler.Answer{After: after}
		}
		t.Go(func(ctx context.Context) error { return autoscaler.Run(ctx, t.Config("autoscaler"), t.Name(), decide) })
		return nil
	}
}

func (c *compiler) reactor(name string, spec format.Reactor) action {
	kind := c.kind(spec.Line("kind"), spec.Kind)
	scope := c.withTrial.With(template.Names{"object": cel.DynType, "nth": cel.IntType})
	var reactions []func(*trial) (reactor.Rule, error)
	for _, rule := range spec.Rules {
		reactions = append(reactions, c.reaction(rule, scope))
	}
	return func(_ context.Context, t *trial) error {
		mapping, err := t.stage().Admin().RESTMapper().RESTMapping(kind)
		if err != nil {
			return fmt.Errorf("the reactor %s: %w", name, err)
		}
		fake := reactor.Reactor{
			Resource: mapping.Resource, Namespace: t.Name(), ClusterScoped: mapping.Scope.Name() == meta.RESTScopeNameRoot, Wake: t.newWaker(),
		}
		for _, reaction := range reactions {
			rule, err := reaction(t)
			if err != nil {
				return err
			}
			fake.Rules = append(fake.Rules, rule)
		}
		t.Go(func(ctx context.Context) error { return fake.Run(ctx, t.Config(name)) })
		return nil
	}
}

func (c *compiler) reaction(spec format.Reaction, scope *template.Scope) func(*trial) (reactor.Rule, error) {
	when := scope.Condition(spec.Line("when"), string(spec.When))
	delay := c.withParameters.Duration(spec.Line("delay"), string(spec.Delay))
	var body func(template.Variables) ([]byte, error)
	var subresource string
	if spec.Delete == (spec.Merge != nil) {
		c.faults.Add(spec.Line(), "a reactor's rule has either merge or delete: true")
	} else if spec.Merge != nil {
		body, subresource = c.patchBody("merge", spec.Merge, scope)
	}
	return func(t *trial) (reactor.Rule, error) {
		variables := func(o reactor.Object) template.Variables {
			return t.variablesWith(map[string]any{"object": o.Object, "nth": o.Nth})
		}
		after, err := delay.Value(t.variable)
		rule := reactor.Rule{
			When:        func(o reactor.Object) (bool, error) { return when.Holds(variables(o)) },
			Delay:       func(reactor.Object) time.Duration { return after },
			Subresource: subresource,
			Delete:      spec.Delete,
		}
		if body != nil {
			rule.Patch = func(o reactor.Object) ([]byte, error) { return body(variables(o)) }
		}
		return rule, err
	}
}
