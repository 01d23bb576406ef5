// Package scenarios lists the stuck states that wedge comes with. Each has a
// folder here, named for it without the dashes.
package scenarios

import (
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/scenariofile"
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

//go:embed */scenario.yaml
var files embed.FS

// All returns every scenario: the ten of the core, and then each other folder's scenario.yaml, marked as Extra.
func All() []harness.Scenario {
	core := []harness.Scenario{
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
	return append(core, extras(files, core)...)
}

// extras reads the files that are not of the core. They are embedded, so reading cannot fail.
func extras(files fs.FS, core []harness.Scenario) []harness.Scenario {
	var found []harness.Scenario
	paths, _ := fs.Glob(files, "*/scenario.yaml")
	for _, file := range paths {
		if slices.ContainsFunc(core, func(s harness.Scenario) bool { return strings.ReplaceAll(s.Name, "-", "") == path.Dir(file) }) {
			continue
		}
		text, _ := fs.ReadFile(files, file)
		s := scenariofile.MustParse(path.Dir(file)+".yaml", string(text))
		s.Extra = true
		found = append(found, s)
	}
	return found
}
