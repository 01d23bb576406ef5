package manifests

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const servedDeadline = 2 * time.Minute

// awaitServed waits until clients can discover every served version of the CRDs.
func (a applier) awaitServed(ctx context.Context, crds []*unstructured.Unstructured) error {
	for _, crd := range crds {
		var lacking error
		err := wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, servedDeadline, true, func(ctx context.Context) (bool, error) {
			lacking = a.served(ctx, crd.GetName())
			return lacking == nil, nil
		})
		if err != nil {
			return fmt.Errorf("waiting for CRD %s: %w (%w)", crd.GetName(), err, lacking)
		}
	}
	return nil
}

func (a applier) served(ctx context.Context, name string) error {
	object := new(unstructured.Unstructured)
	object.SetGroupVersionKind(apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition"))
	if err := a.client.Get(ctx, client.ObjectKey{Name: name}, object); err != nil {
		return err
	}
	var crd apiextensionsv1.CustomResourceDefinition
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &crd); err != nil {
		return err
	}
	established := slices.IndexFunc(crd.Status.Conditions, func(c apiextensionsv1.CustomResourceDefinitionCondition) bool {
		return c.Type == apiextensionsv1.Established && c.Status == apiextensionsv1.ConditionTrue
	})
	if established < 0 {
		return errors.New("it is not established")
	}
	if err := a.discoverable(&crd); err != nil {
		return err
	}

	// For five seconds after a CRD is established, the API server sleeps two
	// seconds in every create, so that other API servers can catch up. There are
	// none, and the sleep would skew a lane's first trial, so date the condition back.
	path := fmt.Sprintf("/status/conditions/%d", established)
	patch := fmt.Appendf(nil, `[{"op":"test","path":"%s/type","value":"Established"},{"op":"replace","path":"%[1]s/lastTransitionTime","value":%q}]`,
		path, time.Now().Add(-time.Minute).UTC().Format(time.RFC3339))
	return a.client.Status().Patch(ctx, object, client.RawPatch(types.JSONPatchType, patch))
}

// discoverable checks both forms of discovery: clients read either, and the API server updates one after the other.
func (a applier) discoverable(crd *apiextensionsv1.CustomResourceDefinition) error {
	_, aggregated, _, err := a.discovery.GroupsAndMaybeResources()
	if err != nil {
		return err
	}
	for _, version := range crd.Spec.Versions {
		if !version.Served {
			continue
		}
		groupVersion := schema.GroupVersion{Group: crd.Spec.Group, Version: version.Name}
		listed, err := a.discovery.ServerResourcesForGroupVersion(groupVersion.String())
		if err != nil {
			return err
		}
		// An older API server has no aggregated form.
		inAggregated := aggregated == nil || lists(aggregated[groupVersion], crd.Spec.Names.Plural)
		if !inAggregated || !lists(listed, crd.Spec.Names.Plural) {
			return fmt.Errorf("discovery does not list it in %s", groupVersion)
		}
	}
	return nil
}

func lists(list *metav1.APIResourceList, resource string) bool {
	return list != nil && slices.ContainsFunc(list.APIResources, func(r metav1.APIResource) bool { return r.Name == resource })
}
