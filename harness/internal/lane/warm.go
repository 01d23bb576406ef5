package lane

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/wedge-k8s/wedge/reports/record"
)

// warmHosting runs one process of the subject, which serves a lane's trials one after another.
type warmHosting struct{}

func (warmHosting) TrialsPerLane() int { return 1 }

func (warmHosting) CanShare(a, b Build) bool {
	return a.Binary == b.Binary && slices.Equal(a.Args, b.Args)
}

func (warmHosting) CheckUpgrade() error { return nil }

func (warmHosting) newHost(l *Lane) host { return &warmHost{lane: l} }

// warmHost is also the [Loan] of whichever trial has the lane.
type warmHost struct {
	lane     *Lane
	subject  atomic.Pointer[Program]
	upgraded bool
	// needsRestart is set after any trial that was not clean. What the subjects
	// then hold in memory, such as a lost reservation, could spoil the next.
	needsRestart bool
}

func (h *warmHost) warmUp(ctx context.Context, build Build) error {
	subject, err := h.lane.launch(ctx, h.lane.config.Scenario.Subject, build, newLog())
	h.subject.Store(subject)
	return err
}

func (h *warmHost) lend(ctx context.Context, _ Request) (Loan, error) {
	subjects := append(slices.Clone(h.lane.companions), h.Subject())
	for _, program := range slices.Concat(subjects, h.lane.support) {
		mustStart := program.stopped.Load() || h.needsRestart && slices.Contains(subjects, program)
		// One that died between two trials is not replaced out of sight: this trial finds it dead and says so.
		if mustStart && program.Err() == nil {
			program.Stop()
			if err := program.startAndListen(ctx); err != nil {
				return nil, err
			}
		}
		program.log.Reset()
	}
	h.needsRestart = false
	return h, nil
}

func (h *warmHost) close() error {
	if subject := h.Subject(); subject != nil {
		return subject.Close()
	}
	return nil
}

func (h *warmHost) Subject() *Program { return h.subject.Load() }

func (*warmHost) Started() bool { return true }

func (*warmHost) Concerns(_, _ string) bool { return true }

func (h *warmHost) Upgrade(ctx context.Context, build Build) error {
	h.upgraded = true
	old := h.Subject()
	old.Stop()
	subject, err := h.lane.launch(ctx, h.lane.config.Scenario.Subject, build, old.log)
	if err != nil {
		return err
	}
	h.subject.Store(subject)
	return old.Close()
}

func (h *warmHost) End(_ context.Context, outcome record.Outcome) bool {
	h.needsRestart = outcome != record.Clean
	return !wentWrong(outcome) && !h.upgraded
}
