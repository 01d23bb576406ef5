// Package legacynodeclaim is the scenario legacy-nodeclaim, which scenario.yaml describes.
package legacynodeclaim

import (
	_ "embed"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/scenariofile"
)

//go:embed scenario.yaml
var text string

// Scenario returns the scenario.
func Scenario() harness.Scenario { return scenariofile.MustParse("legacy-nodeclaim.yaml", text) }
