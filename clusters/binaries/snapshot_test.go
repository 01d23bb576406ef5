package binaries

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/clusters"
)

func (w *world) recorded(program clusters.Program, binary clusters.Binary) (clusters.Binary, error) {
	store := w.open("module")
	pin, err := store.Recorded(program, clusters.Binary{Version: binary.Version, Source: binary.Source, SHA256: binary.SHA256})
	if err != nil {
		return clusters.Binary{}, err
	}
	return store.Fetch(w.t.Context(), pin)
}

func TestRebuiltFileChangesNothingThatRuns(t *testing.T) {
	w := newWorld(t)
	plain := clusters.Program{Name: "plain"}
	script := filepath.Join(t.TempDir(), "script")
	w.write(script, "#!/bin/sh\nprintf one")
	run := w.open("module")
	first := w.get(run, plain, script)

	w.write(script, "#!/bin/sh\nprintf two")
	w.Expect(w.output(first)).To(Equal("one"))
	w.Expect(w.get(run, plain, script)).To(Equal(first))
	w.Expect(w.output(w.get(w.open("module"), plain, script))).To(Equal("two"), "the next run takes the new file")

	w.Expect(os.Remove(script)).To(Succeed())
	w.Expect(w.recorded(plain, first)).To(Equal(first))
	w.Expect(w.recorded(plain, clusters.Binary{Version: script, SHA256: digest("another")})).Error().To(MatchError(ErrNotCached))
	w.write(first.Path, "damaged")
	w.Expect(w.recorded(plain, first)).Error().To(MatchError(ErrNotCached))
}

func TestRecordedCheckoutKeepsItsManifests(t *testing.T) {
	w, dir := newWorld(t), t.TempDir()
	for name, content := range gadgetSource("one") {
		w.write(filepath.Join(dir, name), content)
	}
	first := w.get(w.open("module"), gadget, dir)
	w.write(filepath.Join(dir, "crds/gadgets.yaml"), "two")
	second := w.get(w.open("module"), gadget, dir)
	w.Expect(second.SHA256).To(Equal(first.SHA256))

	for want, binary := range map[string]clusters.Binary{"one": first, "two": second} {
		w.Expect(w.recorded(gadget, binary)).To(Equal(binary))
		w.Expect(w.manifest(binary, "crds/gadgets.yaml")).To(Equal(want))
	}
}

func TestOtherManifestsBuildNothing(t *testing.T) {
	w := newWorld(t)
	source := gadgetSource("one")
	source["config/default/kustomization.yaml"] = "namePrefix: gadget-\nresources: [../../base]"
	source["base/kustomization.yaml"] = "resources: [account.yaml]"
	source["base/account.yaml"] = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: manager}}"
	w.publish(gadget.Module, "v1.0.0", source)
	before := w.get(w.open("module"), gadget, "v1.0.0")

	kustomized := gadget
	kustomized.Manifests = []string{"config/default"}
	kustomized.Kustomize = true
	after := w.get(w.open("module"), kustomized, "v1.0.0")
	w.Expect(after.Path).To(Equal(before.Path))
	w.Expect(w.said("building gadget")).To(HaveLen(1))
	w.Expect(w.manifest(after, "config/default/built.yaml")).To(ContainSubstring(`"name":"gadget-manager"`))
}

func TestFullCacheMayBeReadOnly(t *testing.T) {
	w := newWorld(t)
	store := w.supplied(new(supplier))
	before := w.get(store, Etcd(), EtcdVersion)
	// Permissions do not stop root, but a file in a folder's place does.
	for _, folder := range []string{"locks", "work"} {
		w.Expect(os.RemoveAll(filepath.Join(store.cache.root, folder))).To(Succeed())
		w.write(filepath.Join(store.cache.root, folder), "")
	}
	store = w.supplied(new(supplier))
	w.Expect(w.get(store, Etcd(), EtcdVersion)).To(Equal(before))
	w.Expect(store.Get(t.Context(), Etcd(), "v3.5.0")).Error().To(MatchError(ContainSubstring("cannot add etcd-v3.5.0")))
}

func TestIsPublished(t *testing.T) {
	for ref, want := range map[string]bool{
		"v0.17.8": true, "1.34.3": true, "v1.1.1" + pseudo: true, commit: true,
		"": false, "latest": false, Unknown: false, clusters.StandIn: false,
		"./manager": false, "/bin/sh": false, "./manager@v1.0.0": false, "v1.0.0/../x": false, "image://example.com/x:v1.0.0": false,
	} {
		NewWithT(t).Expect(IsPublished(ref)).To(Equal(want), ref)
	}
}
