package lane

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"sync"
	"time"

	"github.com/wedge-k8s/wedge/clusters/kind"
	"github.com/wedge-k8s/wedge/internal/logtail"
	"github.com/wedge-k8s/wedge/internal/pause"
	"github.com/wedge-k8s/wedge/reports/record"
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
func (t *trial) deploy(ctx context.Context) error {
	remediator, ok := t.config.Remediator.(Charted)
	if !ok {
		return errors.New("the remediator has no chart")
	}
	scenario := t.config.Scenario
	t.stage.Timeline().Say(record.Note, "the remediator's chart is installed; its requests do not pass the proxy")
	starting, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	release, err := kind.InstallUnwedge(starting, t.bed.cluster, remediator.Chart(), "rules."+scenario.Rule+"=repair", "interval="+passInterval)
	if err != nil {
		return fmt.Errorf("installing the remediator: %w", err)
	}
	remove := sync.OnceFunc(release.Close)
	defer remove()
	t.stage.Timeline().Say(record.Note, "the remediator runs")
	for began := time.Now(); ; {
		if t.result.Repairs, err = release.Repairs(ctx); err != nil {
			return fmt.Errorf("reading the remediator's repairs: %w", err)
		}
		if len(t.result.Repairs) > 0 {
			go remove()
			return t.awaitHealing(ctx, began, scenario.Oracle.Heal)
		}
		if time.Since(began) > scenario.Oracle.Deadline {
			log, _ := release.Log(ctx)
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
	t.result.Reason = "the remediator repaired nothing: " + sight.String() + "\n" + logtail.LastLines([]byte(log))
	return nil
}
