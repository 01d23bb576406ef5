package plan

import (
	"context"
	"math"
	"time"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/binaries"
	"github.com/wedge-k8s/wedge/clusters/envtest"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/repair"
	"github.com/wedge-k8s/wedge/reports/record"
)

// envtestPlatform is a bare etcd and API server.
type envtestPlatform struct{}

func (envtestPlatform) Adapt(_ context.Context, s harness.Scenario) (harness.Scenario, error) {
	return s, nil
}

func (envtestPlatform) Kubernetes(context.Context) (string, error) { return "", nil }

func (envtestPlatform) Provides(context.Context, string) ([]record.Binary, error) { return nil, nil }

func (envtestPlatform) Needs(kubernetes string) []Need {
	return []Need{{binaries.Etcd(), binaries.EtcdVersion}, {binaries.Kubernetes("kube-apiserver"), kubernetes}}
}

func (envtestPlatform) Start(ctx context.Context, _ harness.Scenario, spec clusters.Spec, plane []clusters.Binary, dir string) (clusters.Cluster, error) {
	return envtest.Start(ctx, envtest.Options{Spec: spec, Etcd: plane[0].Path, APIServer: plane[1].Path, Dir: dir})
}

func (envtestPlatform) Repair() repair.Method { return repair.Direct{} }

func (envtestPlatform) Limits() Limits {
	return Limits{Lanes: 24, TrialsPerLane: math.MaxInt, Lifetime: 5 * time.Minute, Inotify: envtest.Inotify}
}
