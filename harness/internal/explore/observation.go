package explore

import (
	"context"
	"regexp"
	"strings"
	"time"

	"github.com/wedge-k8s/wedge/harness/internal/trial"
	"github.com/wedge-k8s/wedge/harness/schedule"
	"github.com/wedge-k8s/wedge/reports/record"
)

// observation is how one trial of a search went.
type observation struct {
	trial.Result
	name string
	// playedWhole says that every step of its schedule fired.
	playedWhole bool
	// trials is how many had been started when it ended, and after how long the search had run.
	trials int
	after  time.Duration
}

func (s *search) observe(ctx context.Context, under *schedule.Schedule, settle time.Duration) observation {
	s.started.Add(1)
	name, result := s.Run(ctx, under, settle)
	return observation{
		Result: result, name: name, playedWhole: under == nil || result.Fired == len(under.Steps),
		trials: int(s.started.Load()), after: time.Since(s.began),
	}
}

// reason is the first line of the trial's, without the trial's name.
func (o observation) reason() string {
	line, _, _ := strings.Cut(o.Reason, "\n")
	return strings.ReplaceAll(line, o.name, "TRIAL")
}

// symptom is the same for trials that are stuck in the same way, and empty for others.
func (o observation) symptom() string {
	if o.Outcome != record.Stuck && o.Outcome != record.Stalled {
		return ""
	}
	return normalise(o.reason())
}

// changing matches generated names, counts and durations.
var changing = regexp.MustCompile(`[\w.]*[-/\d][-/\w.]*`)

func normalise(symptom string) string { return changing.ReplaceAllString(symptom, "_") }
