package clusters

import (
	"context"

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
