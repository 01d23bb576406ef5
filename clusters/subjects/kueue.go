package subjects

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/semver"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/yaml"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/internal/sandbox"
)

const (
	kueueInstall = "config/default"
	kueueConfig  = "config/components/manager/controller_manager_config.yaml"
	// Before certDirSince, Kueue looks for its certificate at a fixed path, whatever its configuration says.
	certDirSince = "v0.12.3"
	// Unless it manages its own certificates, Kueue insists on one in metricsCertDir.
	metricsCertDir = "/etc/kueue/metrics/certs"
	// kueueVisibility stays off: its server listens on a fixed port of every interface, and nothing here calls it.
	kueueVisibility = "VisibilityOnDemand"
)

// kueueOwnConfig is the part of Kueue's configuration that no setting changes.
// Its verbs are whether to elect a leader, and whether to manage certificates.
const kueueOwnConfig = `namespace: kueue-system
health: {healthProbeBindAddress: '127.0.0.1:{{port "health"}}'}
metrics: {bindAddress: "0"}
pprofBindAddress: ""
webhook: {host: 127.0.0.1, port: {{port "webhook"}}, certDir: '{{certDir}}'}
leaderElection: {leaderElect: %t, resourceNamespace: kueue-system, resourceName: kueue}
internalCertManagement: {enable: %t}
`

func kueueOwnKeys() (keys []string) {
	for line := range strings.Lines(kueueOwnConfig) {
		key, _, _ := strings.Cut(line, ":")
		keys = append(keys, key)
	}
	return keys
}

// Kueue is Kueue's manager with its webhooks, for batch Jobs. It uses
// ProvisioningRequests if their CRD is there before it starts.
//
// Where it can, it runs in a sandbox, which takes Linux with user namespaces.
// Elsewhere each start takes a second or two longer, while Kueue's own manager of
// certificates waits, and a version before v0.12.3 cannot run.
func Kueue() clusters.Subject { return kueue(Settings{}) }

func kueue(settings Settings) clusters.Subject {
	canConfine := checkOnce(sandbox.CheckMachine)
	return clusters.Subject{
		Program: clusters.Program{
			Name: "kueue", Module: "sigs.k8s.io/kueue", Package: "sigs.k8s.io/kueue/cmd/kueue",
			Manifests: []string{kueueInstall, kueueConfig}, Kustomize: true,
			Image: "registry.k8s.io/kueue/kueue", ImagePaths: []string{"/manager"},
		},
		Inotify: managerInotify * settings.replicas(),
		Helpers: Helpers(),
		With:    overridable("kueue", settings),
		Install: func(ctx context.Context, site clusters.Site) (clusters.Instance, error) {
			return installKueue(ctx, site, settings, canConfine())
		},
	}
}

// installKueue uses a sandbox unless unconfinable says why it cannot.
func installKueue(ctx context.Context, site clusters.Site, settings Settings, unconfinable error) (clusters.Instance, error) {
	version := site.Binary.Version
	if unconfinable != nil && semver.IsValid(version) && semver.Compare(version, certDirSince) < 0 {
		return nil, fmt.Errorf("before %s Kueue needs a sandbox: %w", certDirSince, unconfinable)
	}
	gates, args, err := settings.gatesAndArgs(site.Args)
	if err != nil {
		return nil, err
	}
	site.Args = args
	frameworks, err := kueueFrameworks(settings)
	if err != nil {
		return nil, err
	}
	config, err := mergeKueueConfig(site, settings.Config, gates, frameworks)
	if err != nil {
		return nil, fmt.Errorf("making Kueue's configuration: %w", err)
	}
	objects, err := kueueObjects(site.Binary, frameworks)
	if err != nil {
		return nil, err
	}

	d := settings.describe("kueue", "kueue-system/kueue")
	d.Args = []string{"--config={{dir}}/config.yaml"}
	d.Files = map[string]string{"config.yaml": literal(string(config)) + fmt.Sprintf(kueueOwnConfig, d.Lease != "", unconfinable != nil)}
	// The check is asked for by name, since the manager that only bootstraps certificates answers on the same port first.
	d.Ready = `http://127.0.0.1:{{port "health"}}/readyz/readyz`
	if unconfinable == nil {
		d.CertDir = metricsCertDir
		// This spares the making of an RSA key to fill it with.
		objects = slices.DeleteFunc(objects, func(o *unstructured.Unstructured) bool { return o.GetKind() == "Secret" })
	}
	return install(ctx, installation{Description: d, site: site, objects: objects})
}

// kueueFrameworks returns batch Jobs, and the integrations that the settings name in either of their two places.
func kueueFrameworks(settings Settings) ([]string, error) {
	var config struct{ Integrations struct{ Frameworks []string } }
	text, err := yaml.Marshal(settings.Config)
	if err != nil {
		return nil, err
	}
	if err := yaml.Unmarshal(text, &config); err != nil {
		return nil, fmt.Errorf("config: %w", err)
	}
	frameworks := slices.Concat([]string{"batch/job"}, settings.Integrations, config.Integrations.Frameworks)
	slices.Sort(frameworks)
	return slices.Compact(frameworks), nil
}

// mergeKueueConfig starts from that version's own configuration. The result lacks the keys of kueueOwnConfig.
func mergeKueueConfig(site clusters.Site, config map[string]any, gates map[string]bool, frameworks []string) ([]byte, error) {
	upstream, err := os.ReadFile(filepath.Join(site.Binary.Manifests, kueueConfig))
	if err != nil {
		return nil, err
	}
	if gates[kueueVisibility] {
		logTo(site, "the feature gate %s stays off", kueueVisibility)
	}
	gates[kueueVisibility] = false

	defaults := map[string]any{"clientConnection": map[string]int{"qps": 500, "burst": 500}}
	overrides := map[string]any{"featureGates": gates, "integrations": map[string]any{"frameworks": frameworks}}
	for _, key := range kueueOwnKeys() {
		overrides[key] = nil
	}
	return mergeConfig(upstream, defaults, config, overrides)
}

// kueueObjects leaves out Kueue's many roles, which no client of the proxy needs, and
// the webhooks of integrations that are off, which would refuse every pod while Kueue is down.
func kueueObjects(binary clusters.Binary, frameworks []string) ([]*unstructured.Unstructured, error) {
	objects, err := readManifests(binary, []string{kueueInstall})
	if err != nil {
		return nil, err
	}
	objects = slices.DeleteFunc(objects, func(o *unstructured.Unstructured) bool {
		return o.GroupVersionKind().Group == "rbac.authorization.k8s.io"
	})
	managed := sets.New[string]()
	for _, framework := range frameworks {
		managed.Insert(path.Base(framework) + "s")
	}
	// Kueue manages these through their pods.
	if managed.HasAny("deployments", "statefulsets", "leaderworkersets") {
		managed.Insert("pods")
	}
	isWanted := func(rule admissionv1.RuleWithOperations) bool {
		return slices.Contains(rule.APIGroups, "kueue.x-k8s.io") || managed.HasAny(rule.Resources...)
	}
	err = dropWebhooks(objects, func(_ string, rules []admissionv1.RuleWithOperations) bool {
		return !slices.ContainsFunc(rules, isWanted)
	})
	return objects, err
}
