package scenariofile_test

import (
	"cmp"
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/clusters/binaries"
	"github.com/wedge-k8s/wedge/harness/cli"
	"github.com/wedge-k8s/wedge/internal/testbed"
	"github.com/wedge-k8s/wedge/reports/journal"
	"github.com/wedge-k8s/wedge/reports/record"
)

func TestMain(m *testing.M) {
	cli.App{}.Init()
	os.Exit(m.Run())
}

// runOnce runs one trial of a file whose subject is kube-controller-manager, and returns it with all that was printed.
func runOnce(t *testing.T, file string, flags ...string) (record.Trial, string) {
	t.Helper()
	g, out := NewWithT(t), t.TempDir()
	testbed.Binary(t, binaries.Kubernetes("kube-controller-manager"), "1.34.3")
	t.Setenv("WEDGE_SOURCES", cmp.Or(os.Getenv("WEDGE_SOURCES"), testbed.Sources))
	var output strings.Builder
	cli.App{}.Run(t.Context(), append([]string{"run", file, "--arms", "unfixed", "-n", "1", "--out", out}, flags...), &output, &output)
	records, err := journal.Read(out)
	g.Expect(err).NotTo(HaveOccurred(), output.String())
	g.Expect(records.Trials).To(HaveLen(1), output.String())
	return records.Trials[0], output.String()
}

func TestAFileWithNoScheduleRunsAndStallsInItsOwnWords(t *testing.T) {
	g := NewWithT(t)
	trial, output := runOnce(t, "testdata/stalls.yaml")
	g.Expect(output).To(ContainSubstring("stalls has no schedule, so it runs under natural timing"))
	g.Expect(trial.Outcome).To(Equal(record.Stalled))
	g.Expect(trial.Reason).To(HaveSuffix("it is not yet so that the receipt for … is there"))
}

func TestTrialsOfAFile(t *testing.T) {
	for ending, want := range map[string]struct {
		outcome record.Outcome
		reason  string
	}{
		"through": {record.Clean, "the Job is complete"},
		"harm":    {record.Stuck, "harmful existed"},
		"failure": {record.Error, `every-step.yaml:\d+: .*no such key: noSuchField`},
	} {
		t.Run(ending, func(t *testing.T) {
			g := NewWithT(t)
			trial, _ := runOnce(t, "testdata/every-step.yaml", "--timing", "natural", "--set", "ending="+ending)
			g.Expect(trial.Reason).To(MatchRegexp(want.reason))
			g.Expect(trial.Outcome).To(Equal(want.outcome))
		})
	}
}
