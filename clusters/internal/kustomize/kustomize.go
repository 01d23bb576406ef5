// Package kustomize builds a kustomization, as `kubectl kustomize` does.
package kustomize

import (
	"os"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"
)

// IsKustomization reports whether dir is a folder that holds a kustomization file.
func IsKustomization(dir string) bool {
	return slices.ContainsFunc(konfig.RecognizedKustomizationFileNames(), func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	})
}

// Build returns the objects of the kustomization in dir as a YAML stream. Each
// document is JSON, which is much quicker to read back. No plugin is run.
func Build(dir string) ([]byte, error) {
	built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(filesys.MakeFsOnDisk(), dir)
	if err != nil {
		return nil, err
	}
	var stream []byte
	for _, resource := range built.Resources() {
		document, err := resource.MarshalJSON()
		if err != nil {
			return nil, err
		}
		stream = append(stream, document...)
		stream = append(stream, "\n---\n"...)
	}
	return stream, nil
}
