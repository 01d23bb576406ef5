// Package staleretry is the scenario stale-retry, which scenario.yaml describes.
package staleretry

import (
	_ "embed"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/scenariofile"
)

//go:embed scenario.yaml
var text string

// Scenario returns the scenario.
func Scenario() harness.Scenario { return scenariofile.MustParse("stale-retry.yaml", text) }
