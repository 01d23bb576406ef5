package subjects

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/binaries"
	"github.com/wedge-k8s/wedge/clusters/internal/canary"
	"github.com/wedge-k8s/wedge/clusters/internal/process"
)

// ControllerManager is kube-controller-manager running the named controllers,
// such as "resourceclaim-controller", or its default ones if none is named.
//
// It is ready once it has been seen to work: the garbage collector and the
// resource claim, Deployment and ReplicaSet controllers each get a task to do.
func ControllerManager(controllers ...string) clusters.Subject {
	controllers = slices.Clone(controllers)
	if len(controllers) == 0 {
		controllers = []string{"*"}
	}
	return clusters.Subject{
		Program:  binaries.Kubernetes("kube-controller-manager"),
		Skew:     1,
		Replaces: controllers,
		Install: func(_ context.Context, site clusters.Site) (clusters.Instance, error) {
			ready, err := canary.Controllers(site.Cluster.Config(), controllers)
			if err != nil {
				return nil, err
			}
			return process.New(componentCommand(site,
				"--controllers="+strings.Join(controllers, ","),
				// The default is a folder of the host, which it would make.
				"--flex-volume-plugin-dir="+filepath.Join(site.Dir, "flexvolume"),
			), ready), nil
		},
	}
}

// Scheduler is kube-scheduler with its default profile. It is ready once it has judged a pod.
func Scheduler() clusters.Subject {
	return clusters.Subject{
		Program:  binaries.Kubernetes("kube-scheduler"),
		Skew:     1,
		Replaces: []string{"kube-scheduler"},
		Install: func(_ context.Context, site clusters.Site) (clusters.Instance, error) {
			ready, err := canary.Scheduler(site.Cluster.Config())
			if err != nil {
				return nil, err
			}
			return process.New(componentCommand(site), ready), nil
		},
	}
}

// componentCommand runs a part of the control plane alone, with no port open and no rate limit to speak of.
func componentCommand(site clusters.Site, args ...string) process.Command {
	args = append(args, "--kubeconfig="+site.Kubeconfig, "--leader-elect=false", "--secure-port=0",
		"--kube-api-qps=1000", "--kube-api-burst=2000")
	// From 1.34 the gate is on by itself, and one day it will be gone.
	if release, err := version.ParseGeneric(site.Binary.Version); site.Cluster.Spec().DRA && err == nil && release.Minor() < 34 {
		args = append(args, "--feature-gates=DynamicResourceAllocation=true")
	}
	return process.Command{Path: site.Binary.Path, Args: append(args, site.Args...), Dir: site.Dir, Log: site.Log}
}
