package compile

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/google/cel-go/cel"
	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/format"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/template"
)

// MaxCopies bounds the copies of one step.
const MaxCopies = 10_000

// namedObjects is an entry of objects, compiled for the first step that creates it.
type namedObjects struct {
	trees []template.Tree
	// variables are those that this step gives, and line is the step's.
	variables []string
	line      int
}

// checkObject reports whether a node has what every object needs.
func (c *compiler) checkObject(node *yaml.Node) bool {
	if textAt(node, "apiVersion") == "" || textAt(node, "kind") == "" || cmp.Or(textAt(node, "metadata", "name"), textAt(node, "metadata", "generateName")) == "" {
		c.faults.Add(node.Line, "an object needs an apiVersion, a kind and a metadata.name")
		return false
	}
	return true
}

func (c *compiler) checkObjectsAreUsed() {
	// A step with a fault may be the one that was meant to create it.
	if c.faults.Any() {
		return
	}
	for name := range c.file.Objects {
		if c.objects[name] == nil {
			c.faults.Add(c.file.Line("objects", name), "no step creates %.40q", name)
		}
	}
}

// objectsOf compiles an item of create: an object, or the name of some.
func (c *compiler) objectsOf(item *yaml.Node, scope *template.Scope, variables []string) []template.Tree {
	if item.Kind != yaml.ScalarNode {
		c.checkObject(item)
		return []template.Tree{scope.Tree(item)}
	}
	c.checkAmong(item.Line, "entry of objects", item.Value, c.file.Keys("objects"))
	named := c.objects[item.Value]
	if named == nil {
		named = &namedObjects{variables: variables, line: item.Line}
		for _, node := range c.file.Objects[item.Value] {
			c.checkObject(node)
			named.trees = append(named.trees, scope.Tree(node))
		}
		c.objects[item.Value] = named
	}
	if !slices.Equal(named.variables, variables) {
		c.faults.Add(item.Line, "with must give the same names wherever %s is created: here %q, and in line %d %q", item.Value, variables, named.line, named.variables)
	}
	return named.trees
}

func (c *compiler) create(spec format.Step, actor string) action {
	names := template.Names{"index": cel.IntType}
	with := map[string]template.Tree{}
	for name, node := range spec.With {
		c.checkVariable(spec.Line("with", name), name)
		names[name] = cel.DynType
		with[name] = c.withObservations.Tree(node)
	}
	scope := c.withObservations.With(names)
	var objects []template.Tree
	for _, item := range spec.Create {
		objects = append(objects, c.objectsOf(item, scope, slices.Sorted(maps.Keys(with)))...)
	}
	copies := c.count(spec.Line("copies"), cmp.Or(spec.Copies, "1"), c.withObservations)
	w := writer{spec: spec, actor: actor}
	return func(ctx context.Context, t *trial) error {
		variables := template.Variables(t.present(ctx).variable)
		given := map[string]any{}
		for name, tree := range with {
			value, err := tree(variables)
			if err != nil {
				return err
			}
			given[name] = value
		}
		count, err := copies(variables)
		if err != nil {
			return err
		}
		for index := range count {
			given["index"] = index
			if err := w.createAll(ctx, t, objects, variables.With(given)); err != nil {
				return err
			}
		}
		return nil
	}
}

// count compiles a number, or an expression that gives one.
func (c *compiler) count(line int, source format.Expression, scope *template.Scope) func(template.Variables) (int, error) {
	outOfRange := fmt.Errorf("%.40s must be a whole number from 0 to %d", source, MaxCopies)
	if number, err := strconv.Atoi(string(source)); err == nil {
		if number < 0 || number > MaxCopies {
			c.faults.Add(line, "%v", outOfRange)
		}
		return func(template.Variables) (int, error) { return number, nil }
	}
	e := scope.Expression(line, string(source), cel.IntType)
	place := c.place(line)
	return func(variables template.Variables) (int, error) {
		value, err := e.JSON(variables)
		number, isInt := value.(int64)
		if err == nil && (!isInt || number < 0 || number > MaxCopies) {
			err = template.At(place, outOfRange)
		}
		return int(number), err
	}
}

func (w writer) createAll(ctx context.Context, t *trial, objects []template.Tree, variables template.Variables) error {
	for _, tree := range objects {
		value, err := tree(variables)
		if err != nil {
			return err
		}
		object := &unstructured.Unstructured{Object: value.(map[string]any)}
		what := fmt.Sprintf("creating %s %s", object.GetKind(), cmp.Or(object.GetName(), object.GetGenerateName()))
		if err := w.write(ctx, t, what, func(c client.Client) error { return createObject(ctx, c, object.DeepCopy(), t.Name()) }); err != nil {
			return err
		}
	}
	return nil
}

func createObject(ctx context.Context, c client.Client, object *unstructured.Unstructured, trialNamespace string) error {
	api := parseAPIVersion(object.GetAPIVersion())
	var versions []string
	if api.Version != "" {
		versions = []string{api.Version}
	}
	mapping, err := c.RESTMapper().RESTMapping(schema.GroupKind{Group: api.Group, Kind: object.GetKind()}, versions...)
	if err != nil {
		return err
	}
	object.SetGroupVersionKind(mapping.GroupVersionKind)
	if mapping.Scope.Name() == meta.RESTScopeNameNamespace && object.GetNamespace() == "" {
		object.SetNamespace(trialNamespace)
	}
	wanted := map[string]any{"status": object.Object["status"]}
	if err := c.Create(ctx, object); err != nil {
		return err
	}
	// A create keeps a Node's status, and drops that of most kinds.
	if wanted["status"] == nil || equality.Semantic.DeepDerivative(wanted, object.Object) {
		return nil
	}
	patch, err := json.Marshal(wanted)
	if err != nil {
		return err
	}
	return c.Status().Patch(ctx, object, client.RawPatch(types.MergePatchType, patch))
}
