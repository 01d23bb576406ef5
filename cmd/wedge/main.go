// Command wedge reproduces Kubernetes stuck states on demand.
package main

import (
	"os"

	"github.com/wedge-k8s/wedge/harness/cli"
	"github.com/wedge-k8s/wedge/remediator"
	"github.com/wedge-k8s/wedge/scenarios"
)

func main() {
	os.Exit(cli.App{Scenarios: scenarios.All(), Remediator: remediator.Repairer{}}.Main())
}
