package schedule

import (
	"cmp"
	"net/http"

	"github.com/wedge-k8s/wedge/harness/internal/history"
	"github.com/wedge-k8s/wedge/harness/proxy"
)

// Arm sets all of the schedule's traps at once, so that none can come too late
// for its traffic. Call it before the workload starts.
func (s *Schedule) Arm(tap *proxy.Tap, world World) (*Player, error) {
	c, faults := s.compile(tap.Scope())
	if len(faults) > 0 {
		return nil, joined(faults)
	}
	subjects, err := world.subjectsFor(s.Steps)
	if err != nil {
		return nil, err
	}
	p := &Player{schedule: c, tap: tap, world: world, subjects: subjects, hurry: make(chan struct{})}
	tap.Record(c.history.Record)

	awaited := map[string]int{}
	for i, step := range s.Steps {
		var trap *proxy.Gate
		_, endsAnother := c.ends[i]
		switch a := step.action(); {
		case a.verb == await: // Each await of one matcher takes the next match.
			match := *c.matches[a.target]
			match.Skip += awaited[a.target]
			awaited[a.target]++
			trap = tap.Await(match)
		case a.verb == touch:
			trap = tap.Await(*c.matches[a.target])
		case a.verb == recreate:
			created := *c.matches[a.target]
			created.Status = http.StatusCreated
			trap = tap.Await(created)
		case a.verb == lag:
			trap = tap.Await(withVersion(*c.matches[step.AsOf]))
		case a.verb.steers() && !endsAnother && !c.matches[a.target].IsStream():
			// A whole watch is held only when its step is reached.
			trap = p.steer(step)
		}
		p.traps = append(p.traps, trap)
	}
	for _, name := range s.Witness {
		p.witness = append(p.witness, tap.Await(*c.matches[name]))
	}
	return p, nil
}

// steer sets the trap of a step that does something to traffic.
func (p *Player) steer(step Step) *proxy.Gate {
	a := step.action()
	match := *p.schedule.matches[a.target]
	switch a.verb {
	case holdResponse:
		return p.tap.HoldResponse(match)
	case loseResponse:
		return p.tap.LoseResponse(match)
	case fail:
		return p.tap.FailRepeatedly(match, proxy.Failures{Status: step.failStatus(), Times: step.Times, UntilReleased: step.UntilReleased})
	case delay:
		return p.tap.Delay(match, step.For)
	default:
		return p.tap.Hold(match)
	}
}

func (s Step) failStatus() int { return cmp.Or(s.Status, http.StatusInternalServerError) }

// withVersion narrows a match to what carries a resource version, which leaves out reads and refused writes.
func withVersion(match proxy.Match) proxy.Match {
	when := match.When
	match.When = func(m *proxy.Message) bool { return history.VersionOf(m) != "" && (when == nil || when(m)) }
	return match
}
