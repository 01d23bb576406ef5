// Package stuckclusterqueue is the scenario stuck-clusterqueue, which scenario.yaml describes.
package stuckclusterqueue

import (
	_ "embed"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/scenariofile"
)

//go:embed scenario.yaml
var text string

// Scenario returns the scenario.
func Scenario() harness.Scenario { return scenariofile.MustParse("stuck-clusterqueue.yaml", text) }
