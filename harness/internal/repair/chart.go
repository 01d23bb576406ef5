package repair

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"sync"

	"github.com/wedge-k8s/wedge/clusters/kind"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/lane"
	"github.com/wedge-k8s/wedge/internal/logtail"
	"github.com/wedge-k8s/wedge/reports/record"
)

// passInterval leaves time to uninstall the remediator after the pass that
// repairs, so that it makes no second repair.
const passInterval = "20s"

// charted is a remediator that can be installed in a cluster.
type charted interface {
	// Chart returns unwedge's Helm chart.
	Chart() fs.FS
}

// Chart installs the remediator in a kind cluster, as its users do. It is gone before the next trial begins.
type Chart struct{}

// Check implements [Method].
func (Chart) Check(remediator harness.Remediator) error {
	err := kind.CheckUnwedge()
	if _, ok := remediator.(charted); !ok {
		err = errors.New("this remediator has none")
	}
	if err != nil {
		return fmt.Errorf("on kind the remediated arm installs unwedge's chart, and %w", err)
	}
	return nil
}

// Begin implements [Method]. Check must have passed.
func (Chart) Begin(ctx context.Context, target Target) (Session, error) {
	target.Stage.Timeline().Say(record.Note, "the remediator's chart is installed; its requests do not pass the proxy")
	ctx, cancel := context.WithTimeout(ctx, lane.StartLimit)
	defer cancel()
	chart := target.Remediator.(charted).Chart()
	unwedge, err := kind.InstallUnwedge(ctx, target.Lane.Cluster, chart, "rules."+target.Rule+"=repair", "interval="+passInterval)
	if err != nil {
		return nil, fmt.Errorf("installing the remediator: %w", err)
	}
	return chartSession{unwedge, sync.OnceFunc(unwedge.Close)}, nil
}

type chartSession struct {
	unwedge   *kind.Unwedge
	uninstall func()
}

func (chartSession) Pass(context.Context) {}

func (s chartSession) Repairs(ctx context.Context) ([]string, error) {
	repairs, err := s.unwedge.Repairs(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading the remediator's repairs: %w", err)
	}
	if len(repairs) > 0 {
		go s.uninstall() // Close waits for it.
	}
	return repairs, nil
}

func (s chartSession) Complaint(ctx context.Context) string {
	log, err := s.unwedge.Log(ctx)
	if err != nil {
		return "its log cannot be read: " + err.Error()
	}
	return logtail.LastLines([]byte(log))
}

func (s chartSession) Close() { s.uninstall() }
