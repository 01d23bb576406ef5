package stage

import (
	"context"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/harness/proxy"
)

// sweepQuiet is how long the subjects must be silent before a sweep checks what is left.
const sweepQuiet = 60 * time.Millisecond

// objectRef is the address of an object.
type objectRef struct {
	resource        schema.GroupVersionResource
	namespace, name string
}

func refOf(m *proxy.Message) objectRef {
	return objectRef{schema.GroupVersionResource{Group: m.Group, Version: m.Version, Resource: m.Resource}, m.Namespace, m.Name}
}

func (r objectRef) in(c dynamic.Interface) dynamic.ResourceInterface {
	return c.Resource(r.resource).Namespace(r.namespace)
}

// isNamespaceDefault reports whether a full cluster keeps such an object in every namespace, and would put it back.
func (r objectRef) isNamespaceDefault() bool {
	switch r.resource.Resource {
	case "serviceaccounts":
		return r.name == "default"
	case "configmaps":
		return r.name == "kube-root-ca.crt"
	}
	return false
}

// Objects reads every object that the trial has written or been told of, and that still exists.
func (s *Stage) Objects(ctx context.Context) ([]unstructured.Unstructured, error) {
	var objects []unstructured.Unstructured
	for _, tracked := range s.ledger.tracked() {
		ref := tracked.ref
		if ref.resource.Resource == "leases" || confidential(ref.resource.Resource, "") {
			continue
		}
		object, err := ref.in(s.Dynamic()).Get(ctx, ref.name, metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			continue
		}
		if err != nil {
			return objects, fmt.Errorf("reading %s %s: %w", ref.resource.Resource, ref.name, err)
		}
		object.SetManagedFields(nil)
		objects = append(objects, *object)
	}
	return objects, nil
}

// Touch makes an ordinary write to the object that a message is about.
func Touch(ctx context.Context, through dynamic.Interface, m *proxy.Message) error {
	patch := fmt.Sprintf(`{"metadata":{"annotations":{"wedge-k8s.github.io/touched":"%d"}}}`, metav1.Now().UnixNano())
	_, err := refOf(m).in(through).Patch(ctx, m.Name, types.MergePatchType, []byte(patch), metav1.PatchOptions{})
	return err
}

// Sweep deletes whatever was created during the trial, finalizers or not.
// Controllers may replace what is deleted, so it goes on until none of it is
// left and nothing new has come. The tap must still be open.
func (s *Stage) Sweep(ctx context.Context, subjects []string) error {
	// swept holds, for each object that was seen to be gone, its creations until then.
	swept := map[objectRef]int{}
	for {
		left := slices.DeleteFunc(s.ledger.tracked(), func(o trackedObject) bool {
			return o.creations == swept[o.ref] || o.ref.isNamespaceDefault()
		})
		if len(left) == 0 {
			return nil
		}
		// Owners were made before what they own, and go first so that they replace nothing.
		for _, object := range left {
			if err := s.remove(ctx, object.ref); err != nil {
				return fmt.Errorf("deleting %s %s: %w", object.ref.resource.Resource, object.ref.name, err)
			}
		}
		if err := s.WaitForQuiet(ctx, subjects, sweepQuiet); err != nil {
			return err
		}
		for _, object := range left {
			_, err := object.ref.in(s.Dynamic()).Get(ctx, object.ref.name, metav1.GetOptions{})
			if apierrors.IsNotFound(err) {
				swept[object.ref] = object.creations
			}
		}
	}
}

func (s *Stage) remove(ctx context.Context, ref objectRef) error {
	resource := ref.in(s.Dynamic())
	options := metav1.DeleteOptions{GracePeriodSeconds: new(int64(0)), PropagationPolicy: new(metav1.DeletePropagationBackground)}
	err := resource.Delete(ctx, ref.name, options)
	if err == nil {
		_, err = resource.Patch(ctx, ref.name, types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`), metav1.PatchOptions{})
	}
	return client.IgnoreNotFound(err)
}
