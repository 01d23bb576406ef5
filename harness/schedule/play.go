package schedule

import (
	"cmp"
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/wedge-k8s/wedge/harness/internal/history"
	"github.com/wedge-k8s/wedge/harness/proxy"
)

const defaultQuiet = 200 * time.Millisecond

// playStep plays one step within ctx. A subject's start is not a matter of
// timing, so only the whole play's context bounds it.
func (p *Player) playStep(play, ctx context.Context, i int) error {
	step := p.schedule.Steps[i]
	if earlier, ok := p.schedule.ends[i]; ok {
		return p.end(ctx, step, p.traps[earlier])
	}
	switch a := step.action(); {
	case a.verb == quiet:
		return p.tap.Quiet(ctx, a.target, cmp.Or(step.For, defaultQuiet))
	case a.verb == wait:
		return until(ctx, time.After(step.Wait))
	case a.verb.onSubject():
		return p.playOnSubject(play, i)
	default:
		return p.playTrap(ctx, i)
	}
}

// end ends the effect of an earlier step's trap.
func (p *Player) end(ctx context.Context, step Step, trap *proxy.Gate) error {
	// Of the traps that last, only a lag can have caught nothing so far.
	if err := p.awaitTraffic(ctx, trap); err != nil {
		return err
	}
	if step.Expire != "" {
		return trap.Expire(ctx)
	}
	if step.Status != 0 {
		trap.Refuse(step.Status)
	} else {
		trap.Release()
	}
	return until(ctx, trap.Done())
}

func (p *Player) playTrap(ctx context.Context, i int) error {
	step := p.schedule.Steps[i]
	if p.traps[i] == nil {
		p.traps[i] = p.steer(step)
	}
	trap := p.traps[i]
	if err := p.awaitTraffic(ctx, trap); err != nil {
		return err
	}
	switch step.action().verb {
	case delay:
		return until(ctx, trap.Done())
	case touch:
		return tooLateIfGone(p.world.Touch(ctx, trap.Message()))
	case recreate:
		return tooLateIfGone(p.world.Recreate(ctx, trap.Message(), step.For))
	case expire:
		return trap.Expire(ctx)
	case lag: // So far the step's trap was the one for asOf.
		lagging, err := p.tap.Lag(*p.schedule.matches[step.Lag], history.VersionOf(trap.Message()))
		p.traps[i] = lagging
		return err
	}
	return nil
}

// tooLateIfGone makes a step whose object no longer exists one that never fired.
func tooLateIfGone(err error) error {
	if apierrors.IsNotFound(err) {
		return errTooLate
	}
	return err
}

func (p *Player) playOnSubject(ctx context.Context, i int) error {
	a := p.schedule.Steps[i].action()
	s := p.subjects[a.target]
	run := s.Start
	switch a.verb {
	case stop:
		return s.stop()
	case restart:
		if err := s.stop(); err != nil {
			return err
		}
	case start:
		if !s.stopped {
			return nil // It was started under its other name.
		}
	case failover:
		run = s.Failover
	}
	if err := s.awaitReady(); err != nil {
		return err
	}

	watching, cancel := context.WithCancel(ctx)
	defer cancel()
	listHeld := p.whenListIsHeld(watching, i)
	select {
	case <-s.begin(ctx, run).done:
		return s.awaitReady()
	case <-listHeld:
		return nil
	}
}

// whenListIsHeld yields once a step after step i has kept a list from a subject
// that is starting. The subject may not get ready until that step is played and ended.
func (p *Player) whenListIsHeld(ctx context.Context, i int) <-chan struct{} {
	held := make(chan struct{}, len(p.traps))
	for later := i + 1; later < len(p.traps); later++ {
		step, trap := p.schedule.Steps[later], p.traps[later]
		ofLists := p.schedule.Matchers[step.action().target].Verb == "list"
		if !step.lasts() || step.Lag != "" || !ofLists || hasCaught(trap) {
			continue
		}
		go func() {
			if until(ctx, trap.Caught()) == nil {
				held <- struct{}{}
			}
		}()
	}
	return held
}

func hasCaught(trap *proxy.Gate) bool {
	select {
	case <-trap.Caught():
		return true
	default:
		return false
	}
}

func (p *Player) awaitTraffic(ctx context.Context, trap *proxy.Gate) error {
	hurry := p.hurry
	var late <-chan time.Time
	for {
		select {
		case <-trap.Caught():
			return nil
		case <-hurry:
			hurry = nil
			late = time.After(grace)
		case <-late:
			return errTooLate
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func until[T any](ctx context.Context, c <-chan T) error {
	select {
	case <-c:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
