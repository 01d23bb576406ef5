package binaries

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/internal/filelock"
)

// List returns the cached binaries by name. It does not check their digests.
func (s *Store) List() ([]clusters.Binary, error) {
	entries, err := s.cache.list()
	var binaries []clusters.Binary
	for _, e := range entries {
		if e.Files[e.Name] != "" {
			binaries = append(binaries, e.binary())
		}
	}
	return binaries, err
}

// Clean removes what interrupted downloads and builds left in the cache, and
// returns the folders that it removed. What a live wedge is working on stays.
func (s *Store) Clean() (removed []string, err error) {
	folders, err := os.ReadDir(filepath.Join(s.cache.root, "work"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var errs []error
	for _, folder := range folders {
		lock, err := s.cache.tryLock(folder.Name())
		if errors.Is(err, filelock.ErrHeld) {
			continue
		}
		path := filepath.Join(s.cache.root, "work", folder.Name())
		if err == nil {
			err = errors.Join(os.RemoveAll(path), lock.Close())
		}
		if err != nil {
			errs = append(errs, err)
			continue
		}
		removed = append(removed, path)
	}
	return removed, errors.Join(errs...)
}

// Has reports whether the pinned program is at hand, so that fetching it will
// neither download nor build. A checkout never is: it may have changed.
func (s *Store) Has(pin Pin) bool {
	var err error
	switch pin.kind {
	case kindRelease:
		_, err = s.cache.peek(pin.releaseKey())
	case kindImage:
		_, err = s.cache.peek(pin.imageKey())
	case kindCheckout:
		return false
	}
	return err == nil
}
