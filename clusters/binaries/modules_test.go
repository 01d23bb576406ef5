package binaries

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/clusters"
)

const commit, pseudo = "0123456789abcdef0123456789abcdef01234567", "-0.20250102030405-0123456789ab"

func TestModule(t *testing.T) {
	w := newWorld(t)
	w.publish(gadget.Module, "v1.0.0", gadgetSource("one"))
	w.publish(gadget.Module, "v1.1.0", gadgetSource("two"))
	w.publish(gadget.Module, "v1.1.1"+pseudo, gadgetSource("three"), commit)
	w.write(filepath.Join(w.proxy, gadget.Module, "@v/list"), "v1.1.0\n")
	store := w.open("module")

	want := map[string][2]string{"1.0.0": {"v1.0.0", "one"}, "latest": {"v1.1.0", "two"}, commit: {"v1.1.1" + pseudo, "three"}}
	for ref, want := range want {
		binary := w.get(store, gadget, ref)
		w.Expect(binary.Version).To(Equal(want[0]))
		w.Expect(binary.Source).To(Equal("Go module example.com/gadget@" + want[0]))
		w.Expect([]string{w.output(binary), w.manifest(binary, "crds/gadgets.yaml"), w.manifest(binary, "config/webhook.yaml")}).To(HaveEach(want[1]))
	}
	w.Expect(w.said("building gadget v1.0.0")).To(ConsistOf(ContainSubstring("happens once")))
	w.Expect(store.List()).To(HaveLen(3))

	// What is cached needs neither a network nor Go.
	t.Setenv("PATH", "")
	for _, ref := range []string{"v1.0.0", commit[:8]} {
		w.Expect(w.manifest(w.get(w.open("module"), gadget, ref), "crds/gadgets.yaml")).To(BeElementOf("one", "three"))
	}
	w.Expect(store.Resolve(t.Context(), gadget, "v1.2.0")).Error().To(MatchError(ContainSubstring("install Go")))
}

func TestModuleThatDoesNotBuild(t *testing.T) {
	w := newWorld(t)
	broken, future := gadgetSource(""), gadgetSource("")
	broken["cmd/gadget/main.go"] = "package main\nfunc main() { missing() }"
	future["go.mod"] = "module example.com/gadget\ngo 1.999.0\n"
	w.publish(gadget.Module, "v1.0.0", broken)
	w.publish(gadget.Module, "v1.1.0", future)
	store := w.open("module")
	w.Expect(store.Get(t.Context(), gadget, "v1.0.0")).Error().To(MatchError(And(ContainSubstring("undefined: missing"), ContainSubstring("go build"), Not(ContainSubstring(w.cache)))))
	w.Expect(store.Get(t.Context(), gadget, "v1.1.0")).Error().To(MatchError(ContainSubstring("GOTOOLCHAIN=auto")))
	// When it may, go asks the test's proxy for that toolchain, which is not there.
	t.Setenv("GOTOOLCHAIN", "auto")
	w.Expect(store.Get(t.Context(), gadget, "v1.1.0")).Error().To(MatchError(ContainSubstring("downloading go1.999.0")))
	w.Expect(store.List()).To(BeEmpty())
}

func TestKubernetesFromItsModule(t *testing.T) {
	w := newWorld(t)
	kubernetes := map[string]string{
		"go.mod": "module k8s.io/kubernetes\ngo 1.23.0\nrequire k8s.io/component-base v0.0.0\n" +
			"replace k8s.io/component-base => ./staging/src/k8s.io/component-base\n",
		"cmd/kubelet/main.go": "package main\nimport \"k8s.io/component-base/version\"\nfunc main() { version.Print() }",
	}
	staging := map[string]string{
		"go.mod":             "module k8s.io/component-base\ngo 1.23.0\n",
		"version/version.go": "package version\nvar gitVersion, gitMinor string\nfunc Print() { print(gitVersion, \" \", gitMinor) }",
	}
	w.publish(kubernetesModule, "v1.32.3", kubernetes)
	w.publish("k8s.io/component-base", "v0.32.3", staging)
	w.publish(kubernetesModule, "v1.33.1"+pseudo, kubernetes, commit)
	w.publish(kubernetesModule+"/staging/src/k8s.io/component-base", "v0.0.0-20250102030405-0123456789ab", staging)
	store := w.open("module")

	release := w.get(store, Kubernetes("kubelet"), "v1.32.3-gke.1717000")
	w.Expect(release.Version).To(Equal("1.32.3"))
	w.Expect(w.output(release)).To(Equal("v1.32.3 32"))
	w.Expect(w.output(w.get(store, Kubernetes("kubelet"), commit))).To(Equal("v1.33.1" + pseudo + " 33"))
}

