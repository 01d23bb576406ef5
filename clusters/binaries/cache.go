package binaries

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/wedge-k8s/wedge/internal/filelock"
	"github.com/wedge-k8s/wedge/internal/pause"
)

const (
	entrySchema = "wedge.cache/v1"
	entryFile   = "entry.json"
)

// cache is a folder of entries. Each is made under its lock in work/ and then
// renamed into entries/, so it is either whole or absent however its maker ends.
type cache struct {
	root     string
	progress *progress
	// checked holds the entries whose digests this process has compared, by key.
	checked sync.Map
	// gates hold a channel for each key, so that a wait within this process is not reported as another's.
	gates sync.Map
}

// entry is what entryFile says of the files beside it.
type entry struct {
	Schema  string `json:"schema"`
	Name    string `json:"name"`
	Version string `json:"version"`
	Source  string `json:"source"`
	// Files maps each file's path to its SHA-256.
	Files map[string]string `json:"files"`

	dir string
}

func openCache(dir string, progress *progress) (*cache, error) {
	c := &cache{root: filepath.Join(dir, "v1", runtime.GOOS+"-"+runtime.GOARCH), progress: progress}
	for _, folder := range []string{"entries", "work", "locks"} {
		if err := os.MkdirAll(filepath.Join(c.root, folder), 0o755); err != nil {
			return nil, err
		}
	}
	return c, nil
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
	var e entry
	err := c.withWork(ctx, key, func(scratch string) (err error) {
		if known, ok := c.checked.Load(key); ok {
			e = known.(entry)
			return nil
		}
		dir := filepath.Join(c.root, "entries", key)
		if _, err := os.Lstat(dir); err == nil {
			if e, err = readEntry(dir); err == nil {
				err = e.verify()
			}
			if err == nil {
				c.checked.Store(key, e)
				return nil
			}
			c.progress.say("the cache's %s is damaged and will be replaced: %v", key, err)
			if err := os.Rename(dir, filepath.Join(scratch, "damaged")); err != nil {
				return err
			}
		}
		work, content := filepath.Join(scratch, "work"), filepath.Join(scratch, "content")
		if err := errors.Join(os.Mkdir(work, 0o755), os.Mkdir(content, 0o755)); err != nil {
			return err
		}
		if e, err = fill(work, content); err != nil {
			return err
		}
		if err := e.seal(content); err != nil {
			return err
		}
		if err := os.Rename(content, dir); err != nil {
			return err
		}
		e.dir = dir
		c.checked.Store(key, e)
		return nil
	})
	return e, err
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
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	return do(dir)
}

func (c *cache) lock(ctx context.Context, key string) (unlock func(), err error) {
	shared, _ := c.gates.LoadOrStore(key, make(chan struct{}, 1))
	gate := shared.(chan struct{})
	select {
	case gate <- struct{}{}:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	const interval, patience = 50 * time.Millisecond, 2 * time.Second
	for waited := time.Duration(0); ; waited += interval {
		file, err := c.tryLock(key)
		if err == nil {
			return func() { _ = file.Close(); <-gate }, nil
		}
		if !errors.Is(err, filelock.ErrHeld) {
			<-gate
			return nil, fmt.Errorf("locking the cache's %s: %w", key, err)
		}
		if waited == patience {
			c.progress.say("waiting for another wedge, which is working on %s", key)
		}
		if err := pause.For(ctx, interval); err != nil {
			<-gate
			return nil, err
		}
	}
}

func (c *cache) tryLock(key string) (*filelock.File, error) {
	return filelock.Open(filepath.Join(c.root, "locks", key), os.O_CREATE|os.O_RDWR, 0o644)
}

// peek reads an entry without checking its files.
func (c *cache) peek(key string) (entry, error) {
	return readEntry(filepath.Join(c.root, "entries", key))
}

func readEntry(dir string) (entry, error) {
	e := entry{dir: dir}
	data, err := os.ReadFile(filepath.Join(dir, entryFile))
	if err != nil {
		return e, err
	}
	if err := json.Unmarshal(data, &e); err != nil || e.Schema != entrySchema || len(e.Files) == 0 {
		return e, fmt.Errorf("%s is not a %s", entryFile, entrySchema)
	}
	return e, nil
}

func (e *entry) seal(dir string) error {
	e.Schema, e.Files = entrySchema, map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, file fs.DirEntry, err error) error {
		if err == nil && !file.IsDir() {
			e.Files[path], err = fileSHA256(filepath.Join(dir, path))
		}
		return err
	})
	if err != nil {
		return err
	}
	data, err := json.MarshalIndent(e, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, entryFile), append(data, '\n'), 0o644)
}

func (e *entry) verify() error {
	for path, want := range e.Files {
		got, err := fileSHA256(filepath.Join(e.dir, path))
		if err != nil {
			return err
		}
		if got != want {
			return fmt.Errorf("%s has changed", path)
		}
	}
	if _, isProgram := e.Files[e.Name]; isProgram {
		return executable(filepath.Join(e.dir, e.Name))
	}
	return nil
}

func fileSHA256(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return "", err
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

func writeExecutable(path string, content io.Reader) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_TRUNC|os.O_WRONLY, 0o755)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
