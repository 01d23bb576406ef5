package cli

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/harness/internal/explore"
)

func TestAScoutsSymptomIsListedUntilAFindingHasIt(t *testing.T) {
	g := NewWithT(t)
	state := &explore.State{Attempts: []*explore.Attempt{{Result: explore.Alerted, Reason: "2 Jobs run", Trial: 7}}}
	dismissed := func() string {
		var text strings.Builder
		printDismissed(&text, state, "out")
		return text.String()
	}
	g.Expect(dismissed()).To(And(ContainSubstring("2 Jobs run"), ContainSubstring(explore.TrialDir("out", 7))))
	state.Findings = []*explore.Finding{{Symptom: "3 Jobs run"}}
	g.Expect(dismissed()).To(BeEmpty())
}