func TestLocalBinary(t *testing.T) {
	w := newWorld(t)
	w.publish(gadget.Module, "v1.0.0", gadgetSource("one"))
	w.publish(gadget.Module, "v1.1.0", gadgetSource("two"))
	store := w.open("module")
	built, script := w.get(store, gadget, "v1.0.0").Path, filepath.Join(t.TempDir(), "a@b")
	w.write(script, "#!/bin/sh\n")

	for ref, want := range map[string]string{built: "one", built + "@v1.1.0": "two", script + "@1.1.0": "two"} {
		binary := w.get(store, gadget, ref)
		w.Expect(binary.Path).To(HavePrefix(w.cache))
		w.Expect(w.manifest(binary, "crds/gadgets.yaml")).To(Equal(want), ref)
	}
	w.Expect(store.Resolve(t.Context(), gadget, built+"@v1.1.0")).To(HaveField("Notes", ConsistOf(ContainSubstring("says that it is v1.0.0"))))
	w.Expect(store.Resolve(t.Context(), gadget, script)).Error().To(MatchError(ContainSubstring("add @VERSION")))
	w.Expect(store.Resolve(t.Context(), gadget, script+"@v9.0.0")).Error().To(HaveOccurred())
	w.Expect(w.get(store, clusters.Program{Name: "plain"}, script).Version).To(Equal(Unknown))
}

func TestCheckout(t *testing.T) {
	w, dir := newWorld(t), t.TempDir()
	for name, content := range gadgetSource("one") {
		w.write(filepath.Join(dir, name), content)
	}
	store := w.open("module")
	first := w.get(store, gadget, dir)
	w.Expect(first.Version).To(Equal(Unknown))
	w.Expect(store.Resolve(t.Context(), Etcd(), dir)).Error().To(MatchError(ContainSubstring(`checkout of "example.com/gadget"`)))

	git := exec.Command("sh", "-c", "git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm one && git tag v1.4.0")
	git.Dir, git.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL=/dev/null")
	out, err := git.CombinedOutput()
	w.Expect(err).NotTo(HaveOccurred(), "%s", out)
	for name, content := range gadgetSource("uncommitted") {
		w.write(filepath.Join(dir, name), content)
	}
	second := w.get(store, gadget, dir)
	w.Expect(w.manifest(first, "crds/gadgets.yaml")).To(Equal("one"), "a run that uses the earlier manifests keeps them")
	w.Expect(second.Version).To(Equal("v1.4.0-dirty"))
	w.Expect([]string{w.output(second), w.manifest(second, "crds/gadgets.yaml")}).To(HaveEach("uncommitted"))
	w.Expect(w.output(first)).To(Equal("one"), "a run that uses the earlier build keeps it")
	w.Expect(exec.Command("git", "-C", dir, "status", "--porcelain").Output()).NotTo(Or(ContainSubstring("??"), ContainSubstring("go.mod")))
}

func TestRequiredBy(t *testing.T) {
	w := newWorld(t)
	const aws = "github.com/aws/karpenter-provider-aws"
	w.publish(aws, "v1.0.2", map[string]string{"go.mod": "module " + aws + "\nrequire sigs.k8s.io/karpenter v1.0.1\n"})
	w.publish(aws, "v0.1.0", map[string]string{"go.mod": "module " + aws + "\n"})
	store := w.open("module")
	core := clusters.Program{Name: "karpenter", Module: "sigs.k8s.io/karpenter", Distributions: map[string]string{"karpenter-aws": aws}}
	w.Expect(store.RequiredBy(t.Context(), core, "karpenter-aws", "1.0.2")).To(Equal("v1.0.1"))
	for ref, want := range map[string]string{"v0.1.0": "does not require", "v1.9.9": "v1.9.9", "./file": "not a version"} {
		w.Expect(store.RequiredBy(t.Context(), core, "karpenter-aws", ref)).Error().To(MatchError(ContainSubstring(want)))
	}
}
