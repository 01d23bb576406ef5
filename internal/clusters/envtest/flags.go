package envtest

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/wedge-k8s/wedge/clusters"
)

func configureEtcd(args *envtest.Arguments) {
	args.Set("listen-peer-urls", "http://"+loopback+":0").
		Set("unsafe-no-fsync", "true").
		Set("log-level", "warn").
		// A lone member still waits out an election, a second by default.
		Set("heartbeat-interval", "40").
		Set("election-timeout", "200")
}

func configureAPIServer(args *envtest.Arguments, spec clusters.Spec) error {
	release, err := version.ParseGeneric(spec.Kubernetes)
	if err != nil {
		return fmt.Errorf("the API server's version: %w", err)
	}
	// No controller is there to make service accounts or to lift a new node's taint.
	args.Set("disable-admission-plugins", "ServiceAccount,TaintNodesByCondition").
		// Left to itself the API server looks for a default route, which a machine may lack.
		Set("advertise-address", loopback).
		Set("endpoint-reconciler-type", "none").
		Set("enable-priority-and-fairness", "false").
		Set("profiling", "false")

	gates := map[string]bool{}
	if spec.DRA {
		switch minor := release.Minor(); {
		case minor < 32:
			return fmt.Errorf("dynamic resource allocation needs Kubernetes 1.32 or later, not %s", spec.Kubernetes)
		case minor == 32:
			args.Set("runtime-config", "resource.k8s.io/v1beta1=true")
		default:
			args.Set("runtime-config", "resource.k8s.io/v1beta1=true,resource.k8s.io/v1beta2=true")
		}
		if release.Minor() < 34 {
			gates["DynamicResourceAllocation"] = true
		}
	}
	maps.Copy(gates, spec.FeatureGates)
	for _, gate := range slices.Sorted(maps.Keys(gates)) {
		args.Append("feature-gates", fmt.Sprintf("%s=%t", gate, gates[gate]))
	}
	return nil
}
