package rulestest

import (
	"strings"
	"testing"

	"github.com/wedge-k8s/wedge/remediator/internal/rules"
)

// Check fails the test unless the findings are the case's right answer.
func (c Case) Check(t testing.TB, findings []rules.Finding) {
	t.Helper()
	got := None
	if len(findings) > 1 {
		t.Fatalf("%d findings, want at most one: %+v", len(findings), findings)
	}
	for _, f := range findings {
		switch {
		case (f.Plan == nil) != (f.Remedy == "") || (f.Remedy == "") == (f.Advice == ""):
			t.Errorf("a finding has either a plan and a remedy, or advice: %+v", f)
		case f.Confidence == rules.Suspected && f.Plan == nil:
			got = Suspected
		case f.Confidence == rules.Confirmed && f.Plan == nil:
			got = Withheld
		case f.Confidence == rules.Confirmed:
			got = Repair
		}
		if text := strings.Join(f.Evidence, "\n") + "\n" + f.Advice; !strings.Contains(text, c.Says) {
			t.Errorf("the finding does not say %q:\n%s", c.Says, text)
		}
	}
	if got != c.Want {
		t.Errorf("the answer is %s, want %s: %+v", got, c.Want, findings)
	}
}
