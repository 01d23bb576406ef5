// Package scenarios lists the stuck states that wedge comes with. Each has a folder here.
package scenarios

import (
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/scenarios/emptyslice"
	"github.com/wedge-k8s/wedge/scenarios/ghostpod"
	"github.com/wedge-k8s/wedge/scenarios/secondretry"
	"github.com/wedge-k8s/wedge/scenarios/staleretry"
)

// All returns every scenario.
func All() []harness.Scenario {
	return []harness.Scenario{
		staleretry.Scenario(),
		secondretry.Scenario(),
		ghostpod.Scenario(),
		emptyslice.Scenario(),
	}
}
