package remediator_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/wedge-k8s/wedge/remediator/internal/cli"
	"github.com/wedge-k8s/wedge/scenarios"
)

func TestExplainKnowsEveryCoreScenario(t *testing.T) {
	const core = 10
	for _, scenario := range scenarios.All()[:core] {
		var out bytes.Buffer
		status := cli.Run(t.Context(), []string{"unwedge", "explain", scenario.Name}, nil, &out, &out)
		for _, want := range []string{scenario.Name + ": ", scenario.Rule, "Cause", "Fixed in"} {
			if status != 0 || !strings.Contains(out.String(), want) {
				t.Errorf("explain %s exits with %d, and should say %q:\n%s", scenario.Name, status, want, &out)
			}
		}
	}
}
