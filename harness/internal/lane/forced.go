package lane

import (
	"context"
	"errors"
	"strings"

	"k8s.io/client-go/dynamic"

	"github.com/wedge-k8s/wedge/harness/internal/stage"
	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/harness/schedule"
	"github.com/wedge-k8s/wedge/reports/record"
)

// startSchedule arms the schedule, and plays it beside the workload.
func (t *trial) startSchedule() error {
	toucher, err := dynamic.NewForConfig(t.stage.Config("schedule"))
	if err != nil {
		return err
	}
	subject := t.subject.Load()
	t.player, err = t.spec.Schedule.Arm(t.stage.Tap(), schedule.World{
		Touch:  func(ctx context.Context, m *proxy.Message) error { return stage.Touch(ctx, toucher, m) },
		Stop:   subject.Stop,
		Start:  subject.start,
		Report: func(text string) { t.stage.Timeline().Say(record.Step, text) },
	})
	if err != nil {
		return err
	}
	thaw := t.stage.Freeze()
	t.stage.Go(func(ctx context.Context) error {
		defer close(t.played)
		defer thaw()
		err := t.player.Play(ctx)
		if _, timedOut := errors.AsType[*schedule.Timeout](err); timedOut {
			t.unfired, err = err, nil
		}
		if err != nil {
			// Before played is closed, so that nobody judges a schedule that failed.
			t.stage.Abort(err)
		}
		return nil
	})
	return nil
}

// testify records the witness, and says what it lacks.
func (t *trial) testify(ctx context.Context) (missing string) {
	if <-t.played; t.player == nil {
		return ""
	}
	if t.unfired != nil {
		return t.unfired.Error()
	}
	var unseen []string
	if t.witness, unseen = t.player.Witness(ctx); len(unseen) > 0 {
		return "the timeline lacks the witness " + strings.Join(unseen, ", ")
	}
	t.result.Witness = true
	return ""
}
