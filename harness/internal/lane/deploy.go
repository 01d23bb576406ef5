package lane

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"sync"
	"time"

	"github.com/wedge-k8s/wedge/internal/clusters/kind"
	"github.com/wedge-k8s/wedge/internal/clusters/process"
	"github.com/wedge-k8s/wedge/internal/clusters/unwedgechart"
	"github.com/wedge-k8s/wedge/internal/pause"
	"github.com/wedge-k8s/wedge/internal/reports/record"
)

// passInterval leaves time to uninstall the remediator after the pass that
// repairs, so that it makes no second repair.
const passInterval = "20s"

// Charted is a remediator that can be installed in a cluster.
type Charted interface {
	// Chart returns unwedge's Helm chart.
	Chart() fs.FS
}

// deploy is remediate for a full cluster. The remediator is installed now that
// the trial is stuck, and is gone before the next trial begins.
func (t *trial) deploy(ctx context.Context, cluster *kind.Cluster) error {
	remediator, ok := t.config.Remediator.(Charted)
	if !ok {
		return errors.New("the remediator has no chart")
	}
	scenario := t.config.Scenario
	t.stage.Timeline().Say(record.Note, "the remediator's chart is installed; its requests do not pass the proxy")
	starting, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	release, err := unwedgechart.Install(starting, cluster, remediator.Chart(), "rules."+scenario.Rule+"=repair", "interval="+passInterval)
	if err != nil {
		return fmt.Errorf("installing the remediator: %w", err)
	}
	defer func() {
		closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
		defer cancel()
		if failure := release.Close(closing); failure != nil {
			// What is left of it could repair a control.
			cluster.Fail(fmt.Errorf("removing the remediator: %w", failure))
		}
	}()
	pod, err := release.AwaitLeader(starting)
	if err != nil {
		return err
	}
	t.stage.Timeline().Say(record.Note, "the remediator runs")
	for began := time.Now(); ; {
		log, err := release.Log(ctx, pod)
		if err != nil {
			return fmt.Errorf("reading the remediator's log: %w", err)
		}
		if len(unwedgechart.Repairs(log)) > 0 {
			t.result.Repairs = unwedgechart.Repairs(log)
			var uninstalling sync.WaitGroup
			defer uninstalling.Wait()
			uninstalling.Go(func() { _ = release.Uninstall(ctx) }) // Close tries again, and reports.
			return t.awaitHealing(ctx, began, scenario.Oracle.Heal)
		}
		if time.Since(began) > scenario.Oracle.Deadline {
			return t.unrepaired(ctx, log)
		}
		if err := pause.For(ctx, 200*time.Millisecond); err != nil {
			return err
		}
	}
}

func (t *trial) unrepaired(ctx context.Context, log string) error {
	sight, err := t.look(ctx)
	if err != nil {
		return err
	}
	if sight.IsThrough() {
		return t.tooShort()
	}
	t.result.Outcome = record.Stuck
	t.result.Reason = "the remediator repaired nothing: " + sight.String() + "\n" + process.LastLines([]byte(log))
	return nil
}
