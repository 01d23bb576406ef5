// Package binaries gets a version of an upstream program: from the cache, from
// upstream's downloads and images, from conda-forge, from its Go module, or from
// a file, checkout or image that the user names.
package binaries

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/wedge-k8s/wedge/clusters"
)

// Options configure a [Store].
type Options struct {
	// Dir is the cache. If empty it is WEDGE_CACHE, or else "wedge" in the user's cache folder.
	Dir string
	// Sources is a comma-separated list out of official, conda and module. If
	// empty it is WEDGE_SOURCES, or else all three.
	Sources string
	// Progress, if set, is told of slow steps, one line at a time.
	Progress func(line string)
}

// Store resolves and fetches programs. It is safe for concurrent use, and any
// number of processes may share its cache.
type Store struct {
	dir      string
	cache    *cache
	progress *progress
	web      *web
	goTool   goTool
	sources  []source
	// local holds the clusters.Binary that each file and checkout gave when it was first fetched.
	local sync.Map
}

// source is a place that has releases. Its methods return errNotOffered for a
// program that it knows nothing of.
type source interface {
	fmt.Stringer
	// has returns nil if the version is there.
	has(ctx context.Context, program clusters.Program, version string) error
	latest(ctx context.Context, program clusters.Program) (version string, err error)
	// get writes the executable to path, may use the empty folder work, and says where it came from.
	get(ctx context.Context, program clusters.Program, version, work, path string) (origin string, err error)
}

var errNotOffered = errors.New("not offered")

// Open returns the store, and makes its cache if there is none.
func Open(options Options) (*Store, error) {
	dir := cmp.Or(options.Dir, os.Getenv("WEDGE_CACHE"))
	if dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return nil, fmt.Errorf("no folder for the cache, so set WEDGE_CACHE: %w", err)
		}
		dir = filepath.Join(base, "wedge")
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	s := &Store{dir: dir, progress: &progress{report: options.Progress}, web: newWeb()}
	s.cache, err = openCache(dir, s.progress)
	if err != nil {
		return nil, fmt.Errorf("opening the cache (WEDGE_CACHE moves it): %w", err)
	}

	known := []string{"official", "conda", "module"}
	wanted := strings.Split(cmp.Or(options.Sources, os.Getenv("WEDGE_SOURCES"), strings.Join(known, ",")), ",")
	for i, name := range wanted {
		wanted[i] = strings.TrimSpace(name)
		if !slices.Contains(known, wanted[i]) {
			return nil, fmt.Errorf("WEDGE_SOURCES names %q, but the sources are %s", name, strings.Join(known, ", "))
		}
	}
	s.goTool = goTool{cache: s.cache, proxiesOnly: !slices.Contains(wanted, "official")}
	for i, source := range []source{
		newOfficial(s.web, s.progress),
		&conda{cache: s.cache, progress: s.progress},
		&modules{goTool: s.goTool, cache: s.cache, progress: s.progress},
	} {
		if slices.Contains(wanted, known[i]) {
			s.sources = append(s.sources, source)
		}
	}
	return s, nil
}

// Dir returns the cache's folder.
func (s *Store) Dir() string { return s.dir }

// firstSource calls try on each source in turn until one succeeds. Its error says what each answered.
func (s *Store) firstSource(ctx context.Context, program clusters.Program, try func(source) error) error {
	var answers []string
	for _, source := range s.sources {
		if _, builds := source.(*modules); program.Main != "" && !builds {
			continue // Nobody publishes a stand-in.
		}
		err := try(source)
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case !errors.Is(err, errNotOffered):
			answers = append(answers, fmt.Sprintf("\n  %s: %s", source, strings.ReplaceAll(err.Error(), "\n", "\n  ")))
		}
	}
	if len(answers) == 0 {
		return errors.New("no source in use offers this program, so name a binary or an image:// instead")
	}
	return errors.New("no source supplied it" + strings.Join(answers, ""))
}
