package compile

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/format"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/template"
)

// MaxSteps bounds the steps of a file.
const MaxSteps = 1000

const defaultActor = "user"

// modifiers returns the keys that go with an action, beside if, as and act. It is nil for a key that is no action.
func modifiers(key string) []string {
	switch key {
	case "create":
		return []string{"with", "copies", "unknownFields", "ifRefused"}
	case "patch":
		return []string{"merge", "strategic", "json", "subresource", "unknownFields", "ifRefused"}
	case "delete":
		return []string{"grace", "cascade", "ifRefused"}
	case "wait":
		return []string{"for", "atMost"}
	case "sleep", "remember", "stop", "start", "silence", "revive", "steps", "together":
		return []string{}
	}
	return nil
}

// allSteps returns every step of a file, the nested ones too.
func allSteps(f *format.File) []format.Step {
	steps := slices.Concat(f.Workload, f.Oracle.Probe)
	if m := f.Mitigation; m != nil {
		steps = slices.Concat(steps, m.Before, m.After)
	}
	for i := 0; i < len(steps); i++ {
		steps = append(steps, steps[i].Steps...)
		steps = append(steps, steps[i].Together...)
	}
	return steps
}

// actOf returns the name under which the timeline shows a step as an act, or "".
// What happens outside the API server always has one.
func actOf(step format.Step) string {
	if step.Act != "" {
		return step.Act
	}
	for _, key := range []string{"stop", "start", "silence", "revive"} {
		if step.Has(key) {
			return key
		}
	}
	return ""
}

func (c *compiler) addWorkload(s *harness.Scenario) {
	if len(c.file.Workload) == 0 {
		c.faults.Add(c.file.Line("workload"), "the workload has no steps")
	}
	s.Workload = c.story.run(inOrder(slices.Concat([]action{checkParameters}, c.story.preparations, c.steps(c.file.Workload, defaultActor))))
}

func checkParameters(_ context.Context, t *trial) error {
	for _, p := range t.story.parameters {
		name, _, value := p.Describe()
		if err := p.Validate(cmp.Or(t.Values()[name], value)); err != nil {
			return fmt.Errorf("the parameter %s: %w", name, err)
		}
	}
	return nil
}

func (c *compiler) addMitigation(s *harness.Scenario) {
	spec := c.file.Mitigation
	if spec == nil {
		return
	}
	s.Mitigation = &harness.Mitigation{Description: oneLine(spec.Description), SubjectArgs: spec.Args, Act: spec.Act}
	hasSteps := len(spec.Before)+len(spec.After) > 0
	switch {
	case hasSteps != (spec.Act != ""):
		c.faults.Add(spec.Line("act"), "a mitigation's act goes with steps before or after it")
	case !hasSteps && len(spec.Args) == 0:
		c.faults.Add(spec.Line(), "the mitigation does nothing: give it args, or an act with steps before or after it")
	case hasSteps:
		c.checkAmong(spec.Line("act"), "act", spec.Act, c.acts)
	}
	for _, step := range allSteps(&format.File{Mitigation: spec}) {
		if spec.Act != "" && actOf(step) == spec.Act {
			c.faults.Add(step.Line(), "this step is itself the act %s, which the mitigation would wrap without end: give it another act", spec.Act)
		}
	}
	before := c.story.run(inOrder(c.steps(spec.Before, defaultActor)))
	after := c.story.run(inOrder(c.steps(spec.After, defaultActor)))
	if !hasSteps {
		return
	}
	s.Mitigation.Around = func(ctx context.Context, t *harness.Trial, do func() error) error {
		if err := before(ctx, t); err != nil {
			return err
		}
		if err := do(); err != nil {
			return err
		}
		return after(ctx, t)
	}
}

func (c *compiler) steps(specs []format.Step, actor string) []action {
	var actions []action
	for _, spec := range specs {
		actions = append(actions, c.step(spec, cmp.Or(spec.As, actor)))
	}
	return actions
}

func (c *compiler) step(spec format.Step, actor string) action {
	key, ok := c.actionKey(spec)
	if !ok {
		return nil
	}
	if spec.Has("as") {
		c.checkActor(spec.Line("as"), spec.As)
	}
	do := c.action(key, spec, actor)
	condition := c.withObservations.Condition(spec.Line("if"), string(spec.If))
	act := actOf(spec)
	place := c.place(spec.Line())
	return func(ctx context.Context, t *trial) error {
		wanted, err := condition.Holds(t.present(ctx).variable)
		switch {
		case err != nil || !wanted:
		case act != "":
			err = t.Act(ctx, actor, act, func() error { return do(ctx, t) })
		default:
			err = do(ctx, t)
		}
		return template.At(place, err)
	}
}

