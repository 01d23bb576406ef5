// Package shortpath gives a folder a second path that is short enough for Unix
// sockets, whose addresses hold about 100 bytes, however long TMPDIR is.
package shortpath

import (
	"fmt"
	"os"
)

// Dir is an open folder.
type Dir struct {
	// Path leads to the folder until Close, for this process and for its children that are in no sandbox.
	// On Linux it is in /proc. Elsewhere it is the folder's own.
	Path string
	file *os.File
}

// Open opens a folder that exists.
func Open(path string) (*Dir, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if pid, err := os.Readlink("/proc/self"); err == nil {
		path = fmt.Sprintf("/proc/%s/fd/%d", pid, file.Fd())
	}
	return &Dir{Path: path, file: file}, nil
}

// Close must come after that of any listener in the folder, which removes its socket by Path.
func (d *Dir) Close() error { return d.file.Close() }
