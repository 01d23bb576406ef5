// Package explore searches for schedules under which a subject gets stuck.
//
// It records undisturbed trials, derives schedules from their traffic, tries
// the likeliest first, and confirms and shrinks what it finds. Nothing here
// knows a particular subject.
package explore

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/wedge-k8s/wedge/harness/internal/oracle"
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
	// Trials is how many had been started, recordings included, when the symptom first showed, and After when.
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

	mu       sync.Mutex
	summary  Summary
	symptoms map[string]*symptom
	order    []*symptom
	recorded int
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
	s.each(s.Lanes, func(int) {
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

func (s *search) each(n int, do func(int)) {
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() { do(i) })
	}
	all.Wait()
}

// record runs the workload with nothing done to it, until enough trials got through.
func (s *search) record(ctx context.Context) (clean []recording, undisturbed *schedule.Undisturbed, err error) {
	var censuses []map[string]int
	var stuck []trial.Result
	var failure string
	for len(clean) < recordings && s.recorded < 2*recordings && ctx.Err() == nil {
		n := recordings - len(clean)
		s.recorded += n
		s.each(n, func(int) {
			name, result := s.Run(ctx, nil, s.Settle)
			s.mu.Lock()
			defer s.mu.Unlock()
			switch result.Outcome {
			case record.Clean:
				clean, censuses = append(clean, recording{name, result.Messages}), append(censuses, oracle.Census(name, result.Objects))
			case record.Stuck:
				stuck = append(stuck, result)
			default:
				failure = result.Reason
			}
		})
	}
	switch {
	case ctx.Err() != nil:
		return nil, nil, ctx.Err()
	case len(clean) >= 2:
		return clean, agreed(censuses), nil
	case len(stuck) >= 2:
		s.summary.Findings = []Finding{{Symptom: stuck[0].Reason, Trials: s.recorded, After: time.Since(s.began)}}
		return nil, nil, nil
	}
	return nil, nil, errors.New("the workload does not get through even undisturbed: " + failure)
}

// agreed keeps the counts that were the same in every recording.
func agreed(censuses []map[string]int) *schedule.Undisturbed {
	undisturbed := &schedule.Undisturbed{Objects: map[string]int{}}
	for _, census := range censuses {
		for kind, n := range census {
			undisturbed.Objects[kind] = n
			for _, other := range censuses {
				if other[kind] != n {
					undisturbed.Objects[kind] = schedule.AnyNumber
				}
			}
		}
	}
	return undisturbed
}

func (s *search) next(ctx context.Context, queue []*candidate) (*candidate, int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	settled := false
	for _, found := range s.order {
		settled = settled || found.hits == repetitions
	}
	if ctx.Err() != nil || time.Since(s.began) > s.For || s.summary.Tried == len(queue) || s.First && settled {
		return nil, 0
	}
	s.summary.Tried++
	return queue[s.summary.Tried-1], s.summary.Tried
}

func (s *search) try(ctx context.Context, candidate schedule.Schedule, nth int) {
	name, result := s.Run(ctx, &candidate, s.Settle)
	if result.Outcome == "" {
		return
	}
	s.Say(fmt.Sprintf("%d/%d %s: %s %s", nth, s.summary.Derived, result.Outcome, candidate.Name, candidate.Description))
	if result.Outcome == record.Error {
		s.Say("  " + firstLine(name, result))
	}
	key := symptomOf(name, result)
	s.mu.Lock()
	switch result.Outcome {
	case record.Missed:
		s.summary.Infeasible++
	case record.Error:
		s.summary.Failed++
	}
	found := s.symptoms[key]
	if key != "" && found == nil {
		found = &symptom{Finding: Finding{Symptom: firstLine(name, result), Trials: s.recorded + nth, After: time.Since(s.began)}}
		s.symptoms[key], s.order = found, append(s.order, found)
	}
	s.mu.Unlock()
	if key != "" {
		s.confirm(ctx, found, key, candidate)
	}
}
