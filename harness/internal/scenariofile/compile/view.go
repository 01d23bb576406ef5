package compile

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/template"
)

// view is the cluster as expressions see it at one moment. It reads each
// observation at most once, and only if it is asked for. One goroutine uses it.
type view struct {
	trial *trial
	// objects returns those of a kind in a namespace, or only the one of a name.
	objects func(kind schema.GroupKind, namespace, name string) ([]unstructured.Unstructured, error)
	read    map[string]any
	// reading lists the observations that are under way, each waiting for the next.
	reading []string
}

// present reads straight from the API server, unseen by the schedule.
func (t *trial) present(ctx context.Context) *view {
	return &view{trial: t, read: map[string]any{}, objects: func(kind schema.GroupKind, namespace, name string) ([]unstructured.Unstructured, error) {
		objects, err := readObjects(ctx, t.stage().Admin(), kind, namespace, name)
		if err != nil {
			return nil, fmt.Errorf("reading %s: %w", kind, err)
		}
		return objects, nil
	}}
}

// past reads a state that the cluster has passed through.
func (t *trial) past(watched []schema.GroupKind, state []unstructured.Unstructured) *view {
	return &view{trial: t, read: map[string]any{}, objects: func(kind schema.GroupKind, _, name string) ([]unstructured.Unstructured, error) {
		if !slices.Contains(watched, kind) {
			return nil, fmt.Errorf("%s is not among the watched kinds", kind)
		}
		var objects []unstructured.Unstructured
		for _, object := range state {
			if object.GroupVersionKind().GroupKind() == kind && (name == "" || object.GetName() == name) {
				objects = append(objects, object)
			}
		}
		return objects, nil
	}}
}

func (v *view) variable(name string) (any, error) {
	o := v.trial.story.observations[name]
	if o == nil {
		return v.trial.variable(name)
	}
	if value, ok := v.read[name]; ok {
		return value, nil
	}
	if slices.Contains(v.reading, name) {
		return nil, template.At(o.place, fmt.Errorf("%s uses itself", name))
	}
	v.reading = append(v.reading, name)
	value, err := o.read(v)
	v.reading = v.reading[:len(v.reading)-1]
	if err == nil {
		v.read[name] = value
	}
	return value, err
}

func readObjects(ctx context.Context, admin client.Client, kind schema.GroupKind, namespace, name string) ([]unstructured.Unstructured, error) {
	mapping, err := admin.RESTMapper().RESTMapping(kind)
	if err != nil {
		return nil, err
	}
	if name == "" {
		var list unstructured.UnstructuredList
		list.SetGroupVersionKind(mapping.GroupVersionKind)
		err := admin.List(ctx, &list, client.InNamespace(namespace))
		return list.Items, err
	}
	var object unstructured.Unstructured
	object.SetGroupVersionKind(mapping.GroupVersionKind)
	if err := admin.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, &object); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return []unstructured.Unstructured{object}, nil
}

// mentions reports whether any string within a value of JSON holds the word.
func mentions(value any, word string) bool {
	switch value := value.(type) {
	case string:
		return strings.Contains(value, word)
	case []any:
		return slices.ContainsFunc(value, func(item any) bool { return mentions(item, word) })
	case map[string]any:
		for _, item := range value {
			if mentions(item, word) {
				return true
			}
		}
	}
	return false
}
