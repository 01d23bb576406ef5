package explore

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/wedge-k8s/wedge/harness/internal/explore/idea"
	"github.com/wedge-k8s/wedge/harness/internal/explore/trace"
	"github.com/wedge-k8s/wedge/harness/schedule"
)

const (
	// maxAttempts bounds a plan. The least promising schedules are left out.
	maxAttempts = 3000
	// maxSecondFaults bounds the schedules that one trial adds.
	maxSecondFaults = 40
	corpusIdea      = "corpus"
	// corpusPromise is above that of any idea.
	corpusPromise = 1000
)

// plan fills the queue from the corpus and, in a search's first sitting, from the undisturbed trials.
func (s *search) plan() {
	s.add(s.ownShare(fromCorpus(s.Corpus)))
	if s.Behaviours == nil {
		s.Behaviours = map[string]bool{}
		var derived []idea.Candidate
		for _, t := range s.reader.Undisturbed {
			derived = append(derived, idea.Derive(t)...)
			s.noteBehaviours(t)
		}
		derived = s.ownShare(derived)
		s.add(best(derived, maxAttempts))
		s.add(idea.Scouts(slices.DeleteFunc(derived, func(c idea.Candidate) bool { return s.queue.find(c.Key) == nil })))
	}
	s.Say(fmt.Sprintf("%d schedules are planned, of which %d are left", len(s.Attempts), s.Count(Left)))
	s.save()
}

func fromCorpus(corpus []schedule.Schedule) (candidates []idea.Candidate) {
	for _, known := range corpus {
		// It was written for another version or workload. It gets this search's oracles, and a new witness if it finds something.
		known = withSteps(known, known.Steps)
		known.Undisturbed = nil
		key := fmt.Sprintf("%.6x", sha256.Sum256(fmt.Append(nil, known.Matchers, known.Steps)))
		candidates = append(candidates, idea.Candidate{Schedule: known, Key: key, Idea: corpusIdea, Fault: idea.Delays, Promise: corpusPromise})
	}
	return candidates
}

// ownShare goes by keys, on which shards agree though each has its own traces. A schedule stays with its premise.
func (s *search) ownShare(candidates []idea.Candidate) []idea.Candidate {
	return slices.DeleteFunc(candidates, func(c idea.Candidate) bool {
		return int(crc32.ChecksumIEEE([]byte(cmp.Or(c.Needs, c.Key))))%max(s.Shards, 1) != s.Shard
	})
}

// best returns the n most promising candidates, each key once.
func best(candidates []idea.Candidate, n int) []idea.Candidate {
	sorted := slices.Clone(candidates)
	slices.SortStableFunc(sorted, func(a, b idea.Candidate) int { return cmp.Compare(b.Promise, a.Promise) })
	seen := map[string]bool{}
	sorted = slices.DeleteFunc(sorted, func(c idea.Candidate) bool {
		isDuplicate := seen[c.Key]
		seen[c.Key] = true
		return isDuplicate
	})
	return sorted[:min(len(sorted), n)]
}

// add puts new candidates into the plan. The seed decides among those that are about as promising.
func (s *search) add(candidates []idea.Candidate) {
	random := rand.New(rand.NewPCG(uint64(s.Seed), uint64(len(s.Attempts))))
	for _, c := range candidates {
		if s.queue.find(c.Key) == nil {
			c.Promise *= 1 + random.Float64()/10
			s.queue.add(&Attempt{Candidate: c, Result: Left, YAML: yamlOf(c.Schedule)})
		}
	}
}

func (s *search) noteBehaviours(t *trace.Trace) {
	for _, m := range t.Moments {
		s.Behaviours[m.ID] = true
	}
}

// addSecondFaults derives schedules from a clean trial of a first fault, as far as that showed what no trial had.
func (s *search) addSecondFaults(a *Attempt, seen observation) {
	if a.Fault == idea.Pace {
		s.widen(seen)
	}
	if a.Under != "" || a.Purpose != "" {
		return
	}
	t := s.traceOf(seen)
	derived := idea.DeriveUnder(a.Candidate, t, func(m *trace.Moment) bool { return !s.Behaviours[m.ID] })
	s.noteBehaviours(t)
	// Not every second fault fits between the steps of the first.
	valid := slices.DeleteFunc(best(derived, min(maxSecondFaults, max(maxAttempts-len(s.Attempts), 0))), func(c idea.Candidate) bool { return c.Schedule.Validate() != nil })
	s.add(valid)
}

// learnFromScout ranks the schedules whose faults a scout has played. If it showed
// no symptom they can wait. If it did they come next: first those whose request was never made again.
func (s *search) learnFromScout(scout *Attempt, seen observation) {
	t := s.traceOf(seen)
	var played, givenUp []*Attempt
	for _, m := range slices.Backward(t.Moments) {
		at := slices.IndexFunc(scout.Members, func(key string) bool { return s.queue.find(key).Target == m.Signature })
		if m.Fault == "" || at < 0 {
			continue
		}
		member := s.queue.find(scout.Members[at])
		if slices.Contains(played, member) {
			continue
		}
		played = append(played, member)
		if m.Refused() && !slices.ContainsFunc(t.After(m), func(again *trace.Moment) bool { return again.Signature == m.Signature }) {
			givenUp = append(givenUp, member)
		}
	}
	if seen.symptom() == "" {
		for _, member := range played {
			member.Promise *= 0.35
		}
		return
	}
	for rank, member := range slices.Concat(givenUp, played) {
		member.Promise = max(member.Promise, 5*math.Pow(0.65, float64(rank)))
	}
	// Alone, such an error may be made up for by the next event.
	for _, a := range s.Attempts {
		rank := slices.IndexFunc(givenUp, func(member *Attempt) bool { return member.Target == a.Target })
		if a.Idea == idea.RepeatedFailure && a.Under == "" && rank >= 0 {
			a.Promise = max(a.Promise, 4*math.Pow(0.65, float64(rank)))
		}
	}
	// It may take several of the faults.
	if len(played) > 1 {
		var members []idea.Candidate
		for _, member := range slices.Backward(played) {
			members = append(members, member.Candidate)
		}
		several := idea.Together("several-errors", members)
		several.Members = nil
		several.Promise = 1
		s.add([]idea.Candidate{several})
	}
}
