// Package filelock opens files under a lock that the kernel drops however its holder ends.
package filelock

import (
	"errors"
	"fmt"
	"os"
	"syscall"
)

// ErrHeld is in the error for a file that someone else has locked.
var ErrHeld = syscall.EWOULDBLOCK

// File is an open file that is locked until it is closed.
type File struct{ *os.File }

// Open opens a file as [os.OpenFile] does, and locks it without waiting.
func Open(path string, flag int, perm os.FileMode) (*File, error) {
	f, err := os.OpenFile(path, flag, perm)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		_ = f.Close()
		return nil, fmt.Errorf("locking %s: %w", path, err)
	}
	return &File{f}, nil
}

// Close unlocks first, because a child between fork and exec shares the lock
// and would keep it a moment longer.
func (f *File) Close() error {
	return errors.Join(syscall.Flock(int(f.Fd()), syscall.LOCK_UN), f.File.Close())
}
