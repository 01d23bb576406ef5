package scenarios

import (
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/harness/scenariofile"
)

// All leaves expressions uncompiled, so this is what finds a fault in one.
func TestBuiltInFilesHaveNoFault(t *testing.T) {
	g := NewWithT(t)
	var inGo []string
	for _, s := range All() {
		if s.File == nil {
			inGo = append(inGo, s.Name)
			continue
		}
		g.Expect(scenariofile.Parse(s.File.Name, []byte(s.File.Text))).Error().NotTo(HaveOccurred())
		g.Expect(s.Oracle.WhyFinal).NotTo(BeEmpty(), s.Name)
		if !s.Extra {
			g.Expect(s.Schedule).NotTo(BeEmpty(), s.Name)
			g.Expect("../docs/scenarios/" + s.Name + ".md").To(BeARegularFile())
		}
	}
	g.Expect(inGo).To(ConsistOf("ghost-pod", "empty-slice"))
}

func TestFilesOfOpenBugsHaveNoFault(t *testing.T) {
	g := NewWithT(t)
	paths, err := filepath.Glob("../docs/found/*.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(paths).NotTo(BeEmpty())
	for _, path := range paths {
		g.Expect(scenariofile.Load(path)).Error().NotTo(HaveOccurred())
	}
}

func TestAnotherFolderIsAnExtraScenario(t *testing.T) {
	core := All()[:1]
	text := core[0].File.Text
	found := extras(fstest.MapFS{
		"staleretry/scenario.yaml": {Data: []byte(text)},
		"newbug/scenario.yaml":     {Data: []byte(strings.Replace(text, "name: stale-retry", "name: new-bug", 1))},
	}, core)
	NewWithT(t).Expect(found).To(ConsistOf(And(HaveField("Name", "new-bug"), HaveField("Extra", true))))
}

// BenchmarkAll measures what every start of wedge spends on the built-in scenarios.
func BenchmarkAll(b *testing.B) {
	for b.Loop() {
		All()
	}
}
