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
)

// Fetch returns the pinned program, ready to run, with the manifests of its
// version. The first call for a version may download or build for minutes.
func (s *Store) Fetch(ctx context.Context, pin Pin) (binary clusters.Binary, err error) {
	switch pin.kind {
	case kindRelease:
		binary, err = s.fetchRelease(ctx, pin)
	case kindStandIn:
		binary, err = fetchStandIn(pin)
	case kindFile:
		binary, err = describeFile(pin, "local binary")
	case kindCheckout:
		binary, err = s.fetchCheckout(ctx, pin)
	case kindImage:
		binary, err = s.fetchImage(ctx, pin)
	}
	if err == nil && binary.Manifests == "" && len(pin.Program.Manifests) > 0 {
		binary.Manifests, err = s.fetchManifests(ctx, pin.Program, binary.Version)
	}
	if err != nil {
		return clusters.Binary{}, fmt.Errorf("getting %s %s: %w", pin.Program.Name, pin.Version, err)
	}
	return binary, nil
}

// Get resolves ref and fetches it.
func (s *Store) Get(ctx context.Context, program clusters.Program, ref string) (clusters.Binary, error) {
	pin, err := s.Resolve(ctx, program, ref)
	if err != nil {
		return clusters.Binary{}, err
	}
	return s.Fetch(ctx, pin)
}

func (s *Store) fetchRelease(ctx context.Context, pin Pin) (clusters.Binary, error) {
	e, err := s.cache.ensure(ctx, pin.releaseKey(), func(work, content string) (entry, error) {
		e := entry{Name: pin.Program.Name, Version: pin.Version}
		err := s.firstSource(ctx, func(from source) error {
			if err := from.has(ctx, pin.Program, pin.Version); err != nil {
				return err
			}
			scratch, err := os.MkdirTemp(work, "")
			if err != nil {
				return err
			}
			path := filepath.Join(work, e.Name)
			_ = os.Remove(path) // What the source before this one left half-written.
			if e.Source, err = from.get(ctx, pin.Program, pin.Version, scratch, path); err != nil {
				if ctx.Err() == nil {
					first, _, _ := strings.Cut(err.Error(), "\n")
					s.progress.say("%s %s did not come from %s: %s", e.Name, e.Version, from, first)
				}
				return err
			}
			s.progress.say("%s %s is in the cache", e.Name, e.Version)
			return os.Rename(path, filepath.Join(content, e.Name))
		})
		return e, err
	})
	return e.binary(), err
}

func fetchStandIn(pin Pin) (binary clusters.Binary, err error) {
	if pin.location, err = os.Executable(); err != nil {
		return binary, err
	}
	binary, err = describeFile(pin, "wedge's own stand-in")
	binary.StandIn = true
	return binary, err
}

// fetchManifests copies the program's manifests out of its module. Their paths
// change between versions, so one that a version lacks is left out.
func (s *Store) fetchManifests(ctx context.Context, program clusters.Program, version string) (string, error) {
	if version == Unknown {
		return "", errNeedsVersion
	}
	identity := append([]string{program.Module}, program.Manifests...)
	e, err := s.cache.ensure(ctx, key(program.Name+"-"+version+"-manifests", identity...), func(_, content string) (entry, error) {
		e := entry{Name: program.Name + " manifests", Version: version, Source: "Go module " + program.Module}
		dir, err := s.goTool.download(ctx, program.Module, tag(version))
		if err != nil {
			return e, fmt.Errorf("its manifests come from its Go module: %w", err)
		}
		found := false
		for _, path := range program.Manifests {
			err := copyTree(dir, content, path)
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return e, err
			}
			found = found || err == nil
		}
		if !found {
			return e, fmt.Errorf("%s@%s has none of the manifests %s", program.Module, tag(version), strings.Join(program.Manifests, ", "))
		}
		return e, nil
	})
	return e.dir, err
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
		if err := os.MkdirAll(filepath.Dir(filepath.Join(to, path)), 0o755); err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(to, path), data, 0o644)
	})
}
