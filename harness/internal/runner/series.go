package runner

import (
	"context"
	"math"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/wedge-k8s/wedge/harness/internal/lane"
	"github.com/wedge-k8s/wedge/harness/internal/plan"
	"github.com/wedge-k8s/wedge/reports/record"
)

const (
	// worthAStint is the number of rounds that pay for starting more lanes.
	worthAStint = 6
	// Of each outcome in each arm, artifacts are kept for a sample of trials, and for all
	// that surprise. So many surprises are no longer one, and a soak's disk must not fill.
	sampleSize   = 2
	maxSurprises = 100
)

// series is the rounds of one case. A round has one trial of each arm.
type series struct {
	*Runner
	of    *plan.Case
	arms  []*Arm
	abort context.CancelCauseFunc

	mu     sync.Mutex
	next   int
	done   map[string]bool
	tally  Tally
	ruled  map[record.Arm]bool // out, as not applicable
	stints int
}

func newSeries(r *Runner, c *plan.Case, arms []*Arm, abort context.CancelCauseFunc) *series {
	s := &series{Runner: r, of: c, abort: abort, next: r.Run.Shard, done: map[string]bool{}, tally: Tally{}, ruled: map[record.Arm]bool{}}
	for _, arm := range arms {
		if s.tally[arm.Name] = map[record.Outcome]int{}; arm.NotApplicable == "" {
			s.arms = append(s.arms, arm)
		}
	}
	for _, t := range r.Done {
		if t.Case == c.Record.ID {
			s.done[t.ID] = true
			s.tally[t.Arm][t.Outcome]++
		}
	}
	return s
}

// run starts stints for as long as there are rounds. Cases queue for lanes in
// turn, so each has a stint before any has two.
func (s *series) run(ctx context.Context) {
	var running sync.WaitGroup
	defer running.Wait()
	layout := s.layout()
	var room headroom
	for ctx.Err() == nil && s.roundsLeft() > 0 {
		if s.wantsStint() && (!s.needsHeadroom(layout) || room.found(readTicks())) && s.lanes.Acquire(ctx, layout.weight) == nil {
			if !s.wantsStint() {
				s.lanes.Release(layout.weight)
				continue
			}
			s.countStint(1)
			running.Go(func() {
				defer s.lanes.Release(layout.weight)
				defer s.countStint(-1)
				s.stint(ctx, layout)
			})
		}
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
		}
	}
}

func (s *series) countStint(n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stints += n
}

func (s *series) wantsStint() bool {
	left := s.roundsLeft()
	s.mu.Lock()
	defer s.mu.Unlock()
	return left > s.stints*worthAStint
}

func (s *series) needsHeadroom(l layout) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.Sparing && s.stints > 0 && (s.stints+1)*int(l.weight) > sureLanesPerCore*runtime.GOMAXPROCS(0)
}

func (s *series) roundsLeft() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.roundsLeftLocked()
}

func (s *series) roundsLeftLocked() int {
	if !slices.ContainsFunc(s.arms, s.wantedLocked) || s.timeIsUp() {
		return 0
	}
	for !slices.ContainsFunc(s.arms, func(a *Arm) bool { return !s.done[trialID(s.of.Record.ID, a.Name, s.next)] }) {
		s.next += s.Run.Shards
	}
	if s.Run.Trials == 0 {
		return math.MaxInt32
	}
	return max(s.Run.Trials-s.next+s.Run.Shards-1, 0) / s.Run.Shards
}

func (s *series) takeRound() (round int, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.roundsLeftLocked() == 0 {
		return 0, false
	}
	round, s.next = s.next, s.next+s.Run.Shards
	return round, true
}

func (s *series) wantedLocked(a *Arm) bool {
	return !s.ruled[a.Name] && (s.Enough == nil || !s.Enough(s.tally, a.Name))
}

func (s *series) wanted(a *Arm, round int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.wantedLocked(a) && !s.done[trialID(s.of.Record.ID, a.Name, round)]
}

// trial runs one trial and records it.
func (s *series) trial(ctx context.Context, on *lane.Lane, arm *Arm, round int) {
	spec := arm.Spec(s.Run.Seed, round)
	spec.Keep = s.Keep
	result := on.Run(ctx, spec)
	if result.Outcome == "" || ctx.Err() != nil && result.Outcome == record.Error {
		return
	}
	if result.NotApplicable != "" {
		s.ruleOut(arm, result.NotApplicable)
		return
	}
	t := result.Trial
	t.ID, t.Case, t.Arm, t.Round, t.Seed = trialID(s.of.Record.ID, arm.Name, round), s.of.Record.ID, arm.Name, round, int64(spec.Seed)
	var artifacts *record.Artifacts
	if s.count(t) && result.Artifacts != nil {
		artifacts = result.Artifacts()
	}
	if err := s.Journal.Trial(t, artifacts); err != nil {
		s.abort(err)
		return
	}
	s.Finished(t)
}

func (s *series) ruleOut(arm *Arm, reason string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ruled[arm.Name] = true
	setup := arm.Setup()
	setup.NotApplicable = reason
	if err := s.Journal.Setup(setup); err != nil {
		s.abort(err)
	}
}

// count tallies a trial, and reports whether its artifacts are to be kept.
func (s *series) count(t record.Trial) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tally[t.Arm][t.Outcome]++
	nth := s.tally[t.Arm][t.Outcome]
	return nth <= sampleSize || nth <= maxSurprises && Surprising(t, s.of.Record.Timing)
}

// Surprising reports whether a trial ended otherwise than its arm's trials should.
func Surprising(t record.Trial, timing record.Timing) bool {
	switch t.Outcome {
	case record.Healed:
		return false
	case record.Stuck:
		return t.Arm != record.Unfixed
	case record.Clean:
		return timing == record.Forced && t.Arm != record.Fixed && t.Arm != record.Candidate
	default:
		return true
	}
}
