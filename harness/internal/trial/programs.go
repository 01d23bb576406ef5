package trial

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/harness/internal/lane"
	"github.com/wedge-k8s/wedge/internal/pause"
)

// deathInterval is how often the programs are asked whether they live.
const deathInterval = 100 * time.Millisecond

// subjects returns the subject, and then its companions.
func (t *trial) subjects() []*lane.Program {
	return append([]*lane.Program{t.loan.Subject()}, t.lane.Companions()...)
}

// programs returns the subjects, and then the programs that support them.
func (t *trial) programs() []*lane.Program { return append(t.subjects(), t.lane.Support()...) }

func (t *trial) instance(name string) clusters.Instance {
	for _, program := range t.programs() {
		if program.Name == name {
			return program
		}
	}
	return nil
}

// watchForDeaths ends the trial as soon as a process dies.
func (t *trial) watchForDeaths(ctx context.Context) error {
	return watchFor(ctx, func() error { return errors.Join(t.lane.Err(), t.subjectDeath()) })
}

// watchFor returns the first death, or nil once ctx ends.
func watchFor(ctx context.Context, death func() error) error {
	for {
		if err := death(); err != nil {
			return err
		}
		if pause.For(ctx, deathInterval) != nil {
			return nil
		}
	}
}

func (t *trial) subjectDeath() error {
	subject := t.loan.Subject()
	if err := subject.Err(); err != nil {
		if !t.loan.Started() && !t.stage.HasHeard(subject.Name) {
			return &lane.NeverStarted{Name: subject.Name, Cause: err}
		}
		return fmt.Errorf("the subject died: %w", err)
	}
	for _, companion := range t.lane.Companions() {
		if err := companion.Err(); err != nil {
			return fmt.Errorf("the subject %s died: %w", companion.Name, err)
		}
	}
	return nil
}

// checkPrograms notes what has died. Unless the victim got through, it also asks the API server.
func (t *trial) checkPrograms(ctx context.Context) {
	if t.loan != nil {
		t.facts.death = t.subjectDeath()
	}
	if t.facts.failure == nil && t.facts.death == nil && t.facts.sight.IsThrough() {
		t.facts.laneFailure = t.lane.Err()
		return
	}
	t.facts.laneFailure = t.lane.Diagnose(ctx)
}
