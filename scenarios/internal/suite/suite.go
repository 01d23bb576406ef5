// Package suite runs a scenario under Ginkgo, through the command line's own code.
package suite

import (
	"context"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/cli"
	"github.com/wedge-k8s/wedge/remediator"
	"github.com/wedge-k8s/wedge/reports"
	"github.com/wedge-k8s/wedge/reports/journal"
	"github.com/wedge-k8s/wedge/reports/record"
)

// trials is the fewest with which a verdict can be reached.
const trials = 4

// Main is a suite's TestMain.
func Main(m *testing.M, scenarios ...harness.Scenario) {
	cli.App{Scenarios: scenarios}.Init()
	os.Exit(m.Run())
}

// Run runs the package's specs.
func Run(t *testing.T, name string) {
	if testing.Short() {
		t.Skip("-short leaves out trials on real binaries")
	}
	RegisterFailHandler(ginkgo.Fail)
	ginkgo.RunSpecs(t, name)
}

// Results is a finished run.
type Results struct {
	Status  int
	Records *journal.Records
	Report  *reports.Report
}

// Wedge runs `wedge run` on the scenario with more arguments. It skips the
// spec, with the reason, if this machine cannot run the scenario.
func Wedge(ctx context.Context, s harness.Scenario, args ...string) Results {
	ginkgo.GinkgoHelper()
	out := ginkgo.GinkgoT().TempDir()
	app := cli.App{Scenarios: []harness.Scenario{s}, Remediator: remediator.Repairer{}}
	args = append([]string{"run", s.Name, "--out", out, "--seed", strconv.FormatInt(ginkgo.GinkgoRandomSeed(), 10)}, args...)
	status := app.Run(ctx, args, ginkgo.GinkgoWriter, ginkgo.GinkgoWriter)
	Expect(status).NotTo(Equal(2), "wedge could not run")
	records, err := journal.Read(out)
	Expect(err).NotTo(HaveOccurred())
	if reason := records.Setups[0].CannotRun; reason != "" {
		_, _ = os.Stderr.WriteString("SKIPPED " + s.Name + ": " + reason + "\n")
		ginkgo.Skip(reason)
	}
	return Results{Status: status, Records: records, Report: reports.Judge(records)}
}

// Outcomes lists how an arm's trials ended, with the reason for any that is not the wanted one.
func (r Results) Outcomes(arm record.Arm, wanted record.Outcome) []string {
	var outcomes []string
	for _, t := range r.Records.Trials {
		if t.Arm == arm && t.Outcome == wanted {
			outcomes = append(outcomes, string(t.Outcome))
		} else if t.Arm == arm {
			outcomes = append(outcomes, string(t.Outcome)+": "+t.Reason)
		}
	}
	return outcomes
}

// Describe declares the specs that every scenario has. stuck checks the telling
// fields of a stuck trial, and more declares further specs about the same run.
func Describe(s harness.Scenario, stuck func(Evidence), more ...func(*Results)) bool {
	return ginkgo.Describe(s.Name, ginkgo.Label(s.Name, s.Subject.Program.Name), ginkgo.Ordered, ginkgo.ContinueOnFailure, func() {
		var run Results
		ginkgo.BeforeAll(func(ctx ginkgo.SpecContext) { run = Wedge(ctx, s, "-n", strconv.Itoa(trials)) })
		arm := func(text string, arm record.Arm, outcome record.Outcome, wanted reports.Verdict) {
			ginkgo.It(text, ginkgo.Label(string(arm)), func() {
				Expect(run.Outcomes(arm, outcome)).To(Equal(slices.Repeat([]string{string(outcome)}, trials)))
				Expect(run.Report.ArmVerdict(s.Name, arm)).To(Equal(wanted))
			})
		}
		arm("gets stuck on "+s.Unfixed, record.Unfixed, record.Stuck, reports.Reproduced)
		if s.Mitigation != nil {
			arm("gets through when mitigated", record.Fixed, record.Clean, reports.Mitigated)
		} else {
			arm("gets through on "+s.Fixed, record.Fixed, record.Clean, reports.Fixed)
		}
		if s.Rule != "" {
			arm("is healed by unwedge", record.Remediated, record.Healed, reports.Healed)
		}
		ginkgo.It("exits with 0", func() { Expect(run.Status).To(BeZero()) })
		ginkgo.It("looks as it does in the field", ginkgo.Label(string(record.Unfixed)), func() { stuck(run.Evidence(record.Unfixed, record.Stuck)) })
		for _, declare := range more {
			declare(&run)
		}
	})
}
