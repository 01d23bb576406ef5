package subjects

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/internal/webhooks"
	"github.com/wedge-k8s/wedge/clusters/manifests"
)

// objects returns the description's objects at the binary's version, less those that it skips.
func (d Description) objects(binary clusters.Binary) ([]*unstructured.Unstructured, error) {
	objects, err := readManifests(binary, d.Install)
	if err != nil {
		return nil, err
	}
	inline, err := manifests.Decode([]byte(d.Manifests))
	if err != nil {
		return nil, err
	}
	objects = slices.DeleteFunc(append(objects, inline...), func(o *unstructured.Unstructured) bool { return slices.Contains(d.Skip, o.GetName()) })
	err = dropWebhooks(objects, func(name string, _ []admissionv1.RuleWithOperations) bool { return slices.Contains(d.Skip, name) })
	return objects, err
}

func readManifests(binary clusters.Binary, paths []string) (objects []*unstructured.Unstructured, err error) {
	for _, path := range paths {
		found, err := manifests.ReadDir(filepath.Join(binary.Manifests, path))
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s %s has no %s", binary.Name, binary.Version, path)
		}
		if err != nil {
			return nil, fmt.Errorf("reading the manifests of %s %s: %w", binary.Name, binary.Version, err)
		}
		objects = append(objects, found...)
	}
	return objects, nil
}

func dropWebhooks(objects []*unstructured.Unstructured, unwanted func(name string, rules []admissionv1.RuleWithOperations) bool) error {
	for _, object := range objects {
		if err := webhooks.Drop(object, unwanted); err != nil {
			return err
		}
	}
	return nil
}

// apply installs the objects that a subject outside the cluster can use. Webhook
// configurations come last, since their server is not yet running.
func (in *installation) apply(ctx context.Context, objects []*unstructured.Unstructured) error {
	var definitions, others, configurations []*unstructured.Unstructured
	for _, object := range objects {
		switch object.GroupVersionKind().GroupKind().String() {
		case "Pod", "Deployment.apps", "StatefulSet.apps", "DaemonSet.apps", "ReplicaSet.apps", "Job.batch", "CronJob.batch":
			// The subject takes the place of these.
		case "APIService.apiregistration.k8s.io":
			// With no pod behind it, discovery would fail for every client.
		case "Namespace":
			definitions = append(definitions, object)
		case "CustomResourceDefinition.apiextensions.k8s.io":
			definitions = append(definitions, withoutDescriptions(object))
		case "MutatingWebhookConfiguration.admissionregistration.k8s.io", "ValidatingWebhookConfiguration.admissionregistration.k8s.io":
			configurations = append(configurations, object)
		default:
			others = append(others, object)
		}
	}
	if len(objects) == 0 && in.Lease == "" {
		return nil
	}
	if err := dropObsoleteCRDs(ctx, in.admin, definitions); err != nil {
		return err
	}
	definitions = append(in.impliedNamespaces(objects), definitions...)
	if err := manifests.Apply(ctx, in.site.Cluster.Config(), definitions...); err != nil {
		return err
	}
	others = slices.DeleteFunc(others, in.isUnserved)
	return manifests.Apply(ctx, in.site.Cluster.Config(), append(others, configurations...)...)
}

// impliedNamespaces returns those that the objects and the Lease are in, since manifests often leave them to the user.
func (in *installation) impliedNamespaces(objects []*unstructured.Unstructured) (namespaces []*unstructured.Unstructured) {
	names := sets.New(in.lease().Namespace)
	for _, object := range objects {
		names.Insert(object.GetNamespace())
	}
	for _, name := range sets.List(names.Delete("", "default", "kube-system")) {
		namespaces = append(namespaces, &unstructured.Unstructured{Object: map[string]any{
			"apiVersion": "v1", "kind": "Namespace", "metadata": map[string]any{"name": name},
		}})
	}
	return namespaces
}

// isUnserved reports, and logs, that the cluster lacks the object's kind.
func (in *installation) isUnserved(object *unstructured.Unstructured) bool {
	_, err := in.admin.IsObjectNamespaced(object)
	if !meta.IsNoMatchError(err) {
		return false
	}
	logTo(in.site, "the %s %s is not installed, since the cluster does not serve that kind in %s", object.GetKind(), object.GetName(), object.GetAPIVersion())
	return true
}

// logTo adds a line of wedge's own to the subject's log.
func logTo(site clusters.Site, format string, args ...any) {
	if site.Log != nil {
		fmt.Fprintf(site.Log, "wedge: "+format+"\n", args...)
	}
}
