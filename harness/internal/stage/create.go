package stage

import (
	"bytes"
	"context"
	"fmt"
	"text/template"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/wedge-k8s/wedge/clusters/manifests"
)

// Create fills in a manifest and creates its objects as the user.
func (s *Stage) Create(ctx context.Context, manifest string, data any) error {
	user := s.Client("user")
	parsed, err := template.New("manifest").Option("missingkey=error").Funcs(template.FuncMap{
		"trial": s.Name,
		"apiVersion": func(group, kind string) (string, error) {
			mapping, err := user.RESTMapper().RESTMapping(schema.GroupKind{Group: group, Kind: kind})
			if err != nil {
				return "", err
			}
			return mapping.GroupVersionKind.GroupVersion().String(), nil
		},
	}).Parse(manifest)
	if err != nil {
		return err
	}
	var text bytes.Buffer
	if err := parsed.Execute(&text, data); err != nil {
		return err
	}
	objects, err := manifests.Decode(text.Bytes())
	if err != nil {
		return err
	}
	for _, object := range objects {
		namespaced, err := user.IsObjectNamespaced(object)
		if namespaced && object.GetNamespace() == "" {
			object.SetNamespace(s.Name())
		}
		if err == nil {
			err = user.Create(ctx, object)
		}
		if err != nil {
			return fmt.Errorf("creating %s %s: %w", object.GetKind(), object.GetName(), err)
		}
	}
	return nil
}
