package subjects

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/mod/semver"
	"sigs.k8s.io/yaml"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/internal/process"
	"github.com/wedge-k8s/wedge/clusters/internal/sandbox"
)

const (
	kueueNamespace = "kueue-system"
	kueueCRDs      = "config/components/crd"
	kueueWebhooks  = "config/components/webhook/manifests.yaml"
	kueueConfig    = "config/components/manager/controller_manager_config.yaml"

	// Before certDirSince, Kueue looks for its certificate in fixedCertDir, whatever its configuration says.
	certDirSince = "v0.12.3"
	fixedCertDir = "/tmp/k8s-webhook-server/serving-certs"
)

// Kueue is Kueue's manager with its webhooks, for batch Jobs. It uses
// ProvisioningRequests if their CRD is there before it starts.
//
// A version before v0.12.3 needs files at a fixed path. So that the host is not
// changed, it runs in a sandbox, which takes Linux with user namespaces.
func Kueue() clusters.Subject {
	return clusters.Subject{
		Program: clusters.Program{
			Name:       "kueue",
			Module:     "sigs.k8s.io/kueue",
			Package:    "sigs.k8s.io/kueue/cmd/kueue",
			Manifests:  []string{kueueCRDs, kueueWebhooks, kueueConfig},
			Image:      "registry.k8s.io/kueue/kueue",
			ImagePaths: []string{"/manager"},
		},
		Helpers: sandbox.Helpers(),
		Install: installKueue,
	}
}

func installKueue(ctx context.Context, site clusters.Site) (_ clusters.Instance, err error) {
	k, err := newServer(2)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, k.Close())
		}
	}()
	health, webhook := k.ports[0], k.ports[1]
	old := semver.IsValid(site.Binary.Version) && semver.Compare(site.Binary.Version, certDirSince) < 0
	certDir, configFile := filepath.Join(site.Dir, "certs"), filepath.Join(site.Dir, "config.yaml")
	certs, err := writeKueueCerts(certDir)
	if err != nil {
		return nil, err
	}
	if old {
		certDir = fixedCertDir
	}
	if err := writeKueueConfig(filepath.Join(site.Binary.Manifests, kueueConfig), configFile, certDir, health, webhook); err != nil {
		return nil, err
	}
	if err := site.Cluster.Expose(ctx, webhook); err != nil {
		return nil, err
	}
	if err := applyKueueManifests(ctx, site, certs, fmt.Sprintf("https://127.0.0.1:%d", webhook)); err != nil {
		return nil, err
	}
	cmd := process.Command{
		Path: site.Binary.Path, Dir: site.Dir, Log: site.Log,
		Args: append([]string{"--kubeconfig=" + site.Kubeconfig, "--config=" + configFile}, site.Args...),
	}
	if old {
		machine, err := kueueMachine(ctx, certs, site.Kubeconfig, configFile)
		if err == nil {
			cmd, err = k.confine(cmd, site, machine)
		}
		if err != nil {
			return nil, fmt.Errorf("before %s Kueue needs a sandbox: %w", certDirSince, err)
		}
	}
	// The check is asked for by name, since the manager that only bootstraps
	// certificates answers on the same port first.
	k.Process = process.New(cmd, func(ctx context.Context) error {
		return answersOK(ctx, fmt.Sprintf("http://127.0.0.1:%d/readyz/readyz", health))
	})
	return k, nil
}

// kueueMachine has the certificates at their fixed path, and copies of the host's files at theirs.
func kueueMachine(ctx context.Context, certs map[string][]byte, paths ...string) (*sandbox.Machine, error) {
	files := map[string]string{}
	for name, data := range certs {
		files[filepath.Join(fixedCertDir, name)] = string(data)
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		files[path] = string(data)
	}
	return &sandbox.Machine{Hostname: "kueue", Files: files}, sandbox.CheckMachine(ctx)
}

// writeKueueConfig starts from that version's own configuration, and keeps every port on loopback.
func writeKueueConfig(from, to, certDir string, health, webhook int) error {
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
`, kueueNamespace, health, webhook, certDir)
	if err := yaml.Unmarshal([]byte(overrides), &config); err != nil {
		return err
	}
	if text, err = yaml.Marshal(config); err != nil {
		return err
	}
	return os.WriteFile(to, text, 0o600)
}