// checkActor refuses a name under which the workload's writes would pass for another's.
func (c *compiler) checkActor(line int, name string) {
	switch {
	case len(validation.IsDNS1123Label(name)) > 0:
		c.faults.Add(line, "an actor's name is lower-case letters, digits and dashes, and %.40q is not", name)
	case slices.Contains(c.subjects, name) || name == "schedule" || name == "unwedge":
		c.faults.Add(line, "%s speaks for itself, and nothing may write under its name", name)
	}
}

// actionKey returns a step's action, and checks that its other keys go with that.
func (c *compiler) actionKey(spec format.Step) (key string, ok bool) {
	actions := slices.DeleteFunc(spec.Keys(), func(key string) bool { return modifiers(key) == nil })
	if len(actions) != 1 {
		c.faults.Add(spec.Line(), "a step has exactly one action, such as create, patch, delete or wait, and this one has %s", cmp.Or(strings.Join(actions, " and "), "none"))
		return "", false
	}
	key = actions[0]
	for _, other := range spec.Keys() {
		if !slices.Contains(append(modifiers(key), key, "if", "as", "act"), other) {
			c.faults.Add(spec.Line(other), "%s does not go with %s", other, key)
		}
	}
	if node := spec.Node(key); node.Value == "" && len(node.Content) == 0 {
		c.faults.Add(spec.Line(key), "%s is empty", key)
		return "", false
	}
	return key, true
}

func (c *compiler) action(key string, spec format.Step, actor string) action {
	switch key {
	case "create":
		return c.create(spec, actor)
	case "patch":
		return c.patch(spec, actor)
	case "delete":
		return c.delete(spec, actor)
	case "wait":
		return c.wait(spec)
	case "sleep":
		return c.sleep(spec)
	case "remember":
		return c.remember(spec)
	case "stop", "start":
		return c.stopOrStart(key, spec)
	case "silence", "revive":
		return c.silenceOrRevive(key, spec)
	case "steps":
		return inOrder(c.steps(spec.Steps, actor))
	}
	return together(c.steps(spec.Together, actor))
}

func inOrder(actions []action) action {
	return func(ctx context.Context, t *trial) error {
		for _, do := range actions {
			if err := do(ctx, t); err != nil {
				return err
			}
		}
		return nil
	}
}

func together(actions []action) action {
	return func(ctx context.Context, t *trial) error {
		group, ctx := errgroup.WithContext(ctx)
		for _, do := range actions {
			group.Go(func() error { return do(ctx, t) })
		}
		return group.Wait()
	}
}

func (c *compiler) remember(spec format.Step) action {
	expressions := map[string]*template.Expression{}
	for name, source := range spec.Remember {
		expressions[name] = c.withObservations.Expression(spec.Line("remember", name), string(source))
	}
	return func(ctx context.Context, t *trial) error {
		present := t.present(ctx)
		values := map[string]any{}
		for name, e := range expressions {
			value, err := e.Value(present.variable)
			if err != nil {
				return err
			}
			values[name] = value
		}
		t.update(func() { maps.Copy(t.remembered, values) })
		return nil
	}
}

func (c *compiler) stopOrStart(key string, spec format.Step) action {
	name := cmp.Or(spec.Stop, spec.Start)
	c.checkAmong(spec.Line(key), "subject", name, c.subjects)
	return func(ctx context.Context, t *trial) error {
		program := t.stage().Program(name)
		switch {
		case program == nil:
			return fmt.Errorf("%s is part of this cluster, and wedge cannot stop or start it", name)
		case key == "start":
			return program.Start(ctx)
		}
		program.Stop()
		return nil
	}
}

func (c *compiler) silenceOrRevive(key string, spec format.Step) action {
	if c.file.Fakes.Kubelet == nil {
		c.faults.Add(spec.Line(key), "%s needs a kubelet under fakes", key)
	}
	node := c.withObservations.Text(spec.Line(key), string(cmp.Or(spec.Silence, spec.Revive)))
	return func(ctx context.Context, t *trial) error {
		name, err := node.Fill(t.present(ctx).variable)
		if err != nil {
			return err
		}
		// A misspelt name must not pass for a node that has fallen silent.
		if key == "silence" {
			if err := t.Reader().Get(ctx, client.ObjectKey{Name: name}, new(corev1.Node)); err != nil {
				return err
			}
		}
		t.update(func() { t.silent[name] = key == "silence" })
		return nil
	}
}
