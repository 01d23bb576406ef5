// Package explore searches for schedules under which a subject gets stuck.
//
// It records undisturbed trials, derives schedules from their traffic, tries
// the likeliest first, and confirms and shrinks what it finds. Nothing here
// knows a particular subject.
package explore

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wedge-k8s/wedge/harness/internal/trial"
	"github.com/wedge-k8s/wedge/harness/schedule"
	"github.com/wedge-k8s/wedge/reports/record"
)

const (
	recordings = 3
	// A finding must come back in at least half of these repetitions, and a shrunk schedule in all.
	repetitions = 6
	// attemptsPerSymptom bounds the schedules that are repeated in search of one that never misses.
	attemptsPerSymptom = 4
)

// Options describe a search.
type Options struct {
	// Subject is the subject's name as a client.
	Subject string
	Seed    int64
	// For bounds the search. Confirming and shrinking come on top.
	For time.Duration
	// First ends the search at the first finding that never misses.
	First bool
	// Settle is the scenario's settling time, and LongSettle the one against which a finding is checked.
	Settle, LongSettle time.Duration
	// Lanes is the number of calls of Run that may be under way at once.
	Lanes int
	// Run runs a trial under a schedule, which may be nil, and returns its name.
	Run func(ctx context.Context, s *schedule.Schedule, settle time.Duration) (string, trial.Result)
	Say func(string)
}

// Finding is a confirmed way to get the subject stuck.
type Finding struct {
	// Schedule is nil if the subject gets stuck with nothing done to it.
	Schedule *schedule.Schedule
	Symptom  string
	// Trials is how many trials of any kind had been started when this schedule first showed the symptom, and After when.
	Trials int
	After  time.Duration
	// Alike counts the other schedules that gave the same symptom.
	Alike int
}

// Summary says what a search found, and how much it tried.
type Summary struct {
	Findings []Finding
	// Derived = Tried + Left. Of those tried, Infeasible had a step that never
	// fired, Failed met a broken test bed, and Dismissed were not confirmed.
	Derived, Tried, Left, Infeasible, Failed, Dismissed int
}

type search struct {
	Options
	began time.Time
	// started counts every trial: the undisturbed ones, the first of each schedule, and all repeats.
	started atomic.Int32

	mu       sync.Mutex
	summary  Summary
	symptoms map[string]*symptom
	order    []*symptom
}

// symptom is one way of being stuck, and the best schedule for it so far.
type symptom struct {
	Finding
	best     schedule.Schedule
	hits     int
	attempts int
	// confirming lets one schedule at a time be repeated.
	confirming sync.Mutex
}

// Search explores. If ctx ends, it returns what it has confirmed.
func Search(ctx context.Context, options Options) (Summary, error) {
	s := &search{Options: options, began: time.Now(), symptoms: map[string]*symptom{}}
	clean, undisturbed, err := s.record(ctx)
	if err != nil || len(clean) == 0 {
		return s.summary, err
	}
	queue := rank(newTrace(s.Subject, clean).derive(), s.Seed)
	s.summary.Derived = len(queue)
	s.Say(fmt.Sprintf("derived %d schedules from %d undisturbed trials", len(queue), len(clean)))
	inParallel(s.Lanes, func() {
		for c, nth := s.next(ctx, queue); c != nil; c, nth = s.next(ctx, queue) {
			c.Undisturbed = undisturbed
			s.try(ctx, c.Schedule, nth)
		}
	})
	s.summary.Left = len(queue) - s.summary.Tried
	for _, found := range s.order {
		if found.hits > 0 {
			s.conclude(ctx, found)
		}
	}
	return s.summary, nil
}

func inParallel(n int, do func()) {
	var all sync.WaitGroup
	for range n {
		all.Go(do)
	}
	all.Wait()
}

func (s *search) next(ctx context.Context, queue []*candidate) (*candidate, int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	foundOne := slices.ContainsFunc(s.order, func(found *symptom) bool { return found.hits == repetitions })
	if ctx.Err() != nil || time.Since(s.began) > s.For || s.summary.Tried == len(queue) || s.First && foundOne {
		return nil, 0
	}
	s.summary.Tried++
	return queue[s.summary.Tried-1], s.summary.Tried
}

// try runs the nth schedule once, and follows up on a symptom.
func (s *search) try(ctx context.Context, candidate schedule.Schedule, nth int) {
	seen := s.observe(ctx, &candidate, s.Settle)
	if seen.Outcome == "" {
		return
	}
	s.Say(fmt.Sprintf("%d/%d %s: %s %s", nth, s.summary.Derived, seen.Outcome, candidate.Name, candidate.Description))
	switch {
	case seen.Outcome == record.Error:
		s.Say("  " + seen.reason())
		s.count(&s.summary.Failed)
	case seen.Outcome == record.Missed:
		s.count(&s.summary.Infeasible)
	case seen.symptom() == "":
	case seen.playedWhole:
		s.confirm(ctx, seen, candidate)
	default:
		s.count(&s.summary.Infeasible)
		if played, ok := asPlayed(candidate, seen.Fired, s.Subject); ok {
			s.confirm(ctx, seen, played)
		}
	}
}

func (s *search) count(counter *int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	*counter++
}
