package kind

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/wedge-k8s/wedge/clusters"
	inner "github.com/wedge-k8s/wedge/clusters/internal/kind"
	"github.com/wedge-k8s/wedge/clusters/internal/unwedgechart"
)

// Unwedge is unwedge's controller, installed from its chart.
type Unwedge struct {
	cluster *inner.Cluster
	release *unwedgechart.Release
	leader  string
}

// CheckUnwedge says what this machine lacks for [InstallUnwedge].
func CheckUnwedge() error {
	_, err := unwedgechart.FindTools()
	return err
}

// InstallUnwedge installs the chart in a cluster that [Start] made, with settings such
// as "rules.ghost-pod=repair". It returns once the controller has begun its passes.
func InstallUnwedge(ctx context.Context, cluster clusters.Cluster, chart fs.FS, settings ...string) (*Unwedge, error) {
	own, ok := cluster.(*inner.Cluster)
	if !ok {
		return nil, errors.New("the cluster is not kind's")
	}
	release, err := unwedgechart.Install(ctx, own, chart, settings...)
	if err != nil {
		return nil, err
	}
	u := &Unwedge{cluster: own, release: release}
	u.leader, err = release.AwaitLeader(ctx)
	if err != nil {
		u.Close()
		return nil, err
	}
	return u, nil
}

// Log returns what the controller has printed.
func (u *Unwedge) Log(ctx context.Context) (string, error) { return u.release.Log(ctx, u.leader) }

// Repairs returns a line for each repair that the controller has made.
func (u *Unwedge) Repairs(ctx context.Context) ([]string, error) {
	return u.release.Repairs(ctx)
}

// Close removes the controller, and returns once it can no longer act. If that
// fails, so does the cluster: what is left could repair what must stay stuck.
func (u *Unwedge) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	if err := u.release.Close(ctx); err != nil {
		u.cluster.Fail(fmt.Errorf("removing the remediator: %w", err))
	}
}
