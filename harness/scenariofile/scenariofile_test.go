package scenariofile_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/scenariofile"
)

// changed returns the sound file with each old text replaced by the new one after it.
func changed(t *testing.T, oldAndNew ...string) harness.Scenario {
	t.Helper()
	s, err := scenariofile.Parse("f.yaml", []byte(strings.NewReplacer(oldAndNew...).Replace(sound)))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return s
}

func load(t *testing.T, dir, text string) harness.Scenario {
	t.Helper()
	path := filepath.Join(dir, "f.yaml")
	NewWithT(t).Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
	s, err := scenariofile.Load(path)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return s
}

func TestSubjectsTakeTheirRoles(t *testing.T) {
	g := NewWithT(t)
	s := changed(t, "v0.12.3}", "v0.12.3, fixed: v0.17.8}\n  - use: kube-scheduler\n  - {use: karpenter, version: v1.0.1, fixed: v1.0.2}")
	g.Expect([]string{s.Subject.Program.Name, s.Unfixed, s.Fixed}).To(Equal([]string{"kueue", "v0.12.3", "v0.17.8"}))
	g.Expect(s.Support).To(ConsistOf(HaveField("Program.Name", "kube-scheduler")))
	g.Expect(s.Companions).To(ConsistOf(And(HaveField("Subject.Program.Name", "karpenter"), HaveField("Version", "v1.0.1"), HaveField("Fixed", "v1.0.2"))))
}

func TestPathsStartAtTheFilesFolder(t *testing.T) {
	dir := t.TempDir()
	for ref, want := range map[string]string{
		"./bin/manager":           dir + "/bin/manager",
		".@v1.2.3":                dir + "/.@v1.2.3",
		"/opt/manager":            "/opt/manager",
		"image://example.com/m:1": "image://example.com/m:1",
	} {
		NewWithT(t).Expect(load(t, dir, strings.Replace(sound, "v0.12.3", `"`+ref+`"`, 1)).Unfixed).To(Equal(want))
	}
}

func TestAFileFromWindowsIsTheSameFile(t *testing.T) {
	g := NewWithT(t)
	windows := strings.ReplaceAll(sound, "\n", "\r\n")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	g.Expect(err).NotTo(HaveOccurred())
	for _, text := range []string{"\uFEFF" + windows, wide} {
		g.Expect(load(t, t.TempDir(), text).File).To(Equal(&harness.File{Name: "f.yaml", Text: windows}))
	}
}

func TestParameters(t *testing.T) {
	g := NewWithT(t)
	s := changed(t, "fakes:", `  size: {default: 2, draw: 1..3, check: value > 0, mustBe: positive}
  order: {default: a+b, draw: '{{random.shuffle(["a", "b"]).join("+")}}'}
  strict: {default: true, draw: [true, false]}
fakes:
  scheduler: {delay: 5ms..7ms}`)
	defaults, drawn := map[string]string{}, map[string]map[string]bool{}
	random := rand.New(rand.NewPCG(1, 2))
	for _, p := range s.Parameters {
		name, _, value := p.Describe()
		defaults[name] = value
		drawn[name] = map[string]bool{}
		for range 100 {
			drawn[name][p.Pick(random)] = true
		}
	}
	g.Expect(defaults).To(Equal(map[string]string{"head-start": "0s", "size": "2", "order": "a+b", "strict": "true", "scheduler-delay": "5ms"}))
	g.Expect(drawn["size"]).To(Equal(map[string]bool{"1": true, "2": true, "3": true}))
	g.Expect(drawn["order"]).To(Equal(map[string]bool{"a+b": true, "b+a": true}))
	g.Expect(drawn["strict"]).To(Equal(map[string]bool{"true": true, "false": true}))
	g.Expect(drawn["scheduler-delay"]).To(Equal(map[string]bool{"5ms": true, "6ms": true, "7ms": true}))

	size := s.Parameters[1]
	g.Expect(size.Validate("9")).To(Succeed())
	g.Expect(size.Validate("0")).To(MatchError("it must be positive"))
	g.Expect(size.Validate("many")).To(MatchError(ContainSubstring("not a whole number")))
}

