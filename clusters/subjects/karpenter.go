package subjects

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strconv"
	"sync"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/internal/clusters/manifests"
	"github.com/wedge-k8s/wedge/internal/clusters/process"
	"github.com/wedge-k8s/wedge/internal/clusters/sandbox"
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
		Program: clusters.Program{Name: "karpenter", Module: "sigs.k8s.io/karpenter", Package: "sigs.k8s.io/karpenter/kwok", Manifests: crds},
		Helpers: sandbox.Helpers(),
		Install: func(ctx context.Context, site clusters.Site) (clusters.Instance, error) {
			for _, folder := range crds {
				objects, err := manifests.ReadDir(filepath.Join(site.Binary.Manifests, folder))
				if err != nil {
					return nil, fmt.Errorf("reading the CRDs of Karpenter %s: %w", site.Binary.Version, err)
				}
				if err := manifests.Apply(ctx, site.Cluster.Config(), objects...); err != nil {
					return nil, err
				}
			}
			return newKarpenter(site, confinable())
		},
	}
}

type karpenter struct {
	*process.Process
	box         *sandbox.Sandbox
	releasePort func()
}

// newKarpenter confines the program unless unconfinable says why that cannot be done.
func newKarpenter(site clusters.Site, unconfinable error) (clusters.Instance, error) {
	health, release, err := process.ReservePort()
	if err != nil {
		return nil, err
	}
	k := &karpenter{releasePort: release}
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
	} else if cmd, err = k.confine(cmd, site, health); err != nil {
		return nil, errors.Join(err, k.release())
	}
	k.Process = process.New(cmd, func(ctx context.Context) error {
		return answersOK(ctx, fmt.Sprintf("http://127.0.0.1:%d/readyz", health))
	})
	return k, nil
}

func (k *karpenter) confine(cmd process.Command, site clusters.Site, health int) (process.Command, error) {
	address, err := url.Parse(site.Proxy.Host)
	if err != nil {
		return cmd, err
	}
	proxy, err := strconv.Atoi(address.Port())
	if err != nil {
		return cmd, fmt.Errorf("the proxy's address %s has no port", address)
	}
	k.box, err = sandbox.New(sandbox.Options{Dir: filepath.Join(site.Dir, "sandbox"), Outbound: []int{proxy}, Inbound: []int{health}})
	if err != nil {
		return cmd, err
	}
	return k.box.Command(cmd)
}

func (k *karpenter) Close() error { return errors.Join(k.Process.Close(), k.release()) }

func (k *karpenter) release() error {
	defer k.releasePort()
	if k.box == nil {
		return nil
	}
	return k.box.Close()
}
