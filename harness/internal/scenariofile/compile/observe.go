package compile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/format"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/template"
	"github.com/wedge-k8s/wedge/harness/proxy"
)

// observation is a compiled format.Observation. It has a value, writes or a kind.
type observation struct {
	place string
	// reads lists the words of its expressions that may be variables.
	reads []string

	value  *template.Expression
	writes *format.Writes
	kind   schema.GroupKind
	// Each of these is nil unless the file gives it.
	name, namespace, owner *template.Text
	labels                 map[string]*template.Text
	where                  *template.Expression
	one                    bool
}

func (c *compiler) addObservations() {
	names := c.file.Keys("observe")
	variables := template.Names{"probe": cel.StringType}
	for _, name := range names {
		c.declare(c.file.Line("observe", name), name)
		variables[name] = cel.DynType
		// Lint can then refuse a list that is used as one object.
		if spec := c.file.Observe[name]; spec.Value == "" && spec.Name == "" && !spec.One {
			variables[name] = cel.ListType(cel.DynType)
		}
	}
	c.withObservations = c.withTrial.With(variables)
	for _, name := range names {
		o := c.observation(c.file.Observe[name])
		for _, word := range o.reads {
			_, isObservation := c.file.Observe[word]
			if isObservation && c.story.observations[word] == nil {
				c.faults.Add(c.file.Line("observe", name), "%s uses %s, and an observation can use only those above it", name, word)
			}
		}
		c.story.observations[name] = o
	}
}

func (c *compiler) observation(spec format.Observation) *observation {
	c.checkObservation(spec)
	scope := c.withObservations
	o := &observation{place: c.place(spec.Line()), writes: spec.Writes, one: spec.One || spec.Name != "", labels: map[string]*template.Text{}}
	text := func(key string, source format.Template) *template.Text {
		if !spec.Has(key) {
			return nil
		}
		return scope.Text(spec.Line(key), string(source))
	}
	o.reads = scope.Reads(func() {
		o.name = text("name", spec.Name)
		o.namespace = text("namespace", spec.Namespace)
		o.owner = text("owner", spec.Owner)
		for key, value := range spec.Labels {
			o.labels[key] = scope.Text(spec.Line("labels", key), string(value))
		}
		if spec.Where != "" {
			o.where = scope.With(template.Names{o.item(): cel.DynType}).Condition(spec.Line("where"), string(spec.Where))
		}
		if spec.Value != "" {
			o.value = scope.Expression(spec.Line("value"), string(spec.Value))
		}
	})
	if spec.Kind != "" {
		o.kind = c.kind(spec.Line("kind"), spec.Kind)
	}
	return o
}

func (c *compiler) checkObservation(spec format.Observation) {
	var allowed []string
	switch {
	case spec.Kind != "":
		allowed = []string{"kind", "name", "namespace", "labels", "owner", "where", "one"}
	case spec.Writes != nil:
		allowed = []string{"writes", "where", "one"}
		c.checkWrites(spec.Writes)
	case spec.Value != "":
		allowed = []string{"value"}
	default:
		c.faults.Add(spec.Line(), "this needs a kind, writes or a value")
		return
	}
	for _, key := range spec.Keys() {
		if !slices.Contains(allowed, key) {
			c.faults.Add(spec.Line(key), "%s does not go with %s", key, allowed[0])
		}
	}
}

func (c *compiler) checkWrites(spec *format.Writes) {
	if spec.Has("client") {
		c.checkAmong(spec.Line("client"), "client", spec.Client, c.clients)
	}
	if spec.Resource != strings.ToLower(spec.Resource) || strings.ContainsAny(spec.Resource, "./") {
		c.faults.Add(spec.Line("resource"), "resource must be a lower-case plural with no group or subresource, such as pods")
	}
}

// item is the variable by which where knows what it judges.
func (o *observation) item() string {
	if o.writes != nil {
		return "write"
	}
	return "object"
}

func (o *observation) read(v *view) (any, error) {
	if o.value != nil {
		return o.value.Value(v.variable)
	}
	items, err := o.items(v)
	switch {
	case err != nil:
		return nil, err
	case !o.one:
		return items, nil
	case len(items) == 0:
		return nil, nil
	case len(items) > 1:
		return nil, template.Fail(o.place, fmt.Errorf("one %s was expected, and there are %d", o.item(), len(items)))
	}
	return items[0], nil
}

// items returns the selected objects or writes.
func (o *observation) items(v *view) ([]any, error) {
	candidates := o.objects
	if o.writes != nil {
		candidates = o.answeredWrites
	}
	all, err := candidates(v)
	if err != nil {
		return nil, err
	}
	kept := []any{}
	for _, item := range all {
		keep, err := o.where.Holds(template.Variables(v.variable).With(map[string]any{o.item(): item}))
		if err != nil {
			return nil, err
		}
		if keep {
			kept = append(kept, item)
		}
	}
	return kept, nil
}

func (o *observation) objects(v *view) ([]map[string]any, error) {
	s, err := o.selector(v)
	if err != nil {
		return nil, err
	}
	found, err := v.objects(o.kind, s.namespace, s.name)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(found, func(a, b unstructured.Unstructured) int { return cmp.Compare(a.GetName(), b.GetName()) })
	var selected []map[string]any
	for _, object := range found {
		ours := s.name != "" || object.GetNamespace() != "" || mentions(object.Object, v.trial.Name())
		owned := s.owner == "" || slices.ContainsFunc(object.GetOwnerReferences(), func(r metav1.OwnerReference) bool { return r.Name == s.owner })
		if ours && owned && s.labels.AsSelectorPreValidated().Matches(labels.Set(object.GetLabels())) {
			selected = append(selected, object.Object)
		}
	}
	return selected, nil
}

// selector is an observation's templates, filled in.
type selector struct {
	name, namespace, owner string
	labels                 labels.Set
}

func (o *observation) selector(v *view) (selector, error) {
	var errs []error
	fill := func(text *template.Text) string {
		if text == nil {
			return ""
		}
		filled, err := text.Fill(v.variable)
		if err == nil && filled == "" {
			// An empty name would select everything.
			err = template.Fail(o.place, errors.New("a name, namespace or owner is empty"))
		}
		errs = append(errs, err)
		return filled
	}
	s := selector{name: fill(o.name), namespace: cmp.Or(fill(o.namespace), v.trial.Name()), owner: fill(o.owner), labels: labels.Set{}}
	for key, text := range o.labels {
		value, err := text.Fill(v.variable)
		s.labels[key] = value
		errs = append(errs, err)
	}
	return s, cmp.Or(errs...)
}

func (o *observation) answeredWrites(v *view) ([]map[string]any, error) {
	wanted := o.writes
	var writes []map[string]any
	for _, m := range v.trial.stage().Writes() {
		if fits(wanted.Client, m.Client) && fits(wanted.Verb, m.Verb) && fits(wanted.Resource, m.Resource) &&
			fits(wanted.Subresource, m.Subresource) && fits(wanted.Status, m.Status) {
			writes = append(writes, map[string]any{
				"client": m.Client, "verb": m.Verb, "resource": m.Resource, "subresource": m.Subresource,
				"name": m.Name, "status": m.Status, "object": bodyOf(m.Request), "response": bodyOf(m),
			})
		}
	}
	return writes, nil
}

// fits reports whether a value is the wanted one, or none is wanted.
func fits[T comparable](wanted, value T) bool { return cmp.Or(wanted, value) == value }

// bodyOf is nil for a message with no body, or none that the proxy can read.
func bodyOf(m *proxy.Message) (body any) {
	_ = json.Unmarshal(m.JSON(), &body)
	return body
}
