// Package kustomize builds a kustomization, as `kubectl kustomize` does.
package kustomize

import (
	"os"
	"path/filepath"
	"slices"
	"sync"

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
	restore, err := discardWarnings()
	if err != nil {
		return nil, err
	}
	defer restore()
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

// stderrTurn lets one build at a time replace os.Stderr.
var stderrTurn sync.Mutex

// discardWarnings keeps kustomize's advice on deprecated fields, which is for a project's
// authors, off the terminal. Kustomize prints it to os.Stderr and has no option for that.
// The command line is not silenced, since it keeps the file that it started with.
func discardWarnings() (restore func(), err error) {
	null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		return nil, err
	}
	stderrTurn.Lock()
	terminal := os.Stderr
	os.Stderr = null
	return func() {
		os.Stderr = terminal
		stderrTurn.Unlock()
		_ = null.Close()
	}, nil
}
