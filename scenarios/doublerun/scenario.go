// Package doublerun is the scenario double-run, which scenario.yaml describes.
package doublerun

import (
	_ "embed"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/scenariofile"
)

//go:embed scenario.yaml
var text string

// Scenario returns the scenario.
func Scenario() harness.Scenario { return scenariofile.MustParse("double-run.yaml", text) }
