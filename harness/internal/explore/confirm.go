package explore

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/wedge-k8s/wedge/harness/internal/trial"
	"github.com/wedge-k8s/wedge/harness/schedule"
	"github.com/wedge-k8s/wedge/reports/record"
)

// confirm repeats a schedule, unless its symptom has one already that never misses.
func (s *search) confirm(ctx context.Context, found *symptom, key string, candidate schedule.Schedule) {
	found.confirming.Lock()
	defer found.confirming.Unlock()
	if found.hits == repetitions || found.hits > 0 && found.attempts >= attemptsPerSymptom {
		found.Alike++
		return
	}
	found.attempts++
	hits := s.repeat(ctx, candidate, key, s.Settle, repetitions)
	s.Say(fmt.Sprintf("repeated %s: %d of %d show that %s", candidate.Name, hits, repetitions, found.Symptom))
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case 2*hits < repetitions:
		s.summary.Dismissed++
	case found.hits > 0:
		found.Alike++
	}
	if 2*hits >= repetitions && hits > found.hits {
		found.best, found.hits = candidate, hits
	}
}

// repeat counts the trials out of n that show the symptom.
func (s *search) repeat(ctx context.Context, candidate schedule.Schedule, key string, settle time.Duration, n int) int {
	hits := make(chan struct{}, n)
	s.each(n, func(int) {
		if symptomOf(s.Run(ctx, &candidate, settle)) == key {
			hits <- struct{}{}
		}
	})
	return len(hits)
}

// conclude checks that a confirmed symptom is no mere slowness, and shrinks its schedule.
func (s *search) conclude(ctx context.Context, found *symptom) {
	key := normalise(found.Symptom)
	s.Say(fmt.Sprintf("checking %s against a settling time of %s", found.best.Name, s.LongSettle))
	// A schedule that can miss gets more chances.
	if s.repeat(ctx, found.best, key, s.LongSettle, 1+repetitions-found.hits) == 0 {
		s.Say("dismissed: it was not seen to last")
		s.summary.Dismissed++
		return
	}
	s.Say(fmt.Sprintf("shrinking %s from %d steps", found.best.Name, len(found.best.Steps)))
	shrunk := shrink(found.best, func(smaller schedule.Schedule) bool {
		// Most fail at once, so the first trial goes alone. The bar is high, since a step that is needed one time in ten must stay.
		return s.repeat(ctx, smaller, key, s.Settle, 1) == 1 &&
			s.repeat(ctx, smaller, key, s.Settle, repetitions) == repetitions &&
			s.repeat(ctx, smaller, key, s.Settle, 2*repetitions) == 2*repetitions
	})
	if len(shrunk.Steps) < len(found.best.Steps) {
		shrunk.Description = "Shrunk from this idea: " + shrunk.Description
	}
	shrunk.Description += " Then " + found.Symptom + "."
	// In the search a timeout had to be short. From now on only a slow machine would meet it.
	shrunk.Timeout = max(shrunk.Timeout, 30*time.Second)
	found.Schedule = &shrunk
	s.summary.Findings = append(s.summary.Findings, found.Finding)
}

// symptomOf is the same for trials that are stuck in the same way, and empty for others.
func symptomOf(name string, result trial.Result) string {
	if result.Outcome != record.Stuck && result.Outcome != record.Stalled {
		return ""
	}
	return normalise(firstLine(name, result))
}

func firstLine(name string, result trial.Result) string {
	line, _, _ := strings.Cut(result.Reason, "\n")
	return strings.ReplaceAll(line, name, "TRIAL")
}

// changing matches generated names, counts and durations.
var changing = regexp.MustCompile(`[\w.]*[-/\d][-/\w.]*`)

func normalise(symptom string) string { return changing.ReplaceAllString(symptom, "_") }
