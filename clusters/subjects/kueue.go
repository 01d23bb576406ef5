package subjects

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"sigs.k8s.io/yaml"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/internal/clusters/process"
)

const (
	kueueNamespace = "kueue-system"
	kueueCRDs      = "config/components/crd"
	kueueWebhooks  = "config/components/webhook/manifests.yaml"
	kueueConfig    = "config/components/manager/controller_manager_config.yaml"
)

// Kueue is Kueue's manager with its webhooks, for batch Jobs. It uses
// ProvisioningRequests if their CRD is there before it starts.
func Kueue() clusters.Subject {
	return clusters.Subject{
		Program: clusters.Program{
			Name:       "kueue",
			Module:     "sigs.k8s.io/kueue",
			Package:    "sigs.k8s.io/kueue/cmd/kueue",
			Manifests:  []string{kueueCRDs, kueueWebhooks, kueueConfig},
			ImagePaths: []string{"/manager"},
		},
		Install: installKueue,
	}
}

// kueue is the manager's process and the ports that it was given.
type kueue struct {
	*process.Process
	health, webhook int
	release         []func()
}

func installKueue(ctx context.Context, site clusters.Site) (_ clusters.Instance, err error) {
	k := &kueue{}
	defer func() {
		if err != nil {
			k.releasePorts()
		}
	}()
	for _, port := range []*int{&k.health, &k.webhook} {
		var release func()
		if *port, release, err = process.ReservePort(); err != nil {
			return nil, err
		}
		k.release = append(k.release, release)
	}
	certDir, configFile := filepath.Join(site.Dir, "certs"), filepath.Join(site.Dir, "config.yaml")
	certs, err := writeKueueCerts(certDir)
	if err != nil {
		return nil, err
	}
	if err := k.writeConfig(filepath.Join(site.Binary.Manifests, kueueConfig), configFile, certDir); err != nil {
		return nil, err
	}
	if err := site.Cluster.Expose(ctx, k.webhook); err != nil {
		return nil, err
	}
	if err := applyKueueManifests(ctx, site, certs, fmt.Sprintf("https://127.0.0.1:%d", k.webhook)); err != nil {
		return nil, err
	}
	k.Process = process.New(process.Command{
		Path: site.Binary.Path, Dir: site.Dir, Log: site.Log,
		Args: append([]string{"--kubeconfig=" + site.Kubeconfig, "--config=" + configFile}, site.Args...),
	}, k.ready)
	return k, nil
}

// writeConfig starts from that version's own configuration, and keeps every port on loopback.
func (k *kueue) writeConfig(from, to, certDir string) error {
	text, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	var config map[string]any
	if err := yaml.Unmarshal(text, &config); err != nil {
		return fmt.Errorf("%s: %w", kueueConfig, err)
	}
	overrides := fmt.Sprintf(`
namespace: %s
health: {healthProbeBindAddress: "127.0.0.1:%d"}
metrics: {bindAddress: "0"}
webhook: {host: 127.0.0.1, port: %d, certDir: %q}
leaderElection: {leaderElect: false}
clientConnection: {qps: 500, burst: 500}
integrations: {frameworks: [batch/job]}
featureGates: {VisibilityOnDemand: false}
`, kueueNamespace, k.health, k.webhook, certDir)
	if err := yaml.Unmarshal([]byte(overrides), &config); err != nil {
		return err
	}
	if text, err = yaml.Marshal(config); err != nil {
		return err
	}
	return os.WriteFile(to, text, 0o600)
}

// ready asks for the check by name, since the manager that only bootstraps
// certificates answers on the same port first.
func (k *kueue) ready(ctx context.Context) error {
	return answersOK(ctx, fmt.Sprintf("http://127.0.0.1:%d/readyz/readyz", k.health))
}

func (k *kueue) Close() error {
	defer k.releasePorts()
	return k.Process.Close()
}

func (k *kueue) releasePorts() {
	for _, release := range k.release {
		release()
	}
}
