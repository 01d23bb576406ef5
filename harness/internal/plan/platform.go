package plan

import (
	"context"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/binaries"
	"github.com/wedge-k8s/wedge/clusters/envtest"
	"github.com/wedge-k8s/wedge/harness"
)

// Platform is a kind of cluster.
type Platform interface {
	// Adapt returns the scenario as it runs on this platform, or why nothing can run on it.
	Adapt(ctx context.Context, s harness.Scenario) (harness.Scenario, error)
	// Needs lists the binaries of a cluster of that version.
	Needs(kubernetes string) []Need
	// Start starts a cluster for the scenario, given the binaries in the order of Needs.
	Start(ctx context.Context, s harness.Scenario, spec clusters.Spec, plane []clusters.Binary, dir string) (clusters.Cluster, error)
}

// Need is a version of a program.
type Need struct {
	Program clusters.Program
	Version string
}

// Envtest is the platform of a bare etcd and API server.
type Envtest struct{}

// Adapt implements [Platform].
func (Envtest) Adapt(_ context.Context, s harness.Scenario) (harness.Scenario, error) { return s, nil }

// Needs implements [Platform].
func (Envtest) Needs(kubernetes string) []Need {
	return []Need{{binaries.Etcd(), binaries.EtcdVersion}, {binaries.Kubernetes("kube-apiserver"), kubernetes}}
}

// Start implements [Platform].
func (Envtest) Start(ctx context.Context, _ harness.Scenario, spec clusters.Spec, plane []clusters.Binary, dir string) (clusters.Cluster, error) {
	return envtest.Start(ctx, envtest.Options{Spec: spec, Etcd: plane[0].Path, APIServer: plane[1].Path, Dir: dir})
}
