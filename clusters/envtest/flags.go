package envtest

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/internal/features"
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
	wanted, err := features.For(spec)
	if err != nil {
		return err
	}
	// No controller is there to make service accounts or to lift a new node's taint.
	args.Set("disable-admission-plugins", "ServiceAccount,TaintNodesByCondition").
		// Left to itself the API server looks for a default route, which a machine may lack.
		Set("advertise-address", loopback).
		Set("endpoint-reconciler-type", "none").
		Set("enable-priority-and-fairness", "false").
		Set("profiling", "false")

	if len(wanted.APIs) > 0 {
		args.Set("runtime-config", strings.Join(wanted.APIs, "=true,")+"=true")
	}
	for _, gate := range slices.Sorted(maps.Keys(wanted.Gates)) {
		args.Append("feature-gates", fmt.Sprintf("%s=%t", gate, wanted.Gates[gate]))
	}
	return nil
}

// Inotify is how many inotify instances a control plane takes. See [clusters.InotifyInstances].
const Inotify = 3
