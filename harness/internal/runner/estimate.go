package runner

import (
	"fmt"
	"slices"
	"time"

	"github.com/wedge-k8s/wedge/reports/record"
)

// minForEstimate is how many trials must have finished before their pace says anything.
const minForEstimate = 5

// Estimate says how far a run is, and how long is left. It is not safe for concurrent use.
type Estimate struct {
	run   record.Run
	began time.Time
	// planned is the most trials that this shard will run, or 0 if only time ends it.
	planned int
	// earlier and spent are the trials and the time of earlier attempts.
	earlier int
	spent   time.Duration
	// finished counts this attempt's trials, and firstStart is when the first of them began.
	finished   int
	firstStart time.Time
}

// NewEstimate begins to follow a run, of which an earlier attempt may have done some trials.
func NewEstimate(run record.Run, done []record.Trial, now time.Time) *Estimate {
	e := &Estimate{run: run, began: now, earlier: len(done), spent: timeSpent(done)}
	rounds := max(run.Trials-run.Shard+run.Shards-1, 0) / run.Shards
	for _, c := range run.Cases {
		e.planned += rounds * len(c.Arms)
	}
	return e
}

// Add counts a finished trial.
func (e *Estimate) Add(t record.Trial) {
	if e.finished == 0 {
		e.firstStart = t.Started
	}
	e.finished++
}

// Describe says it in a line. Time that went into building is left out of the pace.
func (e *Estimate) Describe(now time.Time) string {
	done := e.earlier + e.finished
	line := fmt.Sprintf("%d trials", done)
	if e.planned > 0 {
		line = fmt.Sprintf("%d of %d trials", done, e.planned)
	}
	line += " after " + now.Sub(e.began).Round(time.Second).String()

	var limits []time.Duration
	working := now.Sub(e.firstStart)
	if e.run.For > 0 && e.finished > 0 {
		limits = append(limits, max(e.run.For-e.spent-working, 0))
	}
	if e.planned > 0 && e.finished >= minForEstimate {
		limits = append(limits, working/time.Duration(e.finished)*time.Duration(e.planned-done))
	}
	if len(limits) == 0 {
		return line
	}
	about := "about"
	if e.run.Enough > 0 {
		about = "at most about" // It stops as soon as it has its answer.
	}
	return fmt.Sprintf("%s, and %s %s to go", line, about, slices.Min(limits).Round(time.Second))
}
