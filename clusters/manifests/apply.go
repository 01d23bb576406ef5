package manifests

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// fieldOwner is the same for every version of a subject, so that an upgrade removes the fields that it no longer sets.
const fieldOwner = client.FieldOwner("wedge")

// Apply applies the objects in order, on the server's side, and returns once
// every CRD among them is served. An object may be of a kind that an earlier one
// defines. A namespaced object that names no namespace goes into "default".
func Apply(ctx context.Context, config *rest.Config, objects ...*unstructured.Unstructured) error {
	a, err := newApplier(config)
	if err != nil {
		return err
	}
	var pending []*unstructured.Unstructured
	for _, object := range objects {
		isCRD := object.GetKind() == "CustomResourceDefinition"
		if !isCRD {
			if err := a.awaitServed(ctx, pending); err != nil {
				return err
			}
			pending = nil
		}
		if err := a.apply(ctx, object.DeepCopy()); err != nil {
			return fmt.Errorf("applying %s %s: %w", object.GetKind(), object.GetName(), err)
		}
		if isCRD {
			pending = append(pending, object)
		}
	}
	return a.awaitServed(ctx, pending)
}

type applier struct {
	client    client.Client
	discovery *discovery.DiscoveryClient
}

func newApplier(config *rest.Config) (a applier, err error) {
	config = rest.CopyConfig(config)
	config.WarningHandler = rest.NoWarnings{}
	a.client, err = client.New(config, client.Options{})
	if err != nil {
		return a, err
	}
	a.discovery, err = discovery.NewDiscoveryClientForConfig(config)
	return a, err
}

func (a applier) apply(ctx context.Context, object *unstructured.Unstructured) error {
	namespaced, err := a.client.IsObjectNamespaced(object)
	if meta.IsNoMatchError(err) {
		return fmt.Errorf("the cluster does not serve %s in %s", object.GetKind(), object.GetAPIVersion())
	}
	if err != nil {
		return err
	}
	if namespaced && object.GetNamespace() == "" {
		object.SetNamespace(metav1.NamespaceDefault)
	}
	// Only a create can have its name generated.
	if object.GetName() == "" {
		return a.client.Create(ctx, object, fieldOwner)
	}
	// An object that was saved from a cluster has these, and an apply refuses them.
	object.SetManagedFields(nil)
	object.SetUID("")
	return a.client.Apply(ctx, client.ApplyConfigurationFromUnstructured(object), fieldOwner, client.ForceOwnership)
}
