package scaffold

import (
	"bytes"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/wedge-k8s/wedge/clusters/manifests"
)

// sample is the object that a first workload creates.
type sample struct {
	object *unstructured.Unstructured
	// origin says where it came from, for a comment.
	origin string
}

// findSample prefers an object of the controller's own kinds from the
// checkout's samples, and then an empty one of the first such kind.
func findSample(checkout string, install []string) sample {
	files := os.DirFS(checkout)
	served := servedKinds(files, install)
	for _, folder := range []string{"config/samples", "examples", "samples"} {
		for file, object := range objectsUnder(files, folder) {
			// A scaffolded sample has an empty spec.
			if slices.Contains(served, object.GroupVersionKind()) && object.Object["spec"] != nil {
				return newSample(object.GroupVersionKind(), object, fmt.Sprintf("From %q.", file))
			}
		}
	}
	if len(served) > 0 {
		empty := &unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{}}}
		return newSample(served[0], empty, "The checkout has no sample of this kind, so fill in the spec.")
	}
	configMap := schema.GroupVersionKind{Version: "v1", Kind: "ConfigMap"}
	return newSample(configMap, &unstructured.Unstructured{}, "The checkout has no CRD, so put here an object that the controller acts on.")
}

func newSample(kind schema.GroupVersionKind, object *unstructured.Unstructured, origin string) sample {
	object.SetGroupVersionKind(kind)
	object.SetName("sample")
	object.SetNamespace("")
	delete(object.Object, "status")
	return sample{object, origin}
}

// servedKinds reads the CRDs in the top folders of the install paths, such as config.
func servedKinds(files fs.FS, install []string) []schema.GroupVersionKind {
	var kinds []schema.GroupVersionKind
	for _, installed := range install {
		top, _, _ := strings.Cut(path.Clean(installed), "/")
		for _, object := range objectsUnder(files, top) {
			var crd apiextensionsv1.CustomResourceDefinition
			if object.GetKind() != "CustomResourceDefinition" || runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &crd) != nil {
				continue
			}
			for _, version := range crd.Spec.Versions {
				if version.Served {
					kinds = append(kinds, schema.GroupVersionKind{Group: crd.Spec.Group, Version: version.Name, Kind: crd.Spec.Names.Kind})
				}
			}
		}
	}
	return kinds
}

// objectsUnder yields each object below a folder, with its file. Such folders
// also hold patches and templates, so it passes over what is no plain manifest.
func objectsUnder(files fs.FS, folder string) iter.Seq2[string, *unstructured.Unstructured] {
	return func(yield func(string, *unstructured.Unstructured) bool) {
		_ = fs.WalkDir(files, folder, func(file string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() || path.Ext(file) != ".yaml" && path.Ext(file) != ".yml" {
				return nil
			}
			text, _ := fs.ReadFile(files, file)
			objects, _ := manifests.Decode(text)
			isTemplate := bytes.Contains(text, []byte("{{"))
			for _, object := range objects {
				// A CRD's descriptions may quote a template.
				if (!isTemplate || object.GetKind() == "CustomResourceDefinition") && !yield(file, object) {
					return fs.SkipAll
				}
			}
			return nil
		})
	}
}
