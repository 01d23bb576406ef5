package harness

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Oracle decides from the cluster's state whether a trial is stuck.
type Oracle struct {
	// Look reads the cluster through [Trial.Reader] and says how the victim is
	// doing. It is first called when the workload has returned.
	Look func(ctx context.Context, t *Trial) (Sight, error)
	// Never, if set, is checked after every change to the objects that it watches,
	// from the start of the trial. One breach makes the trial stuck, however brief it was.
	Never *Invariant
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

// Invariant is something that must never be true of the cluster.
type Invariant struct {
	// Kinds are watched in the version that the cluster prefers. Of a namespaced
	// kind that is the trial's namespace, and of any other every object.
	Kinds []schema.GroupKind
	// Check is given each state that those objects pass through, in order. It
	// returns the harm in words, or "" if there is none. It must not change the
	// objects, nor read the cluster: the state may be past.
	Check func(t *Trial, objects []unstructured.Unstructured) (harm string, err error)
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
