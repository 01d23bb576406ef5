package bundle

import (
	"archive/tar"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// Limits on what a bundle from a stranger can cost. Only the manifest is held in memory.
const (
	maxUnpacked = 256 << 20
	maxManifest = 1 << 20
	maxEntries  = 64
)

var errTooLarge = fmt.Errorf("it holds more than %d MiB", maxUnpacked>>20)

// Read reads a bundle in memory, and writes nothing. What it returns names no
// program, path, image or argument: see [Bundle.Needs].
func Read(path string) (*Bundle, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	b, err := read(f)
	if err != nil {
		return nil, fmt.Errorf("bundle %s: %w", path, err)
	}
	return b, nil
}

func read(r io.Reader) (*Bundle, error) {
	data, err := findManifest(r)
	if err != nil {
		return nil, err
	}
	var m manifest
	err = json.Unmarshal(data, &m)
	switch {
	case m.Version > version:
		return nil, fmt.Errorf("format version %d needs a newer wedge: this one reads version %d", m.Version, version)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", manifestFile, err)
	case m.Version != version:
		return nil, fmt.Errorf("%s has no format version", manifestFile)
	}
	if err := m.vet(); err != nil {
		return nil, err
	}
	return &m.Bundle, nil
}

// capped fails, rather than ends, after so many bytes.
type capped struct {
	io.Reader
	left int
}

func (c *capped) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	if c.left -= n; c.left < 0 {
		return 0, errTooLarge
	}
	return n, err
}

// findManifest also refuses entries that would do harm if the user went on to unpack the bundle.
func findManifest(r io.Reader) ([]byte, error) {
	zipped, err := gzip.NewReader(&capped{r, maxUnpacked})
	if err != nil {
		return nil, fmt.Errorf("it is not a .tar.gz made by `wedge bundle`: %w", err)
	}
	unpacked := &capped{zipped, maxUnpacked}
	archive := tar.NewReader(unpacked)
	var data []byte
	var declared int64
	for entries := 1; ; entries++ {
		h, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		isManifest := strings.TrimPrefix(h.Name, "./") == folder+manifestFile
		switch declared += min(h.Size, maxUnpacked+1); {
		case entries > maxEntries:
			return nil, fmt.Errorf("it has more than %d entries", maxEntries)
		case declared > maxUnpacked:
			return nil, errTooLarge
		case !filepath.IsLocal(h.Name):
			return nil, fmt.Errorf("entry %.100q leads outside its folder", h.Name)
		case h.Typeflag != tar.TypeReg && h.Typeflag != tar.TypeDir:
			return nil, fmt.Errorf("entry %.100q is not a plain file", h.Name)
		case isManifest && data != nil:
			return nil, fmt.Errorf("it has %s twice", manifestFile)
		case isManifest && h.Size > maxManifest:
			return nil, fmt.Errorf("%s is larger than %d MiB", manifestFile, maxManifest>>20)
		case isManifest:
			if data, err = io.ReadAll(archive); err != nil {
				return nil, err
			}
		}
	}
	// gzip checks its sum only at the very end.
	if _, err := io.Copy(io.Discard, unpacked); err != nil {
		return nil, err
	}
	if data == nil {
		return nil, fmt.Errorf("it has no %s", folder+manifestFile)
	}
	return data, nil
}
