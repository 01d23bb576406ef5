package clusters

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/rest"
)

// Spec is what a scenario needs of a cluster.
type Spec struct {
	// Kubernetes is the control plane's version, such as "1.32.3". A scenario
	// leaves it empty unless it cannot run on the default.
	Kubernetes string
	// DRA turns on dynamic resource allocation, and serves every version of
	// resource.k8s.io from v1beta1 on that the control plane has.
	DRA bool
	// FeatureGates are set on the API server.
	FeatureGates map[string]bool
}

// Check says why the spec's version of Kubernetes cannot give what the spec asks for.
func (s Spec) Check() error {
	release, err := version.ParseGeneric(s.Kubernetes)
	if err != nil {
		return fmt.Errorf("the API server's version: %w", err)
	}
	if s.DRA && release.Minor() < 32 {
		return fmt.Errorf("dynamic resource allocation needs Kubernetes 1.32 or later, not %s", s.Kubernetes)
	}
	return nil
}

// Cluster is a running cluster that wedge made and will delete.
type Cluster interface {
	// Config returns an administrator's credentials that bypass the proxy.
	Config() *rest.Config
	// Spec returns what the cluster was made from, with Kubernetes filled in.
	Spec() Spec
	// Expose lets the API server reach a port of this machine's loopback at
	// that same address, as it must for a subject's webhook.
	Expose(ctx context.Context, port int) error
	// Err is nil while the cluster works, and afterwards says what died.
	Err() error
	// Close ends every process of the cluster and removes its files.
	Close() error
}
