package binaries

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/wedge-k8s/wedge/clusters"
)

// ErrNotCached says that the cache does not hold a recorded binary.
var ErrNotCached = errors.New("it is not in the cache")

// IsPublished reports whether ref names a release or a commit of upstream's, and
// so nothing that is local, or that moves as "latest" or an image's tag does.
func IsPublished(ref string) bool {
	return commitPattern.MatchString(ref) || new(Pin).setVersion(ref)
}

// Recorded finds in the cache the binary that an earlier run recorded, by its
// SHA256. The pin has the record's Version and Source, and never leads to a local path.
func (s *Store) Recorded(program clusters.Program, recorded clusters.Binary) (Pin, error) {
	entries, err := s.cache.list()
	if err != nil {
		return Pin{}, err
	}
	pin := Pin{Program: program, Version: recorded.Version, kind: kindRecorded, source: recorded.Source}
	for _, e := range entries {
		sameBinary := e.Name == program.Name && e.Files[e.Name] == recorded.SHA256 && recorded.SHA256 != ""
		// A checkout's source names its manifests, which must be the recorded ones too.
		sameManifests := e.Source == recorded.Source || !e.holdsManifests() && !strings.HasPrefix(recorded.Source, checkoutSource)
		if sameBinary && sameManifests {
			pin.location = e.key()
			return pin, nil
		}
	}
	return Pin{}, fmt.Errorf("%s with the SHA-256 %.64q: %w", program.Name, recorded.SHA256, ErrNotCached)
}

func (s *Store) fetchRecorded(ctx context.Context, pin Pin) (clusters.Binary, error) {
	e, err := s.cache.ensure(ctx, pin.location, func(_, _ string) (entry, error) { return entry{}, ErrNotCached })
	binary := e.binary()
	binary.Version = pin.Version
	binary.Source = pin.source
	return binary, err
}
