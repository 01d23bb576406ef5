//go:build linux

package binaries

import (
	"archive/tar"
	"bytes"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/types"
	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/clusters"
)

func newRegistry() http.Handler { return registry.New(registry.Logger(log.New(io.Discard, "", 0))) }

func (w *world) push(image, entrypoint string, layers ...[]byte) {
	built, err := mutate.Config(empty.Image, v1.Config{Entrypoint: []string{entrypoint}})
	w.Expect(err).NotTo(HaveOccurred())
	for _, layer := range layers {
		built, err = mutate.AppendLayers(built, static.NewLayer(layer, types.DockerLayer))
		w.Expect(err).NotTo(HaveOccurred())
	}
	reference, err := name.ParseReference(image)
	w.Expect(err).NotTo(HaveOccurred())
	w.Expect(remote.Write(reference, built)).To(Succeed())
}

func TestImage(t *testing.T) {
	w, server := newWorld(t), httptest.NewServer(newRegistry())
	defer server.Close()
	host, store := server.Listener.Addr().String(), w.open("module")
	plugin := clusters.Program{Name: "plugin", ImagePaths: []string{"/opt/plugin"}}
	file := func(name, content string) tar.Header { return tar.Header{Name: name, Linkname: content} }

	w.push(host+"/p:entrypoint", "/manager", w.tarball(file("manager", "old")), w.tarball(file("./manager", "entrypoint")))
	w.push(host+"/p:named", "/other", w.tarball(file("other", "wrong"), file("opt/plugin", "named")))
	w.push(host+"/p:launcher", "/go-runner", w.tarball(file("go-runner", "wrong"), file("usr/local/bin/plugin", "launcher")))
	w.push(host+"/p:linked", "/bin/run", w.tarball(file("usr/lib/real", "linked"),
		tar.Header{Name: "bin", Typeflag: tar.TypeSymlink, Linkname: "usr/bin"},
		tar.Header{Name: "usr/bin/run", Typeflag: tar.TypeSymlink, Linkname: "../lib/real"}))
	var last clusters.Binary
	for _, tag := range []string{"entrypoint", "named", "launcher", "linked"} {
		last = w.get(store, plugin, "image://"+host+"/p:"+tag)
		w.Expect(os.ReadFile(last.Path)).To(BeEquivalentTo(tag))
		w.Expect(last.Source).To(HavePrefix("image " + host + "/p@sha256:"))
	}

	w.push(host+"/p:removed", "/manager", w.tarball(file("manager", "old")), w.tarball(file(".wh.manager", "")))
	w.push(host+"/p:loop", "/a", w.tarball(tar.Header{Name: "a", Typeflag: tar.TypeSymlink, Linkname: "a"}))
	for tag, want := range map[string]string{"removed": "has no plugin at /opt/plugin, /manager", "loop": "has no plugin", "absent": "MANIFEST_UNKNOWN"} {
		w.Expect(store.Get(t.Context(), plugin, "image://"+host+"/p:"+tag)).Error().To(MatchError(ContainSubstring(want)))
	}

	server.Close()
	w.Expect(w.get(w.open("module"), plugin, "image://"+strings.TrimPrefix(last.Source, "image "))).To(Equal(last))
}

func TestImageVersionAndManifests(t *testing.T) {
	w := newWorld(t)
	w.publish(gadget.Module, "v1.0.0", gadgetSource("one"))
	w.publish(gadget.Module, "v1.1.0", gadgetSource("two"))
	server := httptest.NewServer(newRegistry())
	defer server.Close()
	store := w.open("official")
	repository := server.Listener.Addr().String() + "/gadget"
	gadget := gadget
	gadget.Image = repository
	for _, tag := range []string{"v1.0.0", "nightly"} {
		w.push(repository+":"+tag, "/manager", w.tarball(tar.Header{Name: "manager", Linkname: tag}))
	}
	for ref, want := range map[string]string{"v1.0.0": "one", "image://" + repository + ":v1.0.0": "one", "image://" + repository + ":nightly@v1.1.0": "two"} {
		binary := w.get(store, gadget, ref)
		w.Expect(binary.Source).To(HavePrefix("image " + repository + "@sha256:"))
		w.Expect(w.manifest(binary, "crds/gadgets.yaml")).To(Equal(want))
	}
	w.Expect(store.Get(t.Context(), gadget, "image://"+repository+":nightly")).Error().To(MatchError(ContainSubstring("add @VERSION")))
}

func TestAlteredLayerIsRefused(t *testing.T) {
	w, honest := newWorld(t), newRegistry()
	layer := w.tarball(tar.Header{Name: "plugin", Linkname: "good"})
	altered := bytes.Clone(layer)
	altered[4]++ // The gzip header's time, so that only the digest can tell.
	server := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet && strings.HasSuffix(r.URL.Path, digest(string(layer))) {
			_, _ = response.Write(altered)
			return
		}
		honest.ServeHTTP(response, r)
	}))
	defer server.Close()
	image := server.Listener.Addr().String() + "/p:v1.0.0"
	w.push(image, "/plugin", layer)
	w.Expect(w.open("module").Get(t.Context(), clusters.Program{Name: "plugin"}, "image://"+image)).Error().To(MatchError(ContainSubstring("checksum")))
}
