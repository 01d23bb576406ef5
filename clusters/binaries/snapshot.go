package binaries

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/wedge-k8s/wedge/clusters"
)

const (
	// checkoutSource begins the Source of a binary that was built from a checkout.
	checkoutSource = "source checkout"
	// checkoutManifests is the folder of a checkout's entry that holds its manifests.
	checkoutManifests = ".manifests"
)

// fetchLocal copies a file, or a checkout's build, into the cache under its
// digest. It does so once for each store, so a rebuild during a run changes nothing that runs.
func (s *Store) fetchLocal(ctx context.Context, pin Pin) (clusters.Binary, error) {
	identity := key(pin.Program.Name, append([]string{pin.location, pin.Version, pin.Program.Package, pin.Program.Main}, pin.Program.Manifests...)...)
	if first, ok := s.local.Load(identity); ok {
		return first.(clusters.Binary), nil
	}
	snapshot := s.snapshotFile
	if pin.kind == kindCheckout {
		snapshot = s.snapshotCheckout
	}
	e, err := snapshot(ctx, pin)
	if err != nil {
		return clusters.Binary{}, err
	}
	first, _ := s.local.LoadOrStore(identity, e.binary())
	return first.(clusters.Binary), nil
}

func (s *Store) snapshotFile(ctx context.Context, pin Pin) (entry, error) {
	digest, err := fileSHA256(pin.location)
	if err != nil {
		return entry{}, err
	}
	e := entry{Name: pin.Program.Name, Version: pin.Version, Source: "local binary"}
	return s.cache.ensure(ctx, key(e.Name+"-local", e.Version, digest), func(_, content string) (entry, error) {
		copied := filepath.Join(content, e.Name)
		if err := copyExecutable(pin.location, copied); err != nil {
			return e, err
		}
		copiedDigest, err := fileSHA256(copied)
		if err == nil && copiedDigest != digest {
			return e, errors.New("the file changed while it was being copied")
		}
		return e, err
	})
}

// snapshotCheckout always builds, since only the Go command knows whether anything changed.
func (s *Store) snapshotCheckout(ctx context.Context, pin Pin) (kept entry, err error) {
	e := entry{Name: pin.Program.Name, Version: pin.Version, Source: checkoutSource}
	if pin.Program.Main != "" {
		e.StandIn = true
		e.Source += " under " + describeMain(pin.Program)
	}
	err = s.cache.withWork(ctx, key(e.Name+"-checkout", pin.location), func(work string) error {
		defer s.progress.during("building "+e.Name+" from "+pin.location, "minutes the first time, then only what has changed")()
		staged := filepath.Join(work, "staged")
		if len(pin.Program.Manifests) > 0 {
			digest, err := stageManifests(pin, filepath.Join(staged, checkoutManifests))
			if err != nil {
				return err
			}
			// Two states of a checkout may differ in nothing else.
			e.Source += " with manifests " + digest
		}
		built := filepath.Join(staged, e.Name)
		if err := s.goTool.buildCheckout(ctx, pin, work, built); err != nil {
			return err
		}
		digest, err := fileSHA256(built)
		if err != nil {
			return err
		}
		kept, err = s.cache.ensure(ctx, key(e.Name+"-built", e.Version, e.Source, digest), func(_, content string) (entry, error) {
			if err := os.Remove(content); err != nil {
				return e, err
			}
			return e, os.Rename(staged, content)
		})
		return err
	})
	return kept, err
}

// stageManifests copies a checkout's manifests into dir, and returns a short digest of them all.
func stageManifests(pin Pin, dir string) (string, error) {
	if err := copyManifests(pin.Program, pin.location, dir); err != nil {
		return "", err
	}
	digests, err := treeSHA256(dir)
	// fmt prints a map in the order of its keys.
	sum := sha256.Sum256(fmt.Append(nil, digests))
	return fmt.Sprintf("%x", sum[:6]), err
}

// holdsManifests reports whether the entry is a checkout's that has manifests of its own.
func (e *entry) holdsManifests() bool {
	for path := range e.Files {
		if strings.HasPrefix(path, checkoutManifests+"/") {
			return true
		}
	}
	return false
}
