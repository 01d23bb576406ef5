// Package forgottenpreemptor is the scenario forgotten-preemptor, which scenario.yaml describes.
package forgottenpreemptor

import (
	_ "embed"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/scenariofile"
)

//go:embed scenario.yaml
var text string

// Scenario returns the scenario.
func Scenario() harness.Scenario { return scenariofile.MustParse("forgotten-preemptor.yaml", text) }
