// Package manifests reads Kubernetes objects from YAML and puts them into a cluster.
package manifests

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
)

// Decode returns the objects of a YAML stream in order. Empty documents are skipped.
func Decode(yaml []byte) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), yaml)
	if err != nil {
		return nil, err
	}
	// YAML ends a line at a lone carriage return too, but the reader of documents does not.
	lines := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))
	documents := utilyaml.NewYAMLReader(bufio.NewReader(strings.NewReader(lines)))
	for n := 1; ; n++ {
		document, err := documents.Read()
		if errors.Is(err, io.EOF) {
			return objects, nil
		}
		object := new(unstructured.Unstructured)
		if err == nil {
			err = unmarshal(document, &object.Object)
		}
		switch {
		case err != nil:
			return nil, fmt.Errorf("document %d: %w", n, err)
		case len(object.Object) == 0:
			continue
		case object.GetAPIVersion() == "" || object.GetKind() == "":
			return nil, fmt.Errorf("document %d lacks its apiVersion or kind", n)
		}
		objects = append(objects, object)
	}
}

// unmarshal spares a document of JSON, such as a built kustomization's, the much slower YAML parser.
func unmarshal(document []byte, fields *map[string]any) error {
	if utiljson.Unmarshal(document, fields) == nil {
		return nil
	}
	return utilyaml.Unmarshal(document, fields)
}

// ReadDir returns the objects of every YAML file in and below dir, in the order
// of their names, kustomize's own files apart. Dir may also be one file.
func ReadDir(dir string) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		ext := filepath.Ext(path)
		if entry.IsDir() || ext != ".yaml" && ext != ".yml" || strings.HasPrefix(entry.Name(), "kustomiz") {
			return nil
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		found, err := Decode(data)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		objects = append(objects, found...)
		return nil
	})
	if err == nil && len(objects) == 0 {
		err = fmt.Errorf("%s holds no manifests", dir)
	}
	return objects, err
}
