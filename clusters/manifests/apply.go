package manifests

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/retry"
)

// Apply creates the objects in order, replacing those that exist, and returns
// once every CRD among them is served. An object may be of a kind that an earlier
// one defines. A namespaced object that names no namespace goes into "default".
func Apply(ctx context.Context, config *rest.Config, objects ...*unstructured.Unstructured) error {
	config = rest.CopyConfig(config)
	config.WarningHandler = rest.NoWarnings{}
	var a applier
	var err error
	if a.client, err = dynamic.NewForConfig(config); err != nil {
		return err
	}
	if a.discovery, err = discovery.NewDiscoveryClientForConfig(config); err != nil {
		return err
	}
	var pending []string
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
			pending = append(pending, object.GetName())
		}
	}
	return a.awaitServed(ctx, pending)
}

type applier struct {
	client    dynamic.Interface
	discovery *discovery.DiscoveryClient
}

func (a applier) apply(ctx context.Context, object *unstructured.Unstructured) error {
	resource, err := a.resourceOf(ctx, object)
	if err != nil {
		return err
	}
	if _, err := resource.Create(ctx, object, metav1.CreateOptions{}); !apierrors.IsAlreadyExists(err) {
		return err
	}
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		existing, err := resource.Get(ctx, object.GetName(), metav1.GetOptions{})
		if err != nil {
			return err
		}
		object.SetResourceVersion(existing.GetResourceVersion())
		if object.GetFinalizers() == nil {
			object.SetFinalizers(existing.GetFinalizers())
		}
		_, err = resource.Update(ctx, object, metav1.UpdateOptions{})
		return err
	})
}

// resourceOf asks the API server every time: a cached answer would lack the kinds just defined.
func (a applier) resourceOf(ctx context.Context, object *unstructured.Unstructured) (dynamic.ResourceInterface, error) {
	path := "/apis/" + object.GetAPIVersion()
	if !strings.Contains(object.GetAPIVersion(), "/") {
		path = "/api/" + object.GetAPIVersion()
	}
	var served metav1.APIResourceList
	if err := a.discovery.RESTClient().Get().AbsPath(path).Do(ctx).Into(&served); err != nil && !apierrors.IsNotFound(err) {
		return nil, err
	}
	for _, r := range served.APIResources {
		if r.Kind != object.GetKind() || strings.Contains(r.Name, "/") {
			continue
		}
		resource := a.client.Resource(object.GroupVersionKind().GroupVersion().WithResource(r.Name))
		if r.Namespaced {
			return resource.Namespace(cmp.Or(object.GetNamespace(), metav1.NamespaceDefault)), nil
		}
		return resource, nil
	}
	return nil, fmt.Errorf("the cluster does not serve %s in %s", object.GetKind(), object.GetAPIVersion())
}
