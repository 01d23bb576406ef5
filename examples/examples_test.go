// Package examples_test copies the examples into a module outside the
// repository, where only wedge's public packages can be imported, and runs them.
package examples_test

import (
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/binaries"
	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/internal/testbed"
)

const wedge = "github.com/wedge-k8s/wedge"

func copyOutside(t *testing.T) string {
	g, dir := NewWithT(t), t.TempDir()
	g.Expect(os.CopyFS(dir, os.DirFS("."))).To(Succeed())
	g.Expect(os.Remove(filepath.Join(dir, "examples_test.go"))).To(Succeed())
	g.Expect(filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		source, err := os.ReadFile(path)
		return cmp.Or(err, os.WriteFile(path, []byte(strings.ReplaceAll(string(source), wedge+"/examples", "example.com/mine")), 0o600))
	})).To(Succeed())
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(filepath.Join("..", name))
		g.Expect(cmp.Or(err, os.WriteFile(filepath.Join(dir, name), data, 0o600))).To(Succeed())
	}
	root, err := filepath.Abs("..")
	g.Expect(err).NotTo(HaveOccurred())
	run(t, dir, 0, "go", "mod", "edit", "-module=example.com/mine", "-require="+wedge+"@v0.0.0", "-replace="+wedge+"="+root)
	return dir
}

func run(t *testing.T, dir string, status int, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), args[0], args[1:]...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != status {
		t.Fatalf("%s: %v, want exit status %d\n%s", command, err, status, output)
	}
	return string(output)
}

func TestExamplesFromAnotherModule(t *testing.T) {
	assets := t.TempDir()
	for program, version := range map[*clusters.Program]string{
		new(binaries.Etcd()):                       binaries.EtcdVersion,
		new(binaries.Kubernetes("kube-apiserver")): binaries.DefaultKubernetes,
		new(binaries.Kubernetes("kubectl")):        binaries.DefaultKubernetes,
	} {
		NewWithT(t).Expect(os.Symlink(testbed.Binary(t, *program, version).Path, filepath.Join(assets, program.Name))).To(Succeed())
	}
	t.Setenv("KUBEBUILDER_ASSETS", assets)
	t.Setenv("PATH", assets+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("WEDGE_SOURCES", cmp.Or(os.Getenv("WEDGE_SOURCES"), testbed.Sources))
	dir := copyOutside(t)
	run(t, dir, 0, "go", "build", "-ldflags=-s -w", "-o", "bin/", "./shop", "./scenario")

	t.Run("in a Ginkgo suite", func(t *testing.T) {
		NewWithT(t).Expect(run(t, dir, 0, "go", "test", "-v", "-vet=off", "./ginkgo")).To(ContainSubstring("--- PASS: TestShop"))
	})
	t.Run("as a scenario", func(t *testing.T) {
		NewWithT(t).Expect(run(t, dir, 0, "bin/scenario", "run", "-n", "4", "--out", "run")).To(ContainSubstring("lost-receipt: mitigated"))
	})
	t.Run("through wedge proxy", func(t *testing.T) {
		g := NewWithT(t)
		front, err := proxy.Start(testbed.Start(t, clusters.Spec{}).Config())
		g.Expect(err).NotTo(HaveOccurred())
		defer front.Close()
		kubeconfig, err := proxy.Kubeconfig(front.Config("test"))
		g.Expect(cmp.Or(err, os.WriteFile(filepath.Join(dir, "kubeconfig"), kubeconfig, 0o600))).To(Succeed())
		// Every main built on package cli has the proxy command.
		g.Expect(os.Symlink(filepath.Join(dir, "bin/scenario"), filepath.Join(assets, "wedge"))).To(Succeed())
		g.Expect(run(t, dir, 0, "sh", "proxy/run.sh", "kubeconfig", "bin/shop")).To(
			And(ContainSubstring("1 of 1 steps fired"), ContainSubstring("the order is claimed")))
	})
}
