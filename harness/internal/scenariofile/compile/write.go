package compile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"go.yaml.in/yaml/v3"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/document"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/format"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/template"
)

// writer makes the writes of one step.
type writer struct {
	spec  format.Step
	actor string
}

var errNoObject = errors.New("there is no such object")

// write calls do with the actor's client, and treats a refusal as the step says.
func (w writer) write(ctx context.Context, t *trial, what string, do func(client.Client) error) error {
	validation := client.FieldValidation(metav1.FieldValidationStrict)
	if w.spec.UnknownFields == "drop" {
		validation = metav1.FieldValidationIgnore
	}
	c := client.WithFieldValidation(t.Client(w.actor), validation)
	err := do(c)
	if isRefusal(err) && w.spec.IfRefused == "retry" {
		gaveUp := t.Until(ctx, "success in "+what, func() (bool, error) {
			err = do(c)
			return !isRefusal(err), nil
		})
		if gaveUp != nil {
			return fmt.Errorf("%w: %w", gaveUp, err)
		}
	}
	if err == nil || isRefusal(err) && w.spec.IfRefused == "ignore" {
		return nil
	}
	return fmt.Errorf("%s: %w", what, err)
}

func isRefusal(err error) bool {
	_, refused := errors.AsType[*apierrors.StatusError](err)
	return refused || errors.Is(err, errNoObject)
}

// change returns an action that makes a write to each object that a step selects.
func (w writer) change(what string, target *observation, do func(context.Context, client.Client, *view, *unstructured.Unstructured) error) action {
	return func(ctx context.Context, t *trial) error {
		return w.write(ctx, t, what, func(c client.Client) error {
			present := t.present(ctx)
			objects, err := target.targets(present)
			if err != nil {
				return err
			}
			var refusal error
			for _, object := range objects {
				err := do(ctx, c, present, object)
				if err != nil && (!isRefusal(err) || w.spec.IfRefused != "ignore") {
					return err
				}
				refusal = cmp.Or(refusal, err)
			}
			return refusal
		})
	}
}

// targets returns the objects that an observation gives, of which there must be some.
func (o *observation) targets(v *view) ([]*unstructured.Unstructured, error) {
	var value any
	var err error
	if o.value != nil {
		value, err = o.value.JSON(v.variable)
	} else {
		value, err = o.read(v)
	}
	if err != nil {
		return nil, err
	}
	items, isList := value.([]any)
	if !isList && value != nil {
		items = []any{value}
	}
	if len(items) == 0 {
		return nil, errNoObject
	}
	var objects []*unstructured.Unstructured
	for _, item := range items {
		fields, _ := item.(map[string]any)
		object := &unstructured.Unstructured{Object: fields}
		if object.GetKind() == "" || object.GetName() == "" {
			return nil, fmt.Errorf("%.40s is not an object", fmt.Sprint(item))
		}
		objects = append(objects, object)
	}
	return objects, nil
}

// target compiles what a step patches or deletes, and names it for errors.
func (c *compiler) target(spec *format.Observation) (*observation, string) {
	if spec.Writes != nil {
		c.faults.Add(spec.Line("writes"), "a write is no object, and cannot be changed")
	}
	return c.observation(*spec), oneLine(fmt.Sprint(spec.Kind, " ", spec.Name, " ", spec.Value))
}

func (c *compiler) delete(spec format.Step, actor string) action {
	target, name := c.target(spec.Delete)
	grace := c.withObservations.Duration(spec.Line("grace"), string(spec.Grace))
	cascade := map[string]metav1.DeletionPropagation{"foreground": metav1.DeletePropagationForeground, "orphan": metav1.DeletePropagationOrphan}
	propagation := client.PropagationPolicy(cmp.Or(cascade[spec.Cascade], metav1.DeletePropagationBackground))
	return writer{spec, actor}.change("deleting "+name, target, func(ctx context.Context, c client.Client, v *view, object *unstructured.Unstructured) error {
		if spec.Grace == "" {
			return c.Delete(ctx, object, propagation)
		}
		period, err := grace.Value(v.variable)
		if err != nil {
			return err
		}
		// Rounding down could turn a graceful deletion into a forced one.
		return c.Delete(ctx, object, propagation, client.GracePeriodSeconds(math.Ceil(period.Seconds())))
	})
}

func (c *compiler) patch(spec format.Step, actor string) action {
	target, name := c.target(spec.Patch)
	patchTypes := map[string]types.PatchType{"merge": types.MergePatchType, "strategic": types.StrategicMergePatchType, "json": types.JSONPatchType}
	keys := slices.DeleteFunc(spec.Keys(), func(key string) bool { return patchTypes[key] == "" })
	if len(keys) != 1 {
		c.faults.Add(spec.Line("patch"), "patch needs exactly one of merge, strategic and json")
		return nil
	}
	body, subresource := c.patchBody(keys[0], spec.Node(keys[0]), c.withObservations.With(template.Names{"object": cel.DynType}))
	subresource = cmp.Or(spec.Subresource, subresource)
	return writer{spec, actor}.change("patching "+name, target, func(ctx context.Context, c client.Client, v *view, object *unstructured.Unstructured) error {
		data, err := body(template.Variables(v.variable).With(map[string]any{"object": object.Object}))
		if err != nil {
			return err
		}
		patch := client.RawPatch(patchTypes[keys[0]], data)
		if subresource == "" {
			return c.Patch(ctx, object.DeepCopy(), patch)
		}
		return c.SubResource(subresource).Patch(ctx, object.DeepCopy(), patch)
	})
}

// patchBody compiles a patch, and says whether it goes to the status subresource.
func (c *compiler) patchBody(key string, node *yaml.Node, scope *template.Scope) (body func(template.Variables) ([]byte, error), subresource string) {
	var changed []string
	switch {
	case key == "json" && node.Kind == yaml.SequenceNode:
		for _, operation := range node.Content {
			top, _, _ := strings.Cut(strings.TrimPrefix(textAt(operation, "path"), "/"), "/")
			changed = append(changed, top)
		}
	case key == "json":
		c.faults.Add(node.Line, "json must be a list of operations, each with an op and a path")
	case node.Kind != yaml.MappingNode:
		c.faults.Add(node.Line, "%s must be a mapping, such as {spec: {suspend: true}}", key)
	}
	for field := range document.Pairs(node) {
		changed = append(changed, field.Value)
	}
	if slices.Contains(changed, "status") {
		subresource = "status"
		if slices.ContainsFunc(changed, func(field string) bool { return field != "status" }) {
			c.faults.Add(node.Line, "the API server would drop a part of this patch: change status in a patch of its own")
		}
	}
	tree := scope.Tree(node)
	return func(variables template.Variables) ([]byte, error) {
		value, err := tree(variables)
		if err != nil {
			return nil, err
		}
		return json.Marshal(value)
	}, subresource
}
