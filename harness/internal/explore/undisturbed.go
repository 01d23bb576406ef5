package explore

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/wedge-k8s/wedge/harness/internal/explore/trace"
	"github.com/wedge-k8s/wedge/harness/internal/oracle"
	"github.com/wedge-k8s/wedge/reports/record"
)

// recordings is how many undisturbed trials that got through a search would like, and minRecordings how many it needs.
const (
	recordings    = 3
	minRecordings = 2
)

// record runs the workload with nothing done to it, until enough trials got through.
func (s *search) record(ctx context.Context) error {
	var clean []trace.Recording
	var stuck []observation
	var failure string
	ran := 0
	for len(clean) < recordings && len(stuck) < recordings && ran < 2*recordings && ctx.Err() == nil {
		for _, seen := range s.repeat(ctx, nil, s.Settle, min(recordings-len(clean), 2*recordings-ran)) {
			ran++
			s.learnFromControl(seen)
			switch seen.Outcome {
			case record.Clean:
				clean = append(clean, trace.Record(seen.name, seen.Result))
			case record.Stuck:
				stuck = append(stuck, seen)
			default:
				failure = seen.Reason
			}
		}
	}
	if len(stuck) >= minRecordings && !slices.ContainsFunc(s.Findings, func(f *Finding) bool { return f.Schedule == nil }) {
		first := stuck[0]
		s.Findings = append(s.Findings, &Finding{Symptom: first.reason(), Trials: first.trials, After: first.after, Hits: len(stuck), Repeats: ran})
	}
	switch {
	case len(clean) >= minRecordings:
		s.reader = trace.NewReader(s.Subjects, clean)
	case len(stuck) < minRecordings && ctx.Err() == nil:
		return errors.New("the workload does not get through even undisturbed: " + failure)
	}
	return nil
}

// learnFromControl takes in an undisturbed trial. However it ends, a disturbed one may end so too.
func (s *search) learnFromControl(seen observation) {
	if seen.Outcome == "" {
		return
	}
	s.Controls++
	if seen.Outcome == record.Clean || seen.Course.Objector != "" {
		s.widen(seen)
	}
	if seen.symptom() == "" {
		return
	}
	s.Say(fmt.Sprintf("trial %d, %s with nothing done to it: %s", seen.number, seen.Outcome, seen.reason()))
	flake := s.flakeWith(seen.symptom())
	if flake == nil {
		flake = &Flake{Symptom: seen.reason()}
		s.Flakes = append(s.Flakes, flake)
	}
	flake.Trials = append(flake.Trials, seen.number)
}

func (s *search) flakeWith(symptom string) *Flake {
	for _, flake := range s.Flakes {
		if normalise(flake.Symptom) == symptom {
			return flake
		}
	}
	return nil
}

// widen makes the generic oracles accept how a trial ended.
func (s *search) widen(seen observation) {
	s.Undisturbed = oracle.Widen(s.Undisturbed, s.endOf(seen).Usual())
}

func (s *search) endOf(seen observation) oracle.End {
	return oracle.EndOf(seen.name, s.Subjects, seen.Objects, seen.Messages, seen.Started.Add(seen.Took))
}
