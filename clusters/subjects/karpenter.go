package subjects

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/internal/process"
	"github.com/wedge-k8s/wedge/clusters/internal/sandbox"
)

// Karpenter is Karpenter's core with upstream's kwok provider, whose machines
// are Node objects and nothing more. Versions are those of the core module.
//
// Karpenter has no option for the address of its health and metrics ports, so
// it runs in a network namespace of its own. Where there can be none, as on
// macOS, those ports are open on every interface, and its log says so.
func Karpenter() clusters.Subject {
	crds := []string{"pkg/apis/crds", "kwok/apis/crds"}
	confinable := sync.OnceValue(func() error { return sandbox.Check(context.Background()) })
	return clusters.Subject{
		Program: clusters.Program{Name: "karpenter", Module: "sigs.k8s.io/karpenter", Package: "sigs.k8s.io/karpenter/kwok", Manifests: crds,
			Distributions: map[string]string{"karpenter-aws": "github.com/aws/karpenter-provider-aws"}},
		Helpers: sandbox.Helpers(),
		Install: func(ctx context.Context, site clusters.Site) (clusters.Instance, error) {
			if err := applyManifests(ctx, site, crds); err != nil {
				return nil, err
			}
			return newKarpenter(site, confinable())
		},
	}
}

// newKarpenter confines the program unless unconfinable says why that cannot be done.
func newKarpenter(site clusters.Site, unconfinable error) (clusters.Instance, error) {
	k, err := newServer(1)
	if err != nil {
		return nil, err
	}
	health := k.ports[0]
	cmd := process.Command{Path: site.Binary.Path, Args: site.Args, Dir: site.Dir, Log: site.Log, Env: []string{
		// Variables and not flags, because each version ignores those that it does not know.
		"KUBECONFIG=" + site.Kubeconfig,
		"SYSTEM_NAMESPACE=kube-system",
		"DISABLE_WEBHOOK=true",
		"DISABLE_LEADER_ELECTION=true",
		"HEALTH_PROBE_PORT=" + strconv.Itoa(health),
		"METRICS_PORT=0",
		"LOG_LEVEL=info",
		"BATCH_IDLE_DURATION=100ms",
		"BATCH_MAX_DURATION=1s",
	}}
	if unconfinable != nil {
		fmt.Fprintf(site.Log, "wedge: Karpenter's health and metrics ports are open on every interface, for it cannot be kept off the network here: %v\n", unconfinable)
	} else if cmd, err = k.confine(cmd, site, nil); err != nil {
		return nil, errors.Join(err, k.Close())
	}
	k.Process = process.New(cmd, func(ctx context.Context) error {
		return answersOK(ctx, fmt.Sprintf("http://127.0.0.1:%d/readyz", health))
	})
	return k, nil
}
