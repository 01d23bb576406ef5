package explore

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/wedge-k8s/wedge/harness/schedule"
)

const (
	// A finding must come back in at least half of these repetitions, and in all if undisturbed trials have shown its symptom too.
	repetitions = 6
	// schedulesPerCause bounds the schedules that are repeated in search of one that never misses.
	schedulesPerCause = 4
	// missChance is how likely it may be that a lasting symptom is dismissed only because its schedule did not strike.
	missChance = 0.01
	// longBackoff is a common limit on the wait between tries. A few errors in a row take a subject there.
	longBackoff = time.Minute
)

// confirm follows up the symptom that an attempt's first trial has shown.
func (s *search) confirm(ctx context.Context, a *Attempt, seen observation) Result {
	candidate := a.Schedule
	if !seen.playedWhole {
		played, ok := asPlayed(candidate, seen.Fired, s.Subjects[0])
		if !ok {
			return NotPlayed
		}
		candidate = played
	}
	t := s.traceOf(seen)
	cause := s.causeOf(a, t)
	known := s.findingWith(seen.symptom(), cause)
	if seen.Course.Objector != "" && known == nil && s.excuse(a, seen, t) == "" {
		s.runMatchedControl(ctx, a, seen)
	}
	if a.Excuse = s.excuse(a, seen, t); a.Excuse != "" {
		s.Say("  excused: " + a.Excuse)
		return Excused
	}
	if known != nil && (known.Schedule == nil || known.Lasts || known.Hits == repetitions || len(known.Alike)+1 >= schedulesPerCause) {
		known.Alike = append(known.Alike, a.Key)
		return Alike
	}

	candidate.Undisturbed = s.oraclesToSave(seen, t)
	candidate, hits := s.measure(ctx, candidate, seen)
	switch {
	case ctx.Err() != nil:
		return Left
	case 2*len(hits) < repetitions || len(hits) < repetitions && s.flakeWith(seen.symptom()) != nil:
		s.Say("  dismissed: too few repeats showed that")
		return Unconfirmed
	case known != nil && len(hits) <= known.Hits:
		known.Alike = append(known.Alike, a.Key)
		return Alike
	case known != nil:
		known.Alike = append(known.Alike, known.Key)
		s.queue.find(known.Key).Result = Alike
	default:
		known = &Finding{Symptom: seen.reason(), Oracle: seen.Course.Objector, Cause: cause, Repeats: repetitions}
		s.Findings = append(s.Findings, known)
	}
	s.Say(fmt.Sprintf("  confirmed in %d of %d repeats", len(hits), repetitions))
	known.Key = a.Key
	known.Hits = len(hits)
	known.Trials = seen.trials
	known.After = seen.after
	known.setSchedule(s.withWitness(candidate, s.traceOf(hits[0])))
	return Found
}

// measure repeats a schedule, and sharpens it if it sometimes misses. It returns the better schedule with its hits.
// A symptom that has misled the search before gets one repeat to prove itself, and any other three.
func (s *search) measure(ctx context.Context, candidate schedule.Schedule, seen observation) (schedule.Schedule, []observation) {
	symptom := seen.reason()
	if s.wasDismissedAs(Passing, seen) && len(hitsOf(s.repeat(ctx, &candidate, s.longSettleFor(&candidate), 1), symptom)) == 0 {
		return candidate, nil
	}
	first := repetitions / 2
	if s.flakeWith(seen.symptom()) != nil || s.wasDismissedAs(Unconfirmed, seen) {
		first = 1
	}
	repeats := s.repeat(ctx, &candidate, s.Settle, first)
	if len(hitsOf(repeats, symptom)) == 0 {
		return candidate, nil
	}
	repeats = append(repeats, s.repeat(ctx, &candidate, s.Settle, repetitions-first)...)
	hits := hitsOf(repeats, symptom)
	if len(hits) == repetitions {
		return candidate, hits
	}
	for _, sharper := range s.sharpenings(candidate, repeats, symptom) {
		if all := s.alwaysHits(ctx, sharper, symptom, 2, repetitions-2); all != nil {
			s.Say(fmt.Sprintf("  sharpened from %d of %d repeats", len(hits), repetitions))
			return sharper, all
		}
	}
	return candidate, hits
}

func (s *search) wasDismissedAs(result Result, seen observation) bool {
	return slices.ContainsFunc(s.Attempts, func(a *Attempt) bool { return a.Result == result && normalise(a.Reason) == seen.symptom() })
}

// alwaysHits runs batches of so many trials until one misses. It returns them all, or nil after a miss.
func (s *search) alwaysHits(ctx context.Context, candidate schedule.Schedule, symptom string, batches ...int) (all []observation) {
	for _, n := range batches {
		hits := hitsOf(s.repeat(ctx, &candidate, s.Settle, n), symptom)
		if len(hits) < n {
			return nil
		}
		all = append(all, hits...)
	}
	return all
}

// checkWhatLasts drops the findings that are mere slowness.
func (s *search) checkWhatLasts(ctx context.Context) {
	if ctx.Err() != nil {
		return
	}
	unchecked := slices.DeleteFunc(slices.Clone(s.Findings), func(f *Finding) bool { return f.Lasts })
	var checks sync.WaitGroup
	for _, f := range unchecked {
		s.Say(fmt.Sprintf("checking against a settling time of %s that %s", s.longSettleFor(f.Schedule), f.Symptom))
		checks.Go(func() { f.Lasts = s.lasts(ctx, f) })
	}
	checks.Wait()
	for _, f := range unchecked {
		if f.Lasts {
			s.foundOne = true
		} else if ctx.Err() == nil {
			s.dismiss(f)
		}
	}
	s.save()
}

// longSettleFor allows for the back-off of a subject that is refused again and again. The schedule may be nil.
func (s *search) longSettleFor(under *schedule.Schedule) time.Duration {
	if under != nil && slices.ContainsFunc(under.Steps, func(st step) bool { return st.UntilReleased || st.Times > 1 }) {
		return s.LongSettle + longBackoff
	}
	return s.LongSettle
}

// lasts reports whether a symptom outlasts the long settling time. The more often its schedule misses, the more tries it gets.
func (s *search) lasts(ctx context.Context, f *Finding) bool {
	misses := 1 - float64(f.Hits)/float64(f.Repeats+1)
	for allMissed := 1.0; allMissed > missChance && ctx.Err() == nil; allMissed *= misses {
		if len(hitsOf(s.repeat(ctx, f.Schedule, s.longSettleFor(f.Schedule), 1), f.Symptom)) > 0 {
			return true
		}
	}
	return false
}

func (s *search) dismiss(f *Finding) {
	s.Say("dismissed, since it was not seen to last: " + f.Symptom)
	s.Findings = slices.DeleteFunc(s.Findings, func(other *Finding) bool { return other == f })
	for _, a := range s.Attempts {
		if a.Key == f.Key || slices.Contains(f.Alike, a.Key) {
			a.Result = Passing
		}
	}
}
