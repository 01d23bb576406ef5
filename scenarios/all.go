// Package scenarios lists the stuck states that wedge comes with. Each has a folder here.
package scenarios

import (
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/scenarios/doublerun"
	"github.com/wedge-k8s/wedge/scenarios/emptyslice"
	"github.com/wedge-k8s/wedge/scenarios/forgottenpreemptor"
	"github.com/wedge-k8s/wedge/scenarios/ghostpod"
	"github.com/wedge-k8s/wedge/scenarios/legacynodeclaim"
	"github.com/wedge-k8s/wedge/scenarios/secondretry"
	"github.com/wedge-k8s/wedge/scenarios/staleretry"
	"github.com/wedge-k8s/wedge/scenarios/stuckclusterqueue"
	"github.com/wedge-k8s/wedge/scenarios/stucknodeclaim"
	"github.com/wedge-k8s/wedge/scenarios/zombieclaim"
)

// All returns every scenario.
func All() []harness.Scenario {
	return []harness.Scenario{
		staleretry.Scenario(),
		secondretry.Scenario(),
		zombieclaim.Scenario(),
		stucknodeclaim.Scenario(),
		legacynodeclaim.Scenario(),
		ghostpod.Scenario(),
		emptyslice.Scenario(),
		forgottenpreemptor.Scenario(),
		stuckclusterqueue.Scenario(),
		doublerun.Scenario(),
	}
}
