package schedule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wedge-k8s/wedge/harness/proxy"
)

// grace is how long traffic may still take to come after [Player.Hurry].
const grace = 3 * time.Second

// Timeout is the error of a step that never fired.
type Timeout struct {
	// Number counts from 1.
	Number int
	Step   Step
}

func (t *Timeout) Error() string { return fmt.Sprintf("step %d (%s) never fired", t.Number, t.Step) }

// Player plays a schedule once.
type Player struct {
	schedule *compiled
	tap      *proxy.Tap
	world    World
	subjects map[string]*subject

	traps   []*proxy.Gate // by step; nil for a step that has none, or none yet
	witness []*proxy.Gate
	fired   atomic.Int32
	hurry   chan struct{}
	hurried sync.Once
}

// Play takes the steps in order. However the steps end, when it returns every
// subject runs, every request that was held has been answered, and every event
// that was held has been sent to its client. The error is a [*Timeout] if a step never fired.
func (p *Player) Play(ctx context.Context) error {
	stepErr := p.playSteps(ctx)
	if err := p.finish(ctx); err != nil && ctx.Err() == nil {
		return err
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return stepErr
}

// finish undoes what the steps have left in effect.
func (p *Player) finish(ctx context.Context) error {
	traps := slices.DeleteFunc(slices.Clone(p.traps), func(trap *proxy.Gate) bool { return trap == nil })
	for _, trap := range traps {
		trap.Release()
	}
	var failures error
	for _, name := range slices.Sorted(maps.Keys(p.subjects)) {
		failures = errors.Join(failures, p.subjects[name].restore(ctx))
	}
	if failures != nil {
		return failures
	}
	// A schedule's own timeout may be too short for an ordinary request.
	limit := max(p.schedule.Timeout, defaultTimeout)
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for _, trap := range traps {
		if trap.Drain(ctx) != nil {
			return fmt.Errorf("%s has not passed it on, %s after the schedule's end", trap, limit)
		}
	}
	return nil
}

var errTooLate = errors.New("too late")

func (p *Player) playSteps(ctx context.Context) error {
	for i, step := range p.schedule.Steps {
		limit := cmp.Or(step.Timeout, p.schedule.Timeout, defaultTimeout) + step.Wait + step.For
		stepCtx, cancel := context.WithTimeoutCause(ctx, limit, errTooLate)
		err := p.playStep(ctx, stepCtx, i)
		late := errors.Is(err, errTooLate) || errors.Is(err, context.DeadlineExceeded) && stepCtx.Err() != nil
		cancel()
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case late:
			timeout := &Timeout{Number: i + 1, Step: step}
			p.report(timeout.Error() + "; everything is released")
			return timeout
		case err != nil:
			return fmt.Errorf("step %d (%s): %w", i+1, step, err)
		}
		p.fired.Add(1)
		p.report(fmt.Sprintf("step %d: %s", i+1, step))
	}
	return nil
}

func (p *Player) report(text string) {
	if p.world.Report != nil {
		p.world.Report(text)
	}
}

// Hurry says that the workload is over, so that traffic which has not come by
// now is not waited for until its timeout.
func (p *Player) Hurry() { p.hurried.Do(func() { close(p.hurry) }) }

// Fired returns the number of steps that have fired.
func (p *Player) Fired() int { return int(p.fired.Load()) }

// Witness returns the messages that the witness has seen, and the names of its
// matchers that have seen none. After [Player.Hurry] it waits briefly for those.
func (p *Player) Witness(ctx context.Context) (seen []*proxy.Message, missing []string) {
	for i, trap := range p.witness {
		select {
		case <-p.hurry:
			_ = p.awaitTraffic(ctx, trap)
		default:
		}
		if message := trap.Message(); message != nil {
			seen = append(seen, message)
		} else {
			missing = append(missing, p.schedule.Witness[i])
		}
	}
	return seen, missing
}

// Blames reports whether the schedule's fatal matcher selects the message.
func (p *Player) Blames(m *proxy.Message) bool {
	fatal := p.schedule.matches[p.schedule.Fatal]
	return fatal != nil && fatal.Selects(m)
}
