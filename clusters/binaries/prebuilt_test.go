package binaries

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

// mirror returns a store whose official source is a local server.
func (w *world) mirror(sources, platform string, handler http.Handler) *Store {
	server := httptest.NewServer(handler)
	w.t.Cleanup(server.Close)
	store := w.open("official" + sources)
	o := store.sources[0].(*official)
	o.os, o.arch, o.kubernetes, o.etcd = platform, "arm64", server.URL+"/release", server.URL+"/download"
	return store
}

type files map[string]string

func (f files) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if content, ok := f[r.URL.Path]; ok {
		_, _ = io.WriteString(w, content)
	} else {
		http.NotFound(w, r)
	}
}

func digest(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

// tarball holds a regular file for each header without a type, whose content is its Linkname.
func (w *world) tarball(headers ...tar.Header) []byte {
	var archive bytes.Buffer
	compressed := gzip.NewWriter(&archive)
	writer := tar.NewWriter(compressed)
	for _, header := range headers {
		var content string
		if header.Typeflag == 0 {
			content, header.Linkname, header.Typeflag, header.Size = header.Linkname, "", tar.TypeReg, int64(len(header.Linkname))
		}
		w.Expect(writer.WriteHeader(&header)).To(Succeed())
		w.Expect(io.WriteString(writer, content)).To(Equal(len(content)))
	}
	w.Expect(writer.Close()).To(Succeed())
	w.Expect(compressed.Close()).To(Succeed())
	return archive.Bytes()
}

func TestOfficialKubernetes(t *testing.T) {
	w := newWorld(t)
	served := files{
		"/release/stable.txt":                             "v1.35.1\n",
		"/release/v1.35.1/bin/linux/arm64/kubelet":        "good",
		"/release/v1.35.1/bin/linux/arm64/kubelet.sha256": digest("good"),
		"/release/v1.35.0/bin/linux/arm64/kubelet":        "altered",
		"/release/v1.35.0/bin/linux/arm64/kubelet.sha256": digest("good") + "\n",
		"/release/v1.34.0/bin/linux/arm64/kubelet.sha256": "<html>Please sign in</html>",
	}
	store := w.mirror("", "linux", served)
	binary := w.get(store, Kubernetes("kubelet"), "latest")
	w.Expect(binary).To(And(HaveField("Version", "1.35.1"), HaveField("SHA256", digest("good"))))
	for version, want := range map[string]string{"1.35.0": "but upstream publishes " + digest("good"), "1.34.0": "has no checksum", "1.1.1": "404"} {
		w.Expect(store.Get(t.Context(), Kubernetes("kubelet"), version)).Error().To(MatchError(ContainSubstring(want)))
	}
	w.Expect(store.List()).To(ConsistOf(binary))
	w.Expect(w.mirror("", "darwin", served).Resolve(t.Context(), Kubernetes("kubelet"), "1.35.0")).Error().To(MatchError(ContainSubstring("no source in use offers")))
}

func TestOfficialEtcd(t *testing.T) {
	for _, platform := range []string{"linux", "darwin"} {
		w := newWorld(t)
		linux := string(w.tarball(
			tar.Header{Name: "etcd-v3.6.0-linux-arm64/etcdctl", Linkname: "other"}, tar.Header{Name: "etcd-v3.6.0-linux-arm64/etcd", Linkname: "linux"}))
		darwin := w.zip(map[string]string{"etcd-v3.6.0-darwin-arm64/etcd": "darwin"})
		store := w.mirror("", platform, files{
			"/download/v3.6.0/etcd-v3.6.0-linux-arm64.tar.gz": linux,
			"/download/v3.6.0/etcd-v3.6.0-darwin-arm64.zip":   darwin,
			"/download/v3.6.0/SHA256SUMS":                     digest(darwin) + "  etcd-v3.6.0-darwin-arm64.zip\n" + digest(linux) + "  etcd-v3.6.0-linux-arm64.tar.gz\n",
		})
		w.Expect(w.get(store, Etcd(), "v3.6.0").SHA256).To(Equal(digest(platform)))
	}
}

func TestSilentHostIsAskedOnce(t *testing.T) {
	w := newWorld(t)
	w.publish(gadget.Module, "v1.0.0", gadgetSource("one"))
	var asked atomic.Int32
	store := w.mirror(",module", "linux", http.NotFoundHandler())
	store.web.patience = time.Millisecond
	store.web.next = roundTripper(func(r *http.Request) (*http.Response, error) {
		asked.Add(1)
		<-r.Context().Done()
		return nil, r.Context().Err()
	})
	for range 2 {
		w.Expect(store.Resolve(t.Context(), Etcd(), "v3.6.0")).Error().To(MatchError(ContainSubstring("cannot be reached")))
	}
	w.Expect(asked.Load()).To(BeEquivalentTo(1))
	w.Expect(w.get(store, gadget, "v1.0.0").Source).To(HavePrefix("Go module"))
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestStalledDownloadFails(t *testing.T) {
	w := newWorld(t)
	store := w.mirror("", "linux", http.HandlerFunc(func(response http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(response, digest("never"))
		if filepath.Ext(r.URL.Path) != ".sha256" {
			response.(http.Flusher).Flush()
			<-r.Context().Done()
		}
	}))
	store.web.stall = time.Second
	w.Expect(store.Get(t.Context(), Kubernetes("kubelet"), "1.35.0")).Error().To(MatchError(ContainSubstring("fell silent")))
}

func TestConda(t *testing.T) {
	for client, answer := range map[string]string{
		"micromamba": `{"query": {}, "result": {"pkgs": [{"version": "1.32.2"}, {"version": "1.32.3"}], "status": "OK"}}`,
		"conda":      `{"kubernetes-node": [{"version": "1.32.2"}, {"version": "1.32.3"}]}`,
	} {
		w, bin := newWorld(t), t.TempDir()
		w.write(filepath.Join(bin, client), `#!/bin/sh
[ "$2 $3 $4" = "--override-channels -c conda-forge" ] || exit 1
[ "$1" = search ] && { echo '`+answer+`'; exit; }
shift 7
[ "$2" = kubernetes-node==1.32.2 ] && { echo "the download was refused"; exit 1; }
/bin/mkdir -p "$1/bin"; printf %s "$2" >"$1/bin/kubelet"
`)
		t.Setenv("PATH", bin)
		store := w.open("conda")
		w.Expect(os.ReadFile(w.get(store, Kubernetes("kubelet"), "1.32.3").Path)).To(BeEquivalentTo("kubernetes-node==1.32.3"))
		w.Expect(store.Get(t.Context(), Kubernetes("kubelet"), "1.32.2")).Error().To(MatchError(
			And(ContainSubstring("the download was refused"), Not(ContainSubstring(bin)), Not(ContainSubstring(w.cache)))))
		w.Expect(store.Resolve(t.Context(), Kubernetes("kubelet"), "1.32.4")).Error().To(MatchError(ContainSubstring("does not have this version")))
	}
}
