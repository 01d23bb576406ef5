// Package zombieclaim is the scenario zombie-claim, which scenario.yaml describes.
package zombieclaim

import (
	_ "embed"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/scenariofile"
)

//go:embed scenario.yaml
var text string

// Scenario returns the scenario.
func Scenario() harness.Scenario { return scenariofile.MustParse("zombie-claim.yaml", text) }
