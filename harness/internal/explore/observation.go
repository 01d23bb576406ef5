package explore

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/wedge-k8s/wedge/harness/internal/explore/trace"
	"github.com/wedge-k8s/wedge/harness/internal/trial"
	"github.com/wedge-k8s/wedge/harness/schedule"
	"github.com/wedge-k8s/wedge/reports/record"
)

// observation is how one trial of a search went.
type observation struct {
	trial.Result
	number int
	name   string
	// playedWhole says that every step of its schedule fired.
	playedWhole bool
	// trials is how many had been started when it ended, and after how long the search had run.
	trials int
	after  time.Duration
}

func (s *search) nextNumber() int { return int(s.started.Add(1)) }

// observe runs a trial and saves it. Of a schedule's first trial it keeps the timeline, unless the victim got through.
func (s *search) observe(ctx context.Context, number int, under *schedule.Schedule, settle time.Duration, isFirst bool) observation {
	name, result := s.Run(ctx, number, under, settle)
	if result.Outcome != "" {
		keep := isFirst && result.Outcome != record.Clean && result.Outcome != record.Missed
		if err := s.Store.SaveTrial(number, result, keep); err != nil {
			s.abort(err)
		}
	}
	return observation{
		Result: result, number: number, name: name, playedWhole: under == nil || result.Fired == len(under.Steps),
		trials: int(s.started.Load()), after: time.Since(s.began),
	}
}

// repeat runs n trials side by side.
func (s *search) repeat(ctx context.Context, under *schedule.Schedule, settle time.Duration, n int) []observation {
	if ctx.Err() != nil {
		return nil
	}
	seen := make([]observation, n)
	var all sync.WaitGroup
	for i := range seen {
		number := s.nextNumber()
		all.Go(func() { seen[i] = s.observe(ctx, number, under, settle, under == nil) })
	}
	all.Wait()
	return seen
}

// hitsOf returns the trials that played their whole schedule, and showed the symptom.
func hitsOf(seen []observation, symptom string) []observation {
	return slices.DeleteFunc(slices.Clone(seen), func(o observation) bool { return !o.hits(symptom) })
}

func (o observation) hits(symptom string) bool {
	return o.playedWhole && o.symptom() == normalise(symptom)
}

func (s *search) traceOf(o observation) *trace.Trace {
	return s.reader.Read(trace.Record(o.name, o.Result))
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
