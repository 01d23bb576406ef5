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

func TestTrialsOfAFile(t *testing.T) {
	testbed.Binary(t, binaries.Kubernetes("kube-controller-manager"), "1.34.3")
	t.Setenv("WEDGE_SOURCES", cmp.Or(os.Getenv("WEDGE_SOURCES"), testbed.Sources))
	for ending, want := range map[string]struct {
		outcome record.Outcome
		reason  string
	}{
		"through": {record.Clean, "the Job is complete"},
		"harm":    {record.Stuck, "harmful existed"},
		"failure": {record.Error, `every-step.yaml:\d+: .*no such key: noSuchField`},
	} {
		t.Run(ending, func(t *testing.T) {
			g, out := NewWithT(t), t.TempDir()
			var output strings.Builder
			cli.App{}.Run(t.Context(), []string{
				"run", "testdata/every-step.yaml", "--timing", "natural", "--arms", "unfixed", "-n", "1", "--set", "ending=" + ending, "--out", out,
			}, &output, &output)
			records, err := journal.Read(out)
			g.Expect(err).NotTo(HaveOccurred(), output.String())
			g.Expect(records.Trials).To(HaveLen(1), output.String())
			g.Expect(records.Trials[0].Reason).To(MatchRegexp(want.reason))
			g.Expect(records.Trials[0].Outcome).To(Equal(want.outcome))
		})
	}
}
