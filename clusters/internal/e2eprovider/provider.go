// Package e2eprovider gives e2e-framework a cluster of package kind. The
// framework's own provider needs a kind binary, and writes the user's kubeconfig.
package e2eprovider

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/e2e-framework/klient"
	"sigs.k8s.io/e2e-framework/pkg/types"
	"sigs.k8s.io/kind/pkg/cluster"

	"github.com/wedge-k8s/wedge/clusters/binaries"
	"github.com/wedge-k8s/wedge/clusters/internal/kind"
)

// Provider is a [types.E2EClusterProvider].
type Provider struct {
	// Options may leave the image and the version empty.
	Options kind.Options
	// Cluster is set by Create.
	Cluster *kind.Cluster
}

// SetDefaults takes the image from KIND_NODE_IMAGE.
func (p *Provider) SetDefaults() types.E2EClusterProvider {
	p.Options.Image = kind.ChosenImage(p.Options.Image)
	return p
}

// WithName has no effect, for every cluster gets a unique name.
func (p *Provider) WithName(string) types.E2EClusterProvider { return p }

// WithPath has no effect, for no kind binary is run.
func (p *Provider) WithPath(string) types.E2EClusterProvider { return p }

// WithVersion picks the version of Kubernetes, unless an image is named.
func (p *Provider) WithVersion(version string) types.E2EClusterProvider {
	p.Options.Spec.Kubernetes = strings.TrimPrefix(version, "v")
	return p
}

// WithOpts applies options.
func (p *Provider) WithOpts(options ...types.ClusterOpts) types.E2EClusterProvider {
	for _, apply := range options {
		apply(p)
	}
	return p
}

// Create starts the cluster and returns its kubeconfig's path.
func (p *Provider) Create(ctx context.Context, args ...string) (_ string, err error) {
	if len(args) > 0 {
		return "", errors.New("no kind binary is run, so there are no arguments to pass")
	}
	if err := kind.Check(ctx); err != nil {
		return "", err
	}
	options := p.Options
	options.Image = cmp.Or(options.Image, kind.DefaultImage(cmp.Or(options.Spec.Kubernetes, binaries.DefaultKubernetes)))
	options.Spec.Kubernetes, err = kind.ImageVersion(ctx, options.Image)
	if err != nil {
		return "", err
	}
	p.Cluster, err = kind.Start(ctx, options)
	if err != nil {
		return "", err
	}
	return p.GetKubeconfig(), nil
}

// CreateWithConfig is Create if it is given no file.
func (p *Provider) CreateWithConfig(ctx context.Context, file string) (string, error) {
	if file != "" {
		return "", errors.New("this provider takes its configuration from Options, not from a file")
	}
	return p.Create(ctx)
}

// WaitForControlPlane returns once every node takes pods.
func (p *Provider) WaitForControlPlane(ctx context.Context, _ klient.Client) error {
	return p.Cluster.AwaitNodes(ctx)
}

// GetKubeconfig returns the path of the cluster's own kubeconfig.
func (p *Provider) GetKubeconfig() string { return p.Cluster.Kubeconfig() }

// GenerateKubeconfig returns the same.
func (p *Provider) GenerateKubeconfig(...string) (string, error) { return p.GetKubeconfig(), nil }

// GetKubectlContext names the one context in it.
func (p *Provider) GetKubectlContext() string { return "kind-" + p.Cluster.Name() }

// KubernetesRestConfig returns an administrator's credentials.
func (p *Provider) KubernetesRestConfig() *rest.Config { return p.Cluster.Config() }

// ExportLogs writes the nodes' logs to a folder.
func (p *Provider) ExportLogs(_ context.Context, dir string) error {
	return cluster.NewProvider(cluster.ProviderWithDocker()).CollectLogs(p.Cluster.Name(), dir)
}

// Destroy deletes the cluster, if there is one.
func (p *Provider) Destroy(context.Context) error {
	if p.Cluster == nil {
		return nil
	}
	return p.Cluster.Close()
}
