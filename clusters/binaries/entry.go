package binaries

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/wedge-k8s/wedge/clusters"
)

const (
	entrySchema = "wedge.cache/v1"
	entryFile   = "entry.json"
)

// entry is what entryFile says of the files beside it.
type entry struct {
	Schema  string `json:"schema"`
	Name    string `json:"name"`
	Version string `json:"version"`
	Source  string `json:"source"`
	StandIn bool   `json:"standIn,omitempty"`
	// Files maps each file's path to its SHA-256.
	Files map[string]string `json:"files"`

	dir string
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

func (e *entry) key() string { return filepath.Base(e.dir) }

func (e *entry) binary() clusters.Binary {
	binary := clusters.Binary{
		Name: e.Name, Version: e.Version, Source: e.Source, StandIn: e.StandIn,
		Path: filepath.Join(e.dir, e.Name), SHA256: e.Files[e.Name],
	}
	if e.holdsManifests() {
		binary.Manifests = filepath.Join(e.dir, checkoutManifests)
	}
	return binary
}

// seal records the digests of the files in dir, and writes entryFile beside them.
func (e *entry) seal(dir string) (err error) {
	e.Schema = entrySchema
	e.Files, err = treeSHA256(dir)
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

func copyExecutable(from, to string) error {
	file, err := os.Open(from)
	if err != nil {
		return err
	}
	defer file.Close()
	return writeExecutable(to, file)
}

// treeSHA256 returns the digest of each file below dir, by its path there.
func treeSHA256(dir string) (map[string]string, error) {
	digests := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, file fs.DirEntry, err error) error {
		if err == nil && !file.IsDir() {
			digests[path], err = fileSHA256(filepath.Join(dir, path))
		}
		return err
	})
	return digests, err
}
