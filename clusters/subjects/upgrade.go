package subjects

import (
	"context"
	"fmt"
	"slices"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// dropObsoleteCRDs clears the way for an upgrade to the objects. The API server refuses
// a CRD that lacks a version in which objects may be stored, so an unused one is deleted first.
func dropObsoleteCRDs(ctx context.Context, admin client.Client, objects []*unstructured.Unstructured) error {
	for _, object := range objects {
		if object.GetKind() != "CustomResourceDefinition" {
			continue
		}
		if err := dropIfObsolete(ctx, admin, object); err != nil {
			return err
		}
	}
	return nil
}

func dropIfObsolete(ctx context.Context, admin client.Client, next *unstructured.Unstructured) error {
	var present, wanted apiextensionsv1.CustomResourceDefinition
	if err := admin.Get(ctx, client.ObjectKey{Name: next.GetName()}, &present); err != nil {
		return client.IgnoreNotFound(err)
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(next.Object, &wanted); err != nil {
		return err
	}
	for _, stored := range present.Status.StoredVersions {
		if !slices.ContainsFunc(wanted.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Name == stored }) {
			return dropUnusedCRD(ctx, admin, &present, stored)
		}
	}
	return nil
}

func dropUnusedCRD(ctx context.Context, admin client.Client, crd *apiextensionsv1.CustomResourceDefinition, version string) error {
	var objects unstructured.UnstructuredList
	objects.SetGroupVersionKind(schema.GroupVersionKind{Group: crd.Spec.Group, Version: version, Kind: crd.Spec.Names.Kind + "List"})
	if err := admin.List(ctx, &objects, client.Limit(1)); err != nil {
		return err
	}
	if len(objects.Items) > 0 {
		return fmt.Errorf("%s are stored as %s, which the new version does not serve: the upgrade needs a step in between", crd.Name, version)
	}
	if err := admin.Delete(ctx, crd); err != nil {
		return err
	}
	return wait.PollUntilContextCancel(ctx, 50*time.Millisecond, true, func(ctx context.Context) (bool, error) {
		return apierrors.IsNotFound(admin.Get(ctx, client.ObjectKeyFromObject(crd), crd)), nil
	})
}
