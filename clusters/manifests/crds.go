package manifests

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
)

const servedDeadline = 2 * time.Minute

// awaitServed waits until clients can discover every served version of the named CRDs.
func (a applier) awaitServed(ctx context.Context, names []string) error {
	for _, name := range names {
		var lacking error
		err := wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, servedDeadline, true, func(ctx context.Context) (bool, error) {
			lacking = a.served(ctx, name)
			return lacking == nil, nil
		})
		if err != nil {
			return fmt.Errorf("waiting for CRD %s: %w (%w)", name, err, lacking)
		}
	}
	return nil
}

func (a applier) served(ctx context.Context, name string) error {
	crds := a.client.Resource(apiextensionsv1.SchemeGroupVersion.WithResource("customresourcedefinitions"))
	object, err := crds.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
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

	// Clients read either form of discovery, and the API server updates them one after the other.
	_, aggregated, _, err := a.discovery.GroupsAndMaybeResources()
	if err != nil {
		return err
	}
	for _, version := range crd.Spec.Versions {
		if !version.Served {
			continue
		}
		groupVersion := crd.Spec.Group + "/" + version.Name
		listed, err := a.discovery.ServerResourcesForGroupVersion(groupVersion)
		if err != nil {
			return err
		}
		found := aggregated == nil
		for gv, list := range aggregated {
			found = found || gv.String() == groupVersion && lists(list, crd.Spec.Names.Plural)
		}
		if !found || !lists(listed, crd.Spec.Names.Plural) {
			return fmt.Errorf("discovery does not list it in %s", groupVersion)
		}
	}

	// For five seconds after a CRD is established, the API server sleeps two
	// seconds in every create, for the sake of peers that this one does not have.
	// That would skew the timing of a lane's first trial.
	path := fmt.Sprintf("/status/conditions/%d", established)
	patch := fmt.Sprintf(`[{"op":"test","path":"%s/type","value":"Established"},{"op":"replace","path":"%[1]s/lastTransitionTime","value":%q}]`,
		path, time.Now().Add(-time.Minute).UTC().Format(time.RFC3339))
	_, err = crds.Patch(ctx, name, types.JSONPatchType, []byte(patch), metav1.PatchOptions{}, "status")
	return err
}

func lists(list *metav1.APIResourceList, resource string) bool {
	return slices.ContainsFunc(list.APIResources, func(r metav1.APIResource) bool { return r.Name == resource })
}
