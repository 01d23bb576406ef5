package binaries

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/wedge-k8s/wedge/internal/filelock"
	"github.com/wedge-k8s/wedge/internal/pause"
)

// cache is a folder of entries. Each is made under its lock in work/ and then
// renamed into entries/, so it is either whole or absent however its maker ends.
// Reading one takes no lock file, so a cache that holds all that is needed may be read-only.
type cache struct {
	root     string
	progress *progress
	// checked holds the entries whose digests this process has compared, by key.
	checked sync.Map
	// turns holds a semaphore for each key, so that a wait within this process is not reported as another's.
	turns sync.Map
}

func openCache(dir string, progress *progress) (*cache, error) {
	c := &cache{root: filepath.Join(dir, "v1", runtime.GOOS+"-"+runtime.GOARCH), progress: progress}
	return c, os.MkdirAll(filepath.Join(c.root, "entries"), 0o755)
}

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9.-]`)

// key names an entry: readably by its label, and uniquely by all that decides its content.
func key(label string, identity ...string) string {
	sum := sha256.Sum256([]byte(label + "\x00" + strings.Join(identity, "\x00")))
	return fmt.Sprintf("%.100s-%x", unsafeInName.ReplaceAllString(label, "_"), sum[:6])
}

// ensure returns a sound entry, calling fill if there is none. Fill writes the
// entry's files into content, and may use the empty folder work.
func (c *cache) ensure(ctx context.Context, key string, fill func(work, content string) (entry, error)) (entry, error) {
	e, err := c.sound(ctx, key)
	if err == nil {
		return e, nil
	}
	err = c.withWork(ctx, key, func(scratch string) error {
		// Whoever held the lock before may have made it.
		e, err = c.sound(ctx, key)
		if err == nil || ctx.Err() != nil {
			return err
		}
		dir := filepath.Join(c.root, "entries", key)
		if _, statErr := os.Lstat(dir); statErr == nil {
			c.progress.say("the cache's %s is damaged and will be replaced: %v", key, err)
			if err := os.Rename(dir, filepath.Join(scratch, "damaged")); err != nil {
				return err
			}
		}
		e, err = makeEntry(scratch, dir, fill)
		if err == nil {
			c.checked.Store(key, e)
		}
		return err
	})
	return e, err
}

// makeEntry fills an entry in scratch, and moves it to dir once it is whole.
func makeEntry(scratch, dir string, fill func(work, content string) (entry, error)) (entry, error) {
	work, content := filepath.Join(scratch, "work"), filepath.Join(scratch, "content")
	if err := errors.Join(os.Mkdir(work, 0o755), os.Mkdir(content, 0o755)); err != nil {
		return entry{}, err
	}
	e, err := fill(work, content)
	if err != nil {
		return e, err
	}
	if err := e.seal(content); err != nil {
		return e, err
	}
	e.dir = dir
	return e, os.Rename(content, dir)
}

// sound returns an entry whose files match their digests. Each is compared once in a process.
func (c *cache) sound(ctx context.Context, key string) (entry, error) {
	turn := c.turn("checking " + key)
	if err := turn.Acquire(ctx, 1); err != nil {
		return entry{}, context.Cause(ctx)
	}
	defer turn.Release(1)
	if known, ok := c.checked.Load(key); ok {
		return known.(entry), nil
	}
	e, err := c.peek(key)
	if err != nil {
		return e, err
	}
	if err := e.verify(); err != nil {
		return e, err
	}
	c.checked.Store(key, e)
	return e, nil
}

func (c *cache) turn(name string) *semaphore.Weighted {
	turn, _ := c.turns.LoadOrStore(name, semaphore.NewWeighted(1))
	return turn.(*semaphore.Weighted)
}

// withWork runs do under the key's lock, with an empty folder that is removed afterwards.
func (c *cache) withWork(ctx context.Context, key string, do func(dir string) error) error {
	unlock, err := c.lock(ctx, key)
	if err != nil {
		return err
	}
	defer unlock()
	dir := filepath.Join(c.root, "work", key)
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	return do(dir)
}

func (c *cache) lock(ctx context.Context, key string) (unlock func(), err error) {
	turn := c.turn(key)
	if err := turn.Acquire(ctx, 1); err != nil {
		return nil, context.Cause(ctx)
	}
	file, err := c.awaitLock(ctx, key)
	if err != nil {
		turn.Release(1)
		return nil, err
	}
	return func() {
		_ = file.Close()
		turn.Release(1)
	}, nil
}

func (c *cache) awaitLock(ctx context.Context, key string) (*filelock.File, error) {
	const interval, patience = 50 * time.Millisecond, 2 * time.Second
	for waited := time.Duration(0); ; waited += interval {
		file, err := c.tryLock(key)
		if err == nil {
			return file, nil
		}
		if !errors.Is(err, filelock.ErrHeld) {
			return nil, fmt.Errorf("cannot add %s to the cache (WEDGE_CACHE moves it): %w", key, err)
		}
		if waited == patience {
			c.progress.say("waiting for another wedge, which is working on %s", key)
		}
		if err := pause.For(ctx, interval); err != nil {
			return nil, err
		}
	}
}

func (c *cache) tryLock(key string) (*filelock.File, error) {
	dir := filepath.Join(c.root, "locks")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	return filelock.Open(filepath.Join(dir, key), os.O_CREATE|os.O_RDWR, 0o644)
}

// peek reads an entry without checking its files.
func (c *cache) peek(key string) (entry, error) {
	return readEntry(filepath.Join(c.root, "entries", key))
}

// list returns the entries that can be read, by key, without checking their files.
func (c *cache) list() ([]entry, error) {
	folders, err := os.ReadDir(filepath.Join(c.root, "entries"))
	var entries []entry
	for _, folder := range folders {
		if e, err := c.peek(folder.Name()); err == nil {
			entries = append(entries, e)
		}
	}
	return entries, err
}
