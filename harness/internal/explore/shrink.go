package explore

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/harness/schedule"
)

// shrinkFindings shrinks each finding whose schedule never missed. With any other, a miss would say nothing of the step that was dropped.
func (s *search) shrinkFindings(ctx context.Context) {
	for _, f := range s.Findings {
		if f.Schedule == nil || f.Shrunk || f.Hits < f.Repeats || ctx.Err() != nil {
			continue
		}
		if len(simpler(*f.Schedule)) > 0 {
			s.Say(fmt.Sprintf("shrinking %s from %d steps", f.Schedule.Name, len(f.Schedule.Steps)))
			s.shrinkFinding(ctx, f)
		}
		f.Shrunk = ctx.Err() == nil
		s.save()
	}
	s.mergeEqualFindings()
}

func (s *search) shrinkFinding(ctx context.Context, f *Finding) {
	// Most smaller schedules fail at once, so each gets two trials at first.
	chain := shrink(*f.Schedule, func(smaller schedule.Schedule) bool { return s.alwaysHits(ctx, smaller, f.Symptom, 1, 1) != nil })
	// The bar for keeping one is high, since a step that is needed one time in ten must stay.
	for _, smaller := range slices.Backward(chain) {
		if hits := s.alwaysHits(ctx, smaller, f.Symptom, repetitions, 2*repetitions); hits != nil {
			smaller.Description = describe(smaller, s.Subjects[0])
			f.setSchedule(s.withWitness(smaller, s.traceOf(hits[0])))
			return
		}
	}
}

// mergeEqualFindings joins those that have shrunk to the same schedule.
func (s *search) mergeEqualFindings() {
	first := map[string]*Finding{}
	s.Findings = slices.DeleteFunc(s.Findings, func(f *Finding) bool {
		if f.Schedule == nil {
			return false
		}
		bare := withSteps(*f.Schedule, f.Schedule.Steps)
		key := fmt.Sprint(normalise(f.Symptom), bare.Matchers, bare.Steps)
		if first[key] == nil {
			first[key] = f
			return false
		}
		first[key].Alike = slices.Concat(first[key].Alike, []string{f.Key}, f.Alike)
		s.queue.find(f.Key).Result = Alike
		return true
	})
}

// shrink drops one part of a schedule after another, for as long as what is left still holds. It returns each schedule on the way.
func shrink(s schedule.Schedule, holds func(schedule.Schedule) bool) (chain []schedule.Schedule) {
	for next := 0; ; {
		smaller := simpler(s)
		// A part that was needed is not tried again.
		next = min(next, len(smaller))
		at := slices.IndexFunc(smaller[next:], holds)
		if at < 0 {
			return chain
		}
		next += at
		s = smaller[next]
		chain = append(chain, s)
	}
}

// simpler returns the schedules that lack one part: a step whose effect lasts with the one
// that ends it, or a single step. A quiet is no part of its own: it does
// nothing to the subject, and only keeps the steps around it from racing.
func simpler(s schedule.Schedule) (all []schedule.Schedule) {
	for i, first := range s.Steps {
		if first.Release+first.Expire+first.Start+first.Quiet != "" {
			continue
		}
		rest := slices.Clone(s.Steps)
		if end := slices.IndexFunc(rest[i:], func(later step) bool { return ends(later, first) }); end >= 0 {
			rest = slices.Delete(rest, i+end, i+end+1)
		}
		rest = slices.Delete(rest, i, i+1)
		rest = slices.CompactFunc(rest, func(a, b step) bool { return a == b && a.Quiet != "" })
		if len(rest) > 0 && rest[0].Quiet != "" {
			rest = rest[1:]
		}
		if smaller := withSteps(s, rest); slices.ContainsFunc(rest, disturbs) && smaller.Validate() == nil {
			all = append(all, smaller)
		}
	}
	return all
}

// asPlayed returns what a schedule really did if only so many steps fired. The
// step that never fired becomes a plain wait, since what was held stayed so until its timeout.
func asPlayed(s schedule.Schedule, fired int, subject string) (schedule.Schedule, bool) {
	steps := slices.Clone(s.Steps[:fired])
	// A recreation that did not fire may have left its object deleted.
	if !slices.ContainsFunc(steps, disturbs) || s.Steps[fired].Recreate != "" {
		return s, false
	}
	played := withSteps(s, append(steps, step{Wait: max(s.Timeout, s.Steps[fired].Timeout)}))
	played.Description = describe(played, subject)
	return played, played.Validate() == nil
}

// describe says what a schedule's steps do, for one that no longer is the idea that it came from.
func describe(s schedule.Schedule, subject string) string {
	return strings.Join(s.Sentences(subject), ". ") + "."
}
