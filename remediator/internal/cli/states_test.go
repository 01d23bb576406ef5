package cli_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"
)

// state is one entry of testdata/states.yaml, which describes the keys.
type state struct {
	Name          string
	Steps         []step
	Why           string
	Says          []string
	Healthy, Last bool

	namespace string
}

type step struct {
	Create                            map[string]any
	Await, Has, Gone, Refused, Delete string
	Policy                            metav1.DeletionPropagation
	Status                            string
	Patch                             map[string]any
}

func readStates(t *testing.T) []state {
	data, err := os.ReadFile(filepath.Join("testdata", "states.yaml"))
	check(t, err)
	var written []json.RawMessage
	check(t, yaml.Unmarshal(data, &written))
	states := make([]state, len(written))
	for i := range states {
		states[i].namespace = fmt.Sprintf("state-%02d", i)
		text := strings.ReplaceAll(string(written[i]), "$N", states[i].namespace)
		check(t, yaml.Unmarshal([]byte(text), &states[i], yaml.DisallowUnknownFields))
	}
	return states
}

// enter plays a state's steps.
func (b *bed) enter(t *testing.T, s state) {
	ctx := t.Context()
	b.create(t, "", map[string]any{"apiVersion": "v1", "kind": "Namespace", "metadata": map[string]any{"name": s.namespace}})
	for _, step := range s.Steps {
		switch {
		case step.Create != nil:
			b.create(t, s.namespace, step.Create)
		case step.Await != "":
			eventually(t, func() (bool, string) {
				text, err := json.Marshal(b.find(t, s.namespace, step.Await))
				check(t, err)
				// Coming second, this patches whatever made the text appear.
				if step.Status != "" {
					b.patchAll(t, s, step)
				}
				return strings.Contains(string(text), step.Has), fmt.Sprintf("%s lacks %s: %s", step.Await, step.Has, text)
			})
		case step.Gone != "":
			eventually(t, func() (bool, string) {
				return len(b.find(t, s.namespace, step.Gone)) == 0, step.Gone + " is still there"
			})
		case step.Refused != "":
			eventually(t, func() (bool, string) {
				err := b.client.Delete(ctx, b.find(t, s.namespace, step.Refused)[0], client.DryRunAll)
				return errors.IsInternalError(err), fmt.Sprintf("deleting %s gives %v", step.Refused, err)
			})
		case step.Delete != "":
			check(t, b.client.Delete(ctx, b.find(t, s.namespace, step.Delete)[0], client.PropagationPolicy(cmp.Or(step.Policy, metav1.DeletePropagationBackground))))
		default:
			b.patchAll(t, s, step)
		}
	}
}

func (b *bed) patchAll(t *testing.T, s state, step step) {
	for _, o := range b.find(t, s.namespace, step.Status) {
		b.patchStatus(t, o, step.Patch)
	}
}

func (b *bed) create(t *testing.T, namespace string, fields map[string]any) {
	status := fields["status"]
	o := &unstructured.Unstructured{Object: fields}
	o.SetNamespace(namespace) // the client leaves it out for a kind that has none
	check(t, b.client.Create(t.Context(), o))
	if status != nil {
		b.patchStatus(t, o, status)
	}
}

func (b *bed) patchStatus(t *testing.T, o client.Object, status any) {
	patch, err := json.Marshal(map[string]any{"status": status})
	check(t, err)
	patch = bytes.ReplaceAll(patch, []byte("$TIME"), []byte(time.Now().UTC().Format(time.RFC3339)))
	check(t, b.client.Status().Patch(t.Context(), o, client.RawPatch(types.MergePatchType, patch)))
}

// find returns the object called KIND/NAME, or all of a KIND that belong to the state.
func (b *bed) find(t *testing.T, namespace, called string) []*unstructured.Unstructured {
	resource, name, _ := strings.Cut(called, "/")
	kind, err := b.mapper.KindFor(schema.ParseGroupResource(resource).WithVersion(""))
	check(t, err)
	var list unstructured.UnstructuredList
	list.SetGroupVersionKind(kind)
	check(t, b.client.List(t.Context(), &list, client.InNamespace(namespace)))
	var found []*unstructured.Unstructured
	for _, o := range list.Items {
		if o.GetName() == name || name == "" && (o.GetNamespace() == namespace || o.GetLabels()["pool"] == namespace) {
			found = append(found, &o)
		}
	}
	return found
}
