package harness

import (
	"context"
	"fmt"
	"time"
)

// Oracle decides from the cluster's state whether a trial is stuck.
type Oracle struct {
	// Look reads the cluster through [Trial.Reader] and says how the victim is
	// doing. It is first called when the workload has returned.
	Look func(ctx context.Context, t *Trial) (Sight, error)
	// Settle is how long the stuck shape must hold, with nothing held back.
	Settle time.Duration
	// Probe, if set, runs after the settling time. It gives the subject a piece
	// of unrelated work and waits for it, so that a subject that is merely slow
	// is not called stuck. It may run more than once in a trial.
	Probe func(ctx context.Context, t *Trial) error
	// Deadline bounds each wait of the workload, and the wait for the victim.
	// It does not run while the schedule plays.
	Deadline time.Duration
	// Heal bounds the wait for the victim after a repair. The default is Deadline.
	Heal time.Duration
	// WhyFinal says why no retry or back-off could rescue the victim after Settle.
	WhyFinal string
}

// Sight is what an oracle sees at one moment. The zero value is a victim that waits.
type Sight struct {
	stuck, through bool
	text           string
}

// Waiting is a victim that still waits, but not in the known stuck shape.
func Waiting(format string, args ...any) Sight { return Sight{text: fmt.Sprintf(format, args...)} }

// Stuck is a victim that waits in the known stuck shape, perhaps only for a moment.
func Stuck(format string, args ...any) Sight {
	return Sight{stuck: true, text: fmt.Sprintf(format, args...)}
}

// Through is a victim that got what it waited for. It is final.
func Through(format string, args ...any) Sight {
	return Sight{through: true, text: fmt.Sprintf(format, args...)}
}

// IsStuck reports whether the sight was made by [Stuck].
func (s Sight) IsStuck() bool { return s.stuck }

// IsThrough reports whether the sight was made by [Through].
func (s Sight) IsThrough() bool { return s.through }

// String returns the oracle's words.
func (s Sight) String() string { return s.text }
