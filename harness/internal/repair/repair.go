// Package repair runs the remediator in a stuck trial.
package repair

import (
	"context"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/lane"
	"github.com/wedge-k8s/wedge/harness/internal/stage"
)

// Method is a way to run the remediator.
type Method interface {
	// Check says what is missing for this method on this machine.
	Check(remediator harness.Remediator) error
	// Begin lets the remediator act, with one rule and only that rule's rights.
	Begin(ctx context.Context, target Target) (Session, error)
}

// Target is what is to be repaired, and by whom.
type Target struct {
	Remediator harness.Remediator
	Rule       string
	Lane       *lane.Lane
	Loan       lane.Loan
	Stage      *stage.Stage
}

// Session is a remediator at work.
type Session interface {
	// Pass has the remediator make one pass, unless it keeps its own time.
	Pass(ctx context.Context)
	// Repairs returns a line for each repair that has been made. Once there is one,
	// the remediator stops: a state that needs a second repair was not healed by the first.
	Repairs(ctx context.Context) ([]string, error)
	// Complaint says what kept the remediator from repairing, as far as it has told.
	Complaint(ctx context.Context) string
	// Close returns once the remediator can no longer act.
	Close()
}
