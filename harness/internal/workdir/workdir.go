// Package workdir gives a run a temporary folder, and finds those that killed runs left.
package workdir

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/wedge-k8s/wedge/internal/filelock"
)

// The name is short because Unix sockets lie below it.
const (
	pattern  = "wedge-w*"
	lockName = "wedge.lock"

	// A check of the machine has a folder for a second or so, and no lock.
	briefPattern = "wedge-brief-*"
	briefLife    = time.Hour
)

// Dir is a temporary folder that is locked for as long as its run lives.
type Dir struct {
	Path string
	lock *filelock.File
}

// Create makes a folder.
func Create() (*Dir, error) {
	path, err := os.MkdirTemp("", pattern)
	if err != nil {
		return nil, fmt.Errorf("making a temporary folder: %w", err)
	}
	// The lock gets its name only once it is held, so that Clean never finds it free.
	fresh := filepath.Join(path, "lock")
	lock, err := filelock.Open(fresh, os.O_CREATE|os.O_RDWR, 0o666)
	if err == nil {
		err = os.Rename(fresh, filepath.Join(path, lockName))
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("claiming a temporary folder: %w", err), os.RemoveAll(path))
	}
	return &Dir{Path: path, lock: lock}, nil
}

// Remove deletes the folder.
func (d *Dir) Remove() error { return errors.Join(os.RemoveAll(d.Path), d.lock.Close()) }

// Clean removes the folders of runs that are dead, and returns their paths.
func Clean() (removed []string, err error) {
	locks, _ := filepath.Glob(filepath.Join(os.TempDir(), pattern, lockName))
	for _, name := range locks {
		lock, openErr := filelock.Open(name, os.O_RDONLY, 0)
		if openErr != nil {
			continue // Its run lives, or is another user's.
		}
		dir := &Dir{Path: filepath.Dir(name), lock: lock}
		err = errors.Join(err, dir.Remove())
		removed = append(removed, dir.Path)
	}
	brief, _ := filepath.Glob(filepath.Join(os.TempDir(), briefPattern))
	for _, path := range brief {
		if info, statErr := os.Lstat(path); statErr == nil && isOwn(info) && time.Since(info.ModTime()) > briefLife {
			err = errors.Join(err, os.RemoveAll(path))
			removed = append(removed, path)
		}
	}
	return removed, err
}

func isOwn(info os.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Getuid()
}
