package bundle

import (
	"archive/tar"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// Limits on what a bundle from a stranger can cost.
const (
	maxUnpacked = 256 << 20
	// maxHeld is for the manifest and for the scenario file. Nothing else is held in memory.
	maxHeld    = 1 << 20
	maxEntries = 64
)

var errTooLarge = fmt.Errorf("it holds more than %d MiB", maxUnpacked>>20)

// Read reads a bundle in memory, and writes nothing. But for its scenario file,
// what it returns names no program, path, image or argument: see [Bundle].
func Read(file string) (*Bundle, error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	b, err := read(f)
	if err != nil {
		return nil, fmt.Errorf("bundle %s: %w", file, err)
	}
	return b, nil
}

func read(r io.Reader) (*Bundle, error) {
	files, err := readArchive(r)
	if err != nil {
		return nil, err
	}
	data, ok := files[manifestFile]
	if !ok {
		return nil, fmt.Errorf("it has no %s", folder+manifestFile)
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
	if file := m.Case.File; file != nil {
		text, ok := files[scenarioFile]
		if !ok {
			return nil, fmt.Errorf("it has no %s", folder+scenarioFile)
		}
		file.Text = string(text)
		if err := checkDigest(file); err != nil {
			return nil, err
		}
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
	c.left -= n
	if c.left < 0 {
		return 0, errTooLarge
	}
	return n, err
}

// readArchive gives the manifest and the scenario file. It also refuses entries
// that would do harm if the user went on to unpack the bundle.
func readArchive(r io.Reader) (map[string][]byte, error) {
	zipped, err := gzip.NewReader(&capped{r, maxUnpacked})
	if err != nil {
		return nil, fmt.Errorf("it is not a .tar.gz made by `wedge bundle`: %w", err)
	}
	unpacked := &capped{zipped, maxUnpacked}
	archive := tar.NewReader(unpacked)
	files := map[string][]byte{}
	var declared int64
	for entries := 1; ; entries++ {
		h, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		// Names that differ only in case unpack to one file on some systems.
		name, inFolder := strings.CutPrefix(strings.ToLower(path.Clean(h.Name)), folder)
		wanted := inFolder && (name == manifestFile || name == scenarioFile)
		declared += min(h.Size, maxUnpacked+1)
		switch {
		case entries > maxEntries:
			return nil, fmt.Errorf("it has more than %d entries", maxEntries)
		case declared > maxUnpacked:
			return nil, errTooLarge
		case !filepath.IsLocal(h.Name):
			return nil, fmt.Errorf("entry %.100q leads outside its folder", h.Name)
		case h.Typeflag != tar.TypeReg && h.Typeflag != tar.TypeDir:
			return nil, fmt.Errorf("entry %.100q is not a plain file", h.Name)
		case wanted && files[name] != nil:
			return nil, fmt.Errorf("it has %s twice", name)
		case wanted && h.Size > maxHeld:
			return nil, fmt.Errorf("%s is larger than %d MiB", name, maxHeld>>20)
		case wanted:
			files[name], err = io.ReadAll(archive)
			if err != nil {
				return nil, err
			}
		}
	}
	// gzip checks its sum only at the very end.
	if _, err := io.Copy(io.Discard, unpacked); err != nil {
		return nil, err
	}
	return files, nil
}
