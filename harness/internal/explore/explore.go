// Package explore searches for schedules under which a subject gets stuck.
//
// It records undisturbed trials, derives schedules from their traffic, tries
// the likeliest first, and confirms and shrinks what it finds. Nothing here
// knows a particular subject.
package explore

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/wedge-k8s/wedge/harness/internal/explore/idea"
	"github.com/wedge-k8s/wedge/harness/internal/explore/trace"
	"github.com/wedge-k8s/wedge/harness/internal/trial"
	"github.com/wedge-k8s/wedge/harness/schedule"
	"github.com/wedge-k8s/wedge/reports/record"
)

// controlInterval is how many schedules are tried between two undisturbed controls.
const controlInterval = 25

// Options describe a search.
type Options struct {
	// Subjects are the names of the subject, and then of its companions.
	Subjects []string
	Seed     int64
	// Shard is this search's share of the schedules, out of Shards.
	Shard, Shards int
	// For and MaxTrials bound the search, with its earlier sittings. What is being confirmed or shrunk comes on top. MaxTrials may be 0.
	For       time.Duration
	MaxTrials int
	// First ends the search at its next finding.
	First  bool
	Shrink bool
	// Corpus is tried before anything else.
	Corpus []schedule.Schedule
	// Settle is the scenario's settling time, and LongSettle the one against which a finding is checked.
	Settle, LongSettle time.Duration
	// Lanes is the number of schedules that are tried at once.
	Lanes int
	// Run runs the trial of that number under a schedule, which may be nil, and returns the trial's name. It waits for a free lane.
	Run   func(ctx context.Context, number int, s *schedule.Schedule, settle time.Duration) (string, trial.Result)
	Store Store
	Say   func(string)
}

// Store keeps a search as it goes.
type Store interface {
	// SaveTrial is safe for concurrent use. With keep it also saves the trial's timeline.
	SaveTrial(number int, result trial.Result, keep bool) error
	SaveState(*State) error
}

// search is one sitting. Only trials run side by side: all else is done by one goroutine.
type search struct {
	Options
	*State
	abort context.CancelCauseFunc
	// began is when the search would have begun, had it never paused.
	began   time.Time
	started atomic.Int32
	// reader is nil if too few undisturbed trials got through.
	reader *trace.Reader
	queue  *queue
	// foundOne says that this sitting has seen a finding last.
	foundOne bool
}

// Search goes on with a search, and updates its state. If ctx ends, the state holds what was confirmed.
func Search(ctx context.Context, options Options, state *State) error {
	work, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	s := &search{Options: options, State: state, abort: abort, began: time.Now().Add(-state.Spent), queue: newQueue(state)}
	s.started.Store(int32(state.Trials))
	if err := s.record(work); err != nil {
		return err
	}
	if s.First {
		s.checkWhatLasts(work)
	}
	if s.reader != nil {
		s.plan()
		s.tryAll(work)
	}
	s.checkWhatLasts(work)
	if s.Shrink {
		s.shrinkFindings(work)
	}
	s.save()
	if ctx.Err() != nil {
		return nil
	}
	return context.Cause(work)
}

func (s *search) save() {
	s.Trials = int(s.started.Load())
	s.Spent = time.Since(s.began)
	if err := s.Store.SaveState(s.State); err != nil {
		s.abort(err)
	}
}

// tried is a trial that has ended. That of a control has no attempt.
type tried struct {
	attempt *Attempt
	seen    observation
}

// tryAll keeps the lanes busy. While it follows up a symptom it starts no further schedule.
func (s *search) tryAll(ctx context.Context) {
	ended := make(chan tried, s.Lanes)
	running, sinceControl := 0, 0
	for {
		for running < s.Lanes && s.goesOn(ctx) {
			var attempt *Attempt
			var under *schedule.Schedule
			if sinceControl == controlInterval {
				sinceControl = 0
			} else if attempt = s.queue.next(); attempt != nil {
				sinceControl++
				under = s.withOracles(attempt)
			} else {
				break
			}
			running++
			number := s.nextNumber()
			go func() { ended <- tried{attempt, s.observe(ctx, number, under, s.Settle, true)} }()
		}
		if running == 0 {
			return
		}
		s.learn(ctx, <-ended)
		running--
		s.save()
	}
}

func (s *search) goesOn(ctx context.Context) bool {
	atCap := s.MaxTrials > 0 && int(s.started.Load()) >= s.MaxTrials
	return ctx.Err() == nil && time.Since(s.began) < s.For && !atCap && !s.hasEnough()
}

func (s *search) hasEnough() bool { return s.First && s.foundOne }

// learn gives an attempt its result. One that is cut short gets none, and is tried again in the next sitting.
func (s *search) learn(ctx context.Context, t tried) {
	a, seen := t.attempt, t.seen
	if a == nil {
		s.learnFromControl(seen)
		return
	}
	if seen.Outcome == "" || seen.symptom() != "" && s.hasEnough() {
		return
	}
	s.Say(fmt.Sprintf("trial %d, %s: %s: %s", seen.number, seen.Outcome, a.Idea, a.Schedule.Description))
	a.Trial = seen.number
	if seen.Outcome != record.Clean {
		a.Reason = seen.reason()
		s.Say("  " + a.Reason)
	}
	switch {
	case seen.Outcome == record.Error:
		a.Result = Broken
	case a.Purpose == idea.Scout:
		a.Result = Scouted
		if seen.symptom() != "" {
			a.Result = Alerted
		}
		s.learnFromScout(a, seen)
	case seen.Outcome == record.Missed:
		a.Result = NotPlayed
	case seen.Outcome == record.Clean:
		a.Result = Clean
		s.addSecondFaults(a, seen)
	default:
		a.Result = s.confirm(ctx, a, seen)
		if s.First {
			s.save()
			s.checkWhatLasts(ctx)
		}
	}
}
