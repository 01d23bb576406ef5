package binaries

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/internal/kustomize"
)

// fetchManifests copies the program's manifests out of its module. They are an
// entry apart from the binary's, so that asking for other paths builds nothing.
func (s *Store) fetchManifests(ctx context.Context, program clusters.Program, version string) (string, error) {
	if program.Module == "" {
		return "", errors.New("its manifests come from its Go module, and it names none")
	}
	if version == Unknown {
		return "", errNeedsVersion
	}
	identity := append([]string{program.Module}, program.Manifests...)
	if program.Kustomize {
		identity = append(identity, "built by kustomize")
	}
	e, err := s.cache.ensure(ctx, key(program.Name+"-"+version+"-manifests", identity...), func(_, content string) (entry, error) {
		e := entry{Name: program.Name + " manifests", Version: version, Source: "Go module " + program.Module}
		dir, err := s.goTool.download(ctx, program.Module, tag(version))
		if err != nil {
			return e, fmt.Errorf("its manifests come from its Go module: %w", err)
		}
		return e, copyManifests(program, dir, content)
	})
	return e.dir, err
}

// copyManifests copies the program's manifests from one root to another. Their
// paths change between versions, so one that is missing is left out.
func copyManifests(program clusters.Program, from, to string) error {
	found := false
	for _, path := range program.Manifests {
		if _, err := os.Stat(filepath.Join(from, path)); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		found = true
		keep := copyTree
		if program.Kustomize && kustomize.IsKustomization(filepath.Join(from, path)) {
			keep = buildKustomization
		}
		if err := keep(from, to, path); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	if !found {
		return fmt.Errorf("it has none of the manifests %s", strings.Join(program.Manifests, ", "))
	}
	return nil
}

// buildKustomization leaves one file, with the result, in the kustomization's place.
func buildKustomization(from, to, path string) error {
	built, err := kustomize.Build(filepath.Join(from, path))
	if err != nil {
		return err
	}
	return writeFile(filepath.Join(to, path, "built.yaml"), built)
}

// copyTree copies the file or folder at path from one root to another.
func copyTree(from, to, path string) error {
	return fs.WalkDir(os.DirFS(from), filepath.Clean(path), func(path string, file fs.DirEntry, err error) error {
		if err != nil || file.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(from, path))
		if err != nil {
			return err
		}
		return writeFile(filepath.Join(to, path), data)
	})
}

func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}
