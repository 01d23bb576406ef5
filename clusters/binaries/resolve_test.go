package binaries

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/clusters"
)

func TestVersions(t *testing.T) {
	g := NewWithT(t)
	for text, want := range map[string]struct {
		version string
		notes   int
	}{
		"1.32.3": {"1.32.3", 0}, "v1.32.3": {"1.32.3", 0}, "v1.35.0-rc.1": {"1.35.0-rc.1", 0},
		"v1.32.3-gke.1717000": {"1.32.3", 1}, "v1.30.3-eks-2f46c53": {"1.30.3", 1}, "v1.32.3+k3s1": {"1.32.3", 1},
		"v1.33.1" + pseudo: {"1.33.1" + pseudo, 0},
		"1.32":             {}, "v1": {}, "1.2.3.4": {}, "main": {}, "": {},
	} {
		pin := Pin{Program: Kubernetes("kubelet")}
		g.Expect(pin.setVersion(text)).To(Equal(want.version != ""), text)
		g.Expect(pin.Version).To(Equal(want.version), text)
		g.Expect(pin.Notes).To(HaveLen(want.notes), text)
	}
}

func TestBadReferences(t *testing.T) {
	w := newWorld(t)
	text := filepath.Join(t.TempDir(), "text")
	w.Expect(os.WriteFile(text, nil, 0o644)).To(Succeed())
	store := w.open("module")
	for ref, want := range map[string]string{
		"":               "no version",
		"v9.9.9":         "gadget v9.9.9: no source supplied it\n  its Go module: ",
		"1.32":           "three numbers",
		"deadbeef":       "deadbeef",
		"main":           "no such file or folder",
		clusters.StandIn: "has no stand-in",
		text:             "not executable",
		t.TempDir():      "must be a checkout of example.com/gadget",
		"image://UP PER": "image",
	} {
		w.Expect(store.Resolve(t.Context(), gadget, ref)).Error().To(MatchError(ContainSubstring(want)), ref)
	}
	w.Expect(store.Resolve(t.Context(), clusters.Program{Name: "plain"}, "v1.0.0")).Error().To(MatchError(ContainSubstring("name a binary")))
	w.Expect(store.Resolve(t.Context(), clusters.Program{Name: "../up"}, "v1.0.0")).Error().To(MatchError(ContainSubstring("fit to name a file")))
	w.Expect(Open(Options{Dir: w.cache, Sources: "module,pip"})).Error().To(MatchError(ContainSubstring(`"pip"`)))
	w.Expect(Open(Options{Dir: text})).Error().To(MatchError(ContainSubstring("WEDGE_CACHE")))
}

func TestStandIn(t *testing.T) {
	w := newWorld(t)
	binary := w.get(w.open("module"), clusters.Program{Name: "plugin"}, clusters.StandIn)
	w.Expect(os.Executable()).To(Equal(binary.Path))
	w.Expect(binary).To(And(HaveField("StandIn", true), HaveField("Version", clusters.StandIn)))
}
