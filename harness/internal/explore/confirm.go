package explore

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/wedge-k8s/wedge/harness/schedule"
)

// missChance is how likely it may be that a lasting symptom is dismissed only because its schedule did not strike.
const missChance = 0.01

// confirm repeats a schedule that has shown a symptom, unless that symptom has one already that never misses.
func (s *search) confirm(ctx context.Context, seen observation, candidate schedule.Schedule) {
	found := s.symptomFor(seen)
	found.confirming.Lock()
	defer found.confirming.Unlock()
	if found.hits == repetitions || found.hits > 0 && found.attempts >= attemptsPerSymptom {
		found.Alike++
		return
	}
	found.attempts++
	hits := s.repeat(ctx, candidate, seen.symptom(), s.Settle, repetitions)
	s.Say(fmt.Sprintf("repeated %s: %d of %d show that %s", candidate.Name, hits, repetitions, found.Symptom))
	s.mu.Lock()
	defer s.mu.Unlock()
	if 2*hits < repetitions {
		s.summary.Dismissed++
		return
	}
	if found.hits > 0 {
		found.Alike++
	}
	if hits > found.hits {
		found.best = candidate
		found.hits = hits
		found.Trials = seen.trials
		found.After = seen.after
	}
}

func (s *search) symptomFor(seen observation) *symptom {
	s.mu.Lock()
	defer s.mu.Unlock()
	found := s.symptoms[seen.symptom()]
	if found == nil {
		found = &symptom{Finding: Finding{Symptom: seen.reason()}}
		s.symptoms[seen.symptom()] = found
		s.order = append(s.order, found)
	}
	return found
}

// repeat counts the trials out of n that play the whole schedule and show the symptom.
func (s *search) repeat(ctx context.Context, candidate schedule.Schedule, symptom string, settle time.Duration, n int) int {
	var hits atomic.Int32
	inParallel(n, func() {
		if seen := s.observe(ctx, &candidate, settle); seen.playedWhole && seen.symptom() == symptom {
			hits.Add(1)
		}
	})
	return int(hits.Load())
}

// lasts reports whether a symptom outlasts the long settling time. The more often its schedule misses, the more tries it gets.
func (s *search) lasts(ctx context.Context, found *symptom) bool {
	misses := 1 - float64(found.hits)/(repetitions+1)
	for allMissed := 1.0; allMissed > missChance && ctx.Err() == nil; allMissed *= misses {
		if s.repeat(ctx, found.best, normalise(found.Symptom), s.LongSettle, 1) > 0 {
			return true
		}
	}
	return false
}

// conclude checks that a confirmed symptom is no mere slowness, and shrinks its schedule.
func (s *search) conclude(ctx context.Context, found *symptom) {
	s.Say(fmt.Sprintf("checking %s against a settling time of %s", found.best.Name, s.LongSettle))
	lasts := s.lasts(ctx, found)
	if !lasts && ctx.Err() == nil {
		s.Say("dismissed: it was not seen to last")
		s.summary.Dismissed++
		return
	}
	s.Say(fmt.Sprintf("shrinking %s from %d steps", found.best.Name, len(found.best.Steps)))
	always := func(smaller schedule.Schedule, n int) bool {
		return ctx.Err() == nil && s.repeat(ctx, smaller, normalise(found.Symptom), s.Settle, n) == n
	}
	shrunk := shrink(found.best, func(smaller schedule.Schedule) bool {
		// Most fail at once, so the first trial goes alone. The bar is high, since a step that is needed one time in ten must stay.
		return always(smaller, 1) && always(smaller, repetitions) && always(smaller, 2*repetitions)
	})
	if len(shrunk.Steps) < len(found.best.Steps) {
		shrunk.Description = describe(shrunk, s.Subject)
	}
	shrunk.Description += " Then " + found.Symptom + "."
	if !lasts {
		shrunk.Description += " The search was interrupted before it saw whether that lasts."
	}
	// In the search a timeout had to be short. From now on only a slow machine would meet it.
	shrunk.Timeout = max(shrunk.Timeout, 30*time.Second)
	found.Schedule = &shrunk
	s.summary.Findings = append(s.summary.Findings, found.Finding)
}
