package schedule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wedge-k8s/wedge/harness/proxy"
)

const (
	defaultQuiet = 200 * time.Millisecond
	// grace is how long traffic may still take to come after [Player.Hurry].
	grace = 3 * time.Second
)

// World is what steps can do beyond steering traffic. A step whose function is missing is refused.
type World struct {
	// Touch makes an ordinary write to the object that a message is about.
	Touch func(ctx context.Context, object *proxy.Message) error
	// Stop kills the subject, and Start returns once it is ready again.
	Stop  func()
	Start func(ctx context.Context) error
	// Report, if set, is told of each step as it fires or times out.
	Report func(text string)
}

// Timeout is the error of a step that never fired.
type Timeout struct {
	// Number counts from 1.
	Number int
	Step   Step
}

func (t *Timeout) Error() string { return fmt.Sprintf("step %d (%s) never fired", t.Number, t.Step) }

// Player plays a schedule once.
type Player struct {
	schedule *Schedule
	matches  matches
	tap      *proxy.Tap
	world    World

	gates   []*proxy.Gate // by step
	witness []*proxy.Gate
	held    map[string][]*proxy.Gate
	stopped bool
	fired   atomic.Int32
	hurry   chan struct{}
	hurried sync.Once
}

// Arm sets all of the schedule's traps at once, so that none can come too late
// for its traffic. Call it before the workload starts.
func (s *Schedule) Arm(tap *proxy.Tap, world World) (*Player, error) {
	compiled, err := s.compile()
	if err != nil {
		return nil, err
	}
	for i, step := range s.Steps {
		if step.Touch != "" && world.Touch == nil || step.Stop+step.Start+step.Restart != "" && (world.Stop == nil || world.Start == nil) {
			return nil, fmt.Errorf("step %d (%s) cannot be played here, where wedge only steers traffic", i+1, step)
		}
	}
	p := &Player{schedule: s, matches: compiled, tap: tap, world: world, held: map[string][]*proxy.Gate{}, hurry: make(chan struct{})}
	awaited := map[string]int{}
	for _, step := range s.Steps {
		var gate *proxy.Gate
		switch a := step.action(); a.verb {
		case await: // Each await of one matcher takes the next match.
			match := *compiled[a.target]
			match.Skip += awaited[a.target]
			awaited[a.target]++
			gate = tap.Await(match)
		case hold, holdResponse, loseResponse, fail, delay, touch:
			// A stream needs no trap. It is closed when its step is reached.
			if a.verb == touch || !compiled[a.target].IsStream() {
				gate = p.trap(step)
			}
		}
		p.gates = append(p.gates, gate)
	}
	for _, name := range s.Witness {
		p.witness = append(p.witness, tap.Await(*compiled[name]))
	}
	return p, nil
}

func (p *Player) trap(step Step) *proxy.Gate {
	a := step.action()
	match := *p.matches[a.target]
	switch a.verb {
	case hold:
		return p.tap.Hold(match)
	case holdResponse:
		return p.tap.HoldResponse(match)
	case loseResponse:
		return p.tap.LoseResponse(match)
	case fail:
		return p.tap.Fail(match, cmp.Or(step.Status, http.StatusInternalServerError))
	case delay:
		return p.tap.Delay(match, step.For)
	default:
		return p.tap.Await(match)
	}
}

// Play takes the steps in order. However it ends, nothing is left held and the
// subject runs. The error is a [*Timeout] if a step never fired.
func (p *Player) Play(ctx context.Context) error {
	err := p.playSteps(ctx)
	for _, gate := range p.gates {
		if gate != nil {
			gate.Release()
		}
	}
	if p.stopped && ctx.Err() == nil {
		if err := p.world.Start(ctx); err != nil {
			return fmt.Errorf("starting the subject again: %w", err)
		}
	}
	return err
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

// playStep plays one step within ctx. A subject's start is not a matter of
// timing, so only the whole play's context bounds it.
func (p *Player) playStep(play, ctx context.Context, i int) error {
	step := p.schedule.Steps[i]
	switch a := step.action(); a.verb {
	case release:
		gate := p.held[a.target][0]
		p.held[a.target] = p.held[a.target][1:]
		gate.Release()
		return until(ctx, gate.Done())
	case quiet:
		return p.tap.Quiet(ctx, a.target, cmp.Or(step.For, defaultQuiet))
	case wait:
		return until(ctx, time.After(step.Wait))
	case stop, start, restart:
		if a.verb != start {
			p.world.Stop()
		}
		if p.stopped = a.verb == stop; p.stopped {
			return nil
		}
		return p.world.Start(play)
	default:
		return p.playTrap(ctx, i)
	}
}

func (p *Player) playTrap(ctx context.Context, i int) error {
	step := p.schedule.Steps[i]
	if p.gates[i] == nil {
		p.gates[i] = p.trap(step)
	}
	gate := p.gates[i]
	if err := p.awaitTraffic(ctx, gate); err != nil {
		return err
	}
	switch a := step.action(); a.verb {
	case hold, holdResponse:
		p.held[a.target] = append(p.held[a.target], gate)
	case delay:
		return until(ctx, gate.Done())
	case touch:
		return p.world.Touch(ctx, gate.Message())
	}
	return nil
}

func (p *Player) awaitTraffic(ctx context.Context, gate *proxy.Gate) error {
	hurry := p.hurry
	var late <-chan time.Time
	for {
		select {
		case <-gate.Caught():
			return nil
		case <-hurry:
			hurry, late = nil, time.After(grace)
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
	for i, gate := range p.witness {
		select {
		case <-p.hurry:
			_ = p.awaitTraffic(ctx, gate)
		default:
		}
		if message := gate.Message(); message != nil {
			seen = append(seen, message)
		} else {
			missing = append(missing, p.schedule.Witness[i])
		}
	}
	return seen, missing
}

// Blames reports whether the schedule's fatal matcher selects the message.
func (p *Player) Blames(m *proxy.Message) bool {
	fatal := p.matches[p.schedule.Fatal]
	return fatal != nil && fatal.Selects(m)
}
