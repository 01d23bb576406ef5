// Command unwedge finds, explains and repairs objects that known Kubernetes
// bugs have left stuck. Named kubectl-unwedge, it is a kubectl plugin.
package main

import (
	"os"

	// Kubeconfigs that sign in through OIDC work with kubectl, so they must here.
	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc"

	"github.com/wedge-k8s/wedge/remediator"
)

func main() { os.Exit(remediator.Main()) }
