package subjects

import (
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensions "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset/typed/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/manifests"
)

// applyKueueManifests installs that version's CRDs and webhooks, pointed at url.
func applyKueueManifests(ctx context.Context, site clusters.Site, certs map[string][]byte, url string) error {
	secret, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&corev1.Secret{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"},
		ObjectMeta: metav1.ObjectMeta{Namespace: kueueNamespace, Name: "kueue-webhook-server-cert"},
		Data:       certs,
	})
	if err != nil {
		return err
	}
	namespace := map[string]any{"apiVersion": "v1", "kind": "Namespace", "metadata": map[string]any{"name": kueueNamespace}}
	clientConfig := func(path string) map[string]any {
		return map[string]any{"url": url + path, "caBundle": base64.StdEncoding.EncodeToString(certs["ca.crt"])}
	}
	crds, err := readKueueCRDs(filepath.Join(site.Binary.Manifests, kueueCRDs), clientConfig)
	if err != nil {
		return err
	}
	webhooks, err := readKueueWebhooks(filepath.Join(site.Binary.Manifests, kueueWebhooks), clientConfig)
	if err != nil {
		return err
	}
	if err := dropObsoleteCRDs(ctx, site.Cluster.Config(), crds); err != nil {
		return err
	}
	return manifests.Apply(ctx, site.Cluster.Config(), slices.Concat([]*unstructured.Unstructured{{Object: namespace}, {Object: secret}}, crds, webhooks)...)
}

// conversionPatch finds, in Kueue's kustomization, the CRDs that have a conversion webhook.
var conversionPatch = regexp.MustCompile(`(?m)^\s*- (?:path: )?patches/webhook_in_(\w+)\.yaml`)

func readKueueCRDs(dir string, clientConfig func(path string) map[string]any) ([]*unstructured.Unstructured, error) {
	crds, err := manifests.ReadDir(filepath.Join(dir, "bases"))
	if err != nil {
		return nil, err
	}
	kustomization, err := os.ReadFile(filepath.Join(dir, "kustomization.yaml"))
	if err != nil {
		return nil, err
	}
	for _, patch := range conversionPatch.FindAllSubmatch(kustomization, -1) {
		for _, crd := range crds {
			if crd.GetName() != string(patch[1])+".kueue.x-k8s.io" {
				continue
			}
			conversion := map[string]any{
				"strategy": "Webhook",
				"webhook":  map[string]any{"clientConfig": clientConfig("/convert"), "conversionReviewVersions": []any{"v1"}},
			}
			if err := unstructured.SetNestedMap(crd.Object, conversion, "spec", "conversion"); err != nil {
				return nil, err
			}
		}
	}
	return crds, nil
}

// readKueueWebhooks keeps the webhooks for Jobs and for Kueue's own kinds. The
// others are for integrations that are off, and would refuse every pod.
func readKueueWebhooks(file string, clientConfig func(path string) map[string]any) ([]*unstructured.Unstructured, error) {
	configurations, err := manifests.ReadDir(file)
	if err != nil {
		return nil, err
	}
	for _, configuration := range configurations {
		all, _, _ := unstructured.NestedSlice(configuration.Object, "webhooks")
		var kept []any
		for _, entry := range all {
			fields, _ := entry.(map[string]any)
			var webhook admissionv1.ValidatingWebhook
			if err := runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &webhook); err != nil {
				return nil, fmt.Errorf("%s: %w", kueueWebhooks, err)
			}
			service := webhook.ClientConfig.Service
			if service != nil && service.Path != nil && slices.ContainsFunc(webhook.Rules, func(rule admissionv1.RuleWithOperations) bool {
				return slices.Contains(rule.APIGroups, "batch") || slices.Contains(rule.APIGroups, "kueue.x-k8s.io")
			}) {
				fields["clientConfig"] = clientConfig(*service.Path)
				kept = append(kept, fields)
			}
		}
		configuration.SetName("kueue-" + configuration.GetName())
		configuration.Object["webhooks"] = kept
	}
	return configurations, nil
}

// dropObsoleteCRDs clears the way for an upgrade. The API server refuses a CRD
// that lacks a version in which objects may be stored, so an unused one is deleted first.
func dropObsoleteCRDs(ctx context.Context, config *rest.Config, crds []*unstructured.Unstructured) error {
	client, err := apiextensions.NewForConfig(config)
	if err != nil {
		return err
	}
	for _, next := range crds {
		present, err := client.CustomResourceDefinitions().Get(ctx, next.GetName(), metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			continue
		} else if err != nil {
			return err
		}
		var wanted apiextensionsv1.CustomResourceDefinition
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(next.Object, &wanted); err != nil {
			return err
		}
		for _, stored := range present.Status.StoredVersions {
			if !slices.ContainsFunc(wanted.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Name == stored }) {
				resource := schema.GroupVersionResource{Group: present.Spec.Group, Version: stored, Resource: present.Spec.Names.Plural}
				if err := dropUnusedCRD(ctx, config, client.CustomResourceDefinitions(), resource); err != nil {
					return err
				}
				break
			}
		}
	}
	return nil
}

func dropUnusedCRD(ctx context.Context, config *rest.Config, crds apiextensions.CustomResourceDefinitionInterface, resource schema.GroupVersionResource) error {
	name := resource.GroupResource().String()
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return err
	}
	objects, err := client.Resource(resource).List(ctx, metav1.ListOptions{Limit: 1})
	if err != nil {
		return err
	}
	if len(objects.Items) > 0 {
		return fmt.Errorf("%s are stored as %s, which the new version does not serve: the upgrade needs a step in between", name, resource.Version)
	}
	if err := crds.Delete(ctx, name, metav1.DeleteOptions{}); err != nil {
		return err
	}
	return wait.PollUntilContextCancel(ctx, 50*time.Millisecond, true, func(ctx context.Context) (bool, error) {
		_, err := crds.Get(ctx, name, metav1.GetOptions{})
		return apierrors.IsNotFound(err), nil
	})
}
