package lane

import (
	"context"
	"fmt"
	"time"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/internal/pause"
	"github.com/wedge-k8s/wedge/reports/record"
)

// settleLooks is the number of looks, spread over the settling time, that must
// all see the stuck shape. Each is a round trip, so settling takes longer on a
// machine that is too busy for its subjects, and a pause of the whole machine
// counts as one look.
const settleLooks = 10

// judge watches until the victim is through, the stuck shape has settled, or
// the victim has waited in another shape for the whole deadline.
func (t *trial) judge(ctx context.Context) (harness.Sight, error) {
	for began := time.Now(); ; {
		changed, overdue := t.stage.Timeline().Changed(), t.stage.Since(began) > t.deadline()
		sight, err := t.look(ctx)
		if err == nil && sight.IsStuck() && t.nothingHeld() {
			if sight, err = t.settle(ctx); sight.IsStuck() {
				return sight, err
			}
		}
		switch {
		case err != nil || sight.IsThrough():
			return sight, err
		case overdue && !sight.IsStuck():
			return sight, nil
		}
		if err := t.stage.Pause(ctx, changed); err != nil {
			return sight, err
		}
	}
}

func (t *trial) nothingHeld() bool {
	select {
	case <-t.played:
		return true
	default:
		return false
	}
}

// settle returns the first sight that is not stuck, or the last if all were.
func (t *trial) settle(ctx context.Context) (sight harness.Sight, err error) {
	for range settleLooks {
		if err := pause.For(ctx, t.spec.Settle/settleLooks); err != nil {
			return harness.Sight{}, err
		}
		if sight, err = t.look(ctx); err != nil || !sight.IsStuck() {
			return sight, err
		}
	}
	probe := t.config.Scenario.Oracle.Probe
	if probe == nil {
		return sight, nil
	}
	t.stage.Timeline().Say(record.Note, "probing whether the subject still does its work")
	if err := probe(ctx, t.public()); err != nil {
		return harness.Sight{}, fmt.Errorf("probing the subject: %w", err)
	}
	return t.look(ctx)
}

func (t *trial) look(ctx context.Context) (harness.Sight, error) {
	sight, err := t.config.Scenario.Oracle.Look(ctx, t.public())
	if err != nil {
		return harness.Sight{}, fmt.Errorf("the oracle could not look: %w", err)
	}
	note := "waiting: "
	if sight.IsStuck() {
		note = "stuck shape: "
	} else if sight.IsThrough() {
		note = "through: "
	}
	if note += sight.String(); note != t.lastSight {
		t.lastSight = note
		t.stage.Timeline().Say(record.Note, note)
	}
	return sight, nil
}
