// Command wedge reproduces Kubernetes stuck states on demand.
package main

import (
	"os"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/cli"
	"github.com/wedge-k8s/wedge/remediator"
	"github.com/wedge-k8s/wedge/scenarios"
	"github.com/wedge-k8s/wedge/scenarios/emptyslice"
	"github.com/wedge-k8s/wedge/scenarios/ghostpod"
)

func main() {
	// Each start of a subject runs a copy of wedge as its helper. That copy ends here, without compiling every scenario file.
	withOwnHelpers := []harness.Scenario{ghostpod.Scenario(), emptyslice.Scenario()}
	cli.App{Scenarios: withOwnHelpers}.Init()

	os.Exit(cli.App{Scenarios: scenarios.All(), Remediator: remediator.Repairer{}}.Main())
}
