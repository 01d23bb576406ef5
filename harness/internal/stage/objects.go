package stage

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/wedge-k8s/wedge/harness/proxy"
)

// ref is the address of an object that the timeline has seen.
type ref struct {
	resource        schema.GroupVersionResource
	namespace, name string
}

func refOf(m *proxy.Message) ref {
	return ref{schema.GroupVersionResource{Group: m.Group, Version: m.Version, Resource: m.Resource}, m.Namespace, m.Name}
}

func (r ref) in(c dynamic.Interface) dynamic.ResourceInterface {
	return c.Resource(r.resource).Namespace(r.namespace)
}

// furnishes reports whether a full cluster keeps such an object in every namespace, and would put it back.
func (r ref) furnishes() bool {
	return r.resource.Resource == "serviceaccounts" && r.name == "default" || r.resource.Resource == "configmaps" && r.name == "kube-root-ca.crt"
}

// refs returns, once each and in order, the stored objects of the messages that wanted accepts.
func (s *Stage) refs(wanted func(*proxy.Message) bool) []ref {
	var refs []ref
	seen := map[ref]int{}
	for _, m := range s.timeline.Messages() {
		if m.Name == "" || m.Resource == "" || m.Resource == "events" || strings.HasSuffix(m.Resource, "reviews") || !wanted(m) {
			continue
		}
		key := refOf(m)
		key.resource.Version = ""
		if at, ok := seen[key]; ok {
			refs[at] = refOf(m) // The version last used is the one in which the subject sees it.
		} else {
			seen[key], refs = len(refs), append(refs, refOf(m))
		}
	}
	return refs
}

// Objects reads every object that the trial has written or been told of, and that still exists.
func (s *Stage) Objects(ctx context.Context, admin dynamic.Interface) ([]unstructured.Unstructured, error) {
	var objects []unstructured.Unstructured
	for _, r := range s.refs(func(m *proxy.Message) bool {
		return (m.Kind == proxy.Event || m.IsWrite() && succeeded(m)) && m.Resource != "leases" && !confidential(m.Resource, "")
	}) {
		object, err := r.in(admin).Get(ctx, r.name, metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			continue
		} else if err != nil {
			return objects, fmt.Errorf("reading %s %s: %w", r.resource.Resource, r.name, err)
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
func (s *Stage) Sweep(ctx context.Context, admin dynamic.Interface, subject string) error {
	gone := map[ref]bool{}
	for {
		made := slices.DeleteFunc(s.refs(func(m *proxy.Message) bool {
			return m.Kind == proxy.Response && m.Status == http.StatusCreated && m.Subresource == "" && m.Resource != "namespaces" ||
				m.Event == "ADDED" && m.Namespace == s.Name()
		}), func(r ref) bool { return gone[r] || r.furnishes() })
		if len(made) == 0 {
			return nil
		}
		// Owners were made before what they own, and go first so that they replace nothing.
		for _, r := range made {
			if err := remove(ctx, r.in(admin), r.name); err != nil {
				return fmt.Errorf("deleting %s %s: %w", r.resource.Resource, r.name, err)
			}
		}
		if err := s.tap.Quiet(ctx, subject, 4*breath); err != nil {
			return err
		}
		for _, r := range made {
			_, err := r.in(admin).Get(ctx, r.name, metav1.GetOptions{})
			gone[r] = apierrors.IsNotFound(err)
		}
	}
}

func remove(ctx context.Context, in dynamic.ResourceInterface, name string) error {
	err := in.Delete(ctx, name, metav1.DeleteOptions{GracePeriodSeconds: new(int64(0)), PropagationPolicy: new(metav1.DeletePropagationBackground)})
	if err == nil {
		_, err = in.Patch(ctx, name, types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`), metav1.PatchOptions{})
	}
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
