package binaries

import (
	"context"
	"fmt"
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
	case kindFile, kindCheckout:
		binary, err = s.fetchLocal(ctx, pin)
	case kindRecorded:
		binary, err = s.fetchRecorded(ctx, pin)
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
		e := entry{Name: pin.Program.Name, Version: pin.Version, StandIn: pin.Program.Main != ""}
		err := s.firstSource(ctx, pin.Program, func(from source) error {
			if err := from.has(ctx, pin.Program, pin.Version); err != nil {
				return err
			}
			scratch, err := os.MkdirTemp(work, "")
			if err != nil {
				return err
			}
			path := filepath.Join(work, e.Name)
			_ = os.Remove(path) // What the source before this one left half-written.
			e.Source, err = from.get(ctx, pin.Program, pin.Version, scratch, path)
			if err != nil {
				if ctx.Err() == nil {
					first, _, _ := strings.Cut(err.Error(), "\n")
					s.progress.say("%s %s did not come from %s: %s", e.Name, e.Version, from, strings.TrimSuffix(first, ":"))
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

func fetchStandIn(pin Pin) (clusters.Binary, error) {
	path, err := os.Executable()
	if err != nil {
		return clusters.Binary{}, err
	}
	digest, err := fileSHA256(path)
	return clusters.Binary{Name: pin.Program.Name, Version: pin.Version, Path: path, Source: "wedge's own stand-in", SHA256: digest, StandIn: true}, err
}
