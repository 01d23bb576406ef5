package explore

import (
	"context"
	"errors"

	"github.com/wedge-k8s/wedge/harness/internal/oracle"
	"github.com/wedge-k8s/wedge/harness/schedule"
	"github.com/wedge-k8s/wedge/reports/record"
)

// record runs the workload with nothing done to it, until enough trials got through.
func (s *search) record(ctx context.Context) (clean []recording, undisturbed *schedule.Undisturbed, err error) {
	var censuses []map[string]int
	var stuck []observation
	var failure string
	for len(clean) < recordings && s.started.Load() < 2*recordings && ctx.Err() == nil {
		inParallel(recordings-len(clean), func() {
			seen := s.observe(ctx, nil, s.Settle)
			s.mu.Lock()
			defer s.mu.Unlock()
			switch seen.Outcome {
			case record.Clean:
				clean = append(clean, recording{seen.name, seen.Messages})
				censuses = append(censuses, oracle.End{Trial: seen.name, Objects: seen.Objects}.Usual().Objects)
			case record.Stuck:
				stuck = append(stuck, seen)
			default:
				failure = seen.Reason
			}
		})
	}
	switch {
	case ctx.Err() != nil:
		return nil, nil, ctx.Err()
	case len(clean) >= 2:
		return clean, agreed(censuses), nil
	case len(stuck) >= 2:
		s.summary.Findings = []Finding{{Symptom: stuck[0].Reason, Trials: stuck[0].trials, After: stuck[0].after}}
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
