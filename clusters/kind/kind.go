// Package kind runs a full cluster in Docker. Each has a name, a network and a kubeconfig of its own.
package kind

import (
	"context"

	"github.com/wedge-k8s/wedge/clusters"
	inner "github.com/wedge-k8s/wedge/clusters/internal/kind"
)

// Options say what cluster to start.
type Options struct {
	// Spec must name the version of Kubernetes that the node image holds.
	Spec  clusters.Spec
	Image string
	// Without names what the cluster must not run, as [clusters.Subject.Replaces] does.
	Without []string
	// Worker adds a second node, which can be rebooted.
	Worker bool
	// Dir is where the cluster makes the one folder that holds all its files.
	Dir string
}

// Start starts a cluster. Its control plane's node is tainted, so that nothing
// tries to pull the images of pods that were never meant to run.
func Start(ctx context.Context, o Options) (clusters.Cluster, error) {
	cluster, err := inner.Start(ctx, inner.Options{Spec: o.Spec, Image: o.Image, Without: o.Without, Worker: o.Worker, Reserved: true, Dir: o.Dir})
	if err != nil {
		return nil, err
	}
	return cluster, nil
}

// Check says why this machine cannot run kind.
func Check(ctx context.Context) error { return inner.Check(ctx) }

// Clean removes the clusters and networks of runs that are dead, and returns their names.
func Clean(ctx context.Context) (removed []string, err error) { return inner.Clean(ctx) }

// DefaultImage is kind's own node image for a version of Kubernetes.
func DefaultImage(kubernetes string) string { return inner.DefaultImage(kubernetes) }

// ImageVersion returns the version of Kubernetes in a node image, which Docker pulls if it must.
func ImageVersion(ctx context.Context, image string) (string, error) {
	return inner.ImageVersion(ctx, image)
}