func TestClusterFollowsTheParameters(t *testing.T) {
	g := NewWithT(t)
	s := changed(t, "parameters:", "cluster: [{dra: true}, {if: old, kubernetes: 1.32.3, featureGates: {A: false}}]\nparameters:\n  old: false")
	g.Expect(s.Cluster(harness.Values{})).To(Equal(clusters.Spec{DRA: true}))
	g.Expect(s.Cluster(harness.Values{"old": "true"})).To(Equal(clusters.Spec{DRA: true, Kubernetes: "1.32.3", FeatureGates: map[string]bool{"A": false}}))
}

func TestRequiredVersions(t *testing.T) {
	s := changed(t, "parameters:", "requires: {subject: '>=v0.12 <v0.17.0', otherwise: out of range}\nparameters:")
	for version, applies := range map[string]bool{
		"v0.11.4": false, "v0.12.0": true, "v0.16.9": true, "v0.17.0": false, "": true, "unknown": true, "v0.0.0-20260101000000-0123456789ab": true,
	} {
		NewWithT(t).Expect(s.Applies(harness.Situation{Version: version}) == nil).To(Equal(applies), version)
	}
}

func TestNeverWatchesOnlyWhatItReads(t *testing.T) {
	s := changed(t, "workload:", "  twice: size(pods) > 1\nworkload:", "oracle:", "oracle:\n  never: |\n    trial != r'job\\' && // the job's pods\n    twice && trial != 'job'")
	NewWithT(t).Expect(s.Oracle.Never.Kinds).To(Equal([]schema.GroupKind{{Kind: "Pod"}}))
}

func TestEffectsNameAllThatWouldRun(t *testing.T) {
	s := changed(t,
		"v0.12.3}", `v0.12.3}
  - {name: mine, module: example.com/mine, version: v1.0.0, fixed: /opt/mine, args: ["--port={{ports.health}}", "\e[2J"], env: {LD_PRELOAD: x.so}}`,
		"schedules:", "mitigation: {description: d, args: [--safe]}\nschedules:")
	NewWithT(t).Expect(scenariofile.Effects(s)).To(And(
		ContainSubstring(`upstream's "v0.12.3"`), ContainSubstring(`"v1.0.0" of the Go module "example.com/mine"`), ContainSubstring("/opt/mine"),
		ContainSubstring("--port={{ports.health}}"), ContainSubstring("LD_PRELOAD: x.so"), ContainSubstring("--safe"), Not(ContainSubstring("\x1b")),
	))
}

func TestALibrarysMainIsKeptAndShownAsWritten(t *testing.T) {
	g := NewWithT(t)
	const main = `package main; import "example.com/lib"; func main() { lib.Run([][]int{{1}}) }`
	s := changed(t, "v0.12.3}", "v0.12.3}\n  - {name: lib, module: example.com/lib, version: v1.0.0, main: '"+main+"'}")
	g.Expect(s.Companions).To(ConsistOf(HaveField("Subject.Program.Main", main)))
	g.Expect(scenariofile.Effects(s)).To(And(ContainSubstring("against which the main below is built"), ContainSubstring(main)))
}

func TestJobSetTakesAtMost60LinesBesideItsObjects(t *testing.T) {
	g := NewWithT(t)
	s, err := scenariofile.Load("../../scenarios/recreatedjobset/scenario.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	scenario, _, _ := strings.Cut(s.File.Text, "\nobjects:")
	g.Expect(strings.Count(scenario, "\n")).To(BeNumerically("<=", 60))
}

func TestTheGuideAddsUpToItsExample(t *testing.T) {
	g := NewWithT(t)
	guide, err := os.ReadFile("../../docs/writing-a-scenario.md")
	g.Expect(err).NotTo(HaveOccurred())
	var blocks []string
	for _, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(string(guide), -1) {
		blocks = append(blocks, block[1])
		g.Expect(scenariofile.Parse("first.yaml", []byte(strings.Join(blocks, "\n")))).Error().NotTo(HaveOccurred())
	}
	g.Expect(os.ReadFile("../../examples/shop/wedge.yaml")).To(BeEquivalentTo(strings.Join(blocks, "\n")))
}
