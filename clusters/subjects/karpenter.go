package subjects

import (
	"context"
	"strconv"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/internal/sandbox"
)

// Karpenter is Karpenter's core with upstream's kwok provider, whose machines
// are Node objects and nothing more. Versions are those of the core module.
//
// Karpenter has no option for the address of its health and metrics ports, so
// it runs in a network namespace of its own. Where there can be none, as on
// macOS, those ports are open on every interface, and its log says so.
func Karpenter() clusters.Subject { return karpenter(Settings{}) }

func karpenter(settings Settings) clusters.Subject {
	program := clusters.Program{
		Name: "karpenter", Module: "sigs.k8s.io/karpenter", Package: "sigs.k8s.io/karpenter/kwok",
		Manifests:     []string{"pkg/apis/crds", "kwok/apis/crds"},
		Distributions: map[string]string{"karpenter-aws": "github.com/aws/karpenter-provider-aws"},
	}
	canIsolate := checkOnce(sandbox.Check)
	return clusters.Subject{
		Program: program,
		Helpers: Helpers(),
		With:    overridable(program.Name, settings),
		Install: func(ctx context.Context, site clusters.Site) (clusters.Instance, error) {
			gates, args, err := settings.gatesAndArgs(site.Args)
			if err != nil {
				return nil, err
			}
			site.Args = args
			objects, err := readManifests(site.Binary, program.Manifests)
			if err != nil {
				return nil, err
			}
			return install(ctx, installation{Description: describeKarpenter(settings, gates), site: site, objects: objects, canIsolate: canIsolate})
		},
	}
}

func describeKarpenter(settings Settings, gates map[string]bool) Description {
	d := settings.describe("karpenter", "kube-system/karpenter-leader-election")
	d.Isolate = true
	d.Ready = `http://127.0.0.1:{{port "health"}}/readyz`
	// Variables and not flags, because each version ignores those that it does not know.
	d.Env = map[string]string{
		"SYSTEM_NAMESPACE":          "kube-system",
		"LEADER_ELECTION_NAMESPACE": "kube-system",
		"DISABLE_LEADER_ELECTION":   strconv.FormatBool(d.Lease == ""),
		"DISABLE_WEBHOOK":           "true",
		"HEALTH_PROBE_PORT":         `{{port "health"}}`,
		"METRICS_PORT":              "0",
		"LOG_LEVEL":                 "info",
		"BATCH_IDLE_DURATION":       "100ms",
		"BATCH_MAX_DURATION":        "1s",
	}
	if len(gates) > 0 {
		d.Env["FEATURE_GATES"] = literal(formatGates(gates))
	}
	return d
}
