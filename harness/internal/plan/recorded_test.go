package plan

import (
	"os"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/binaries"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/reports/record"
)

func builtIn() []harness.Scenario {
	return []harness.Scenario{{Name: "race", Subject: clusters.Subject{Program: clusters.Program{Name: "subject"}}}}
}

func TestResumingRunsNoPathThatAJournalHolds(t *testing.T) {
	g := NewWithT(t)
	self, err := os.Executable()
	g.Expect(err).NotTo(HaveOccurred())
	t.Setenv("WEDGE_CACHE", t.TempDir())
	store, err := binaries.Open(binaries.Options{})
	g.Expect(err).NotTo(HaveOccurred())
	resolver := &Resolver{Store: store, Platforms: Platforms("", nil)}
	c := record.Case{ID: "race", Scenario: "race", Cluster: DefaultPlatform, Arms: []record.Arm{record.Unfixed}}
	setup := record.Setup{Case: "race", Arm: record.Unfixed, Kubernetes: "1.34.3", Subject: record.Binary{Name: "subject"}}

	for _, version := range []string{self, "image://127.0.0.1:1/subject", "latest", binaries.Unknown} {
		setup.Subject.Version = version
		request, err := Resumed(builtIn(), c, []record.Setup{setup}, false)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(resolver.Resolve(t.Context(), request)).Error().To(MatchError(binaries.ErrNotCached), version)
	}

	setup.Kubernetes = self
	_, err = Resumed(builtIn(), c, []record.Setup{setup}, false)
	g.Expect(err).To(MatchError(ContainSubstring("no version of Kubernetes")))
}

func TestResumingDoesNotGuessWhatTheUserChose(t *testing.T) {
	g := NewWithT(t)
	c := record.Case{ID: "race", Scenario: "race", Arms: []record.Arm{record.Unfixed, record.Fixed}}
	_, err := Resumed(builtIn(), c, nil, false)
	g.Expect(err).NotTo(HaveOccurred())
	c.Chosen = true
	_, err = Resumed(builtIn(), c, nil, false)
	g.Expect(err).To(MatchError(ContainSubstring("repeat its whole command")))
}

func TestResumingLeavesOutAnArmThatDoesNotApply(t *testing.T) {
	g := NewWithT(t)
	c := record.Case{ID: "race", Scenario: "race", Arms: []record.Arm{record.Unfixed, record.Upgraded}}
	request, err := Resumed(builtIn(), c, []record.Setup{{Case: "race", Arm: record.Upgraded, NotApplicable: "no fix"}}, false)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(request.Arms).To(Equal([]record.Arm{record.Unfixed}))
}
