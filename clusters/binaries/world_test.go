package binaries

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/clusters"
)

var gadget = clusters.Program{
	Name: "gadget", Module: "example.com/gadget", Package: "example.com/gadget/cmd/gadget",
	Manifests: []string{"crds", "config/webhook.yaml", "only/in/other/versions"},
}

// world is a cache and a Go module proxy in folders of the test's own.
type world struct {
	*WithT
	t            *testing.T
	cache, proxy string

	mu    sync.Mutex
	lines []string
}

func newWorld(t *testing.T) *world {
	w := &world{WithT: NewWithT(t), t: t, cache: t.TempDir(), proxy: t.TempDir()}
	t.Setenv("GOPROXY", "file://"+w.proxy)
	t.Setenv("GOSUMDB", "off")
	t.Setenv("GOPRIVATE", "")
	t.Setenv("GONOPROXY", "none")
	t.Setenv("GOTOOLCHAIN", "local")
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Setenv("GOFLAGS", "-modcacherw")
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	return w
}

// open returns a new store on the world's cache, as another run of wedge would have.
func (w *world) open(sources string) *Store {
	store, err := Open(Options{Dir: w.cache, Sources: sources, Progress: func(line string) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.lines = append(w.lines, line)
	}})
	w.Expect(err).NotTo(HaveOccurred())
	return store
}

// said returns the progress lines that hold text.
func (w *world) said(text string) (lines []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, line := range w.lines {
		if strings.Contains(line, text) {
			lines = append(lines, line)
		}
	}
	return lines
}

func (w *world) get(store *Store, program clusters.Program, ref string) clusters.Binary {
	w.t.Helper()
	binary, err := store.Get(w.t.Context(), program, ref)
	w.Expect(err).NotTo(HaveOccurred())
	w.Expect(fileSHA256(binary.Path)).To(Equal(binary.SHA256))
	w.Expect(binary.Source).NotTo(ContainSubstring(os.TempDir()))
	return binary
}

func (w *world) write(path, content string) {
	w.Expect(os.MkdirAll(filepath.Dir(path), 0o755)).To(Succeed())
	w.Expect(os.WriteFile(path, []byte(content), 0o755)).To(Succeed())
}

func (w *world) output(binary clusters.Binary) string {
	out, err := exec.Command(binary.Path).CombinedOutput()
	w.Expect(err).NotTo(HaveOccurred())
	return string(out)
}

// publish serves a module's version, and each alias as a name for it. It is not put on the list of versions.
func (w *world) publish(module, version string, files map[string]string, aliases ...string) {
	inZip := map[string]string{}
	for name, content := range files {
		inZip[module+"@"+version+"/"+name] = content
	}
	folder := filepath.Join(w.proxy, module, "@v")
	w.write(filepath.Join(folder, version+".zip"), w.zip(inZip))
	w.write(filepath.Join(folder, version+".mod"), files["go.mod"])
	for _, name := range append(aliases, version) {
		w.write(filepath.Join(folder, name+".info"), fmt.Sprintf(`{"Version":%q}`, version))
	}
}

func (w *world) zip(files map[string]string) string {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for name, content := range files {
		file, err := writer.Create(name)
		w.Expect(err).NotTo(HaveOccurred())
		w.Expect(file.Write([]byte(content))).To(Equal(len(content)))
	}
	w.Expect(writer.Close()).To(Succeed())
	return archive.String()
}

// gadgetSource is a module that `go install` would refuse, whose program and manifests say word.
func gadgetSource(word string) map[string]string {
	return map[string]string{
		"go.mod":              "module example.com/gadget\ngo 1.22\nreplace example.com/unused => ./unused\n",
		"cmd/gadget/main.go":  fmt.Sprintf("package main\nfunc main() { print(%q) }", word),
		"crds/gadgets.yaml":   word,
		"config/webhook.yaml": word,
	}
}

func (w *world) manifest(binary clusters.Binary, path string) string {
	content, err := os.ReadFile(filepath.Join(binary.Manifests, path))
	w.Expect(err).NotTo(HaveOccurred())
	return string(content)
}
