package lane

import (
	"context"
	"strings"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/reports/record"
)

// Hosting is how trials get their subject: all from one process in turn, or each from its own.
type Hosting interface {
	// TrialsPerLane is how many trials a lane can carry at once.
	TrialsPerLane() int
	// CanShare reports whether trials of two builds can use the same lane.
	CanShare(a, b Build) bool
	// CheckUpgrade says why the subject cannot be swapped for another version during a trial.
	CheckUpgrade() error

	newHost(*Lane) host
}

// HostingOf returns the hosting that suits a subject.
func HostingOf(subject clusters.Subject) Hosting {
	if subject.PerNode {
		return perNodeHosting{subject.Program.Name}
	}
	return warmHosting{}
}

// host provides the subject on one lane.
type host interface {
	// warmUp is part of the lane's start.
	warmUp(ctx context.Context, build Build) error
	lend(ctx context.Context, request Request) (Loan, error)
	close() error
}

// Request asks for a trial's subject.
type Request struct {
	// Trial is the trial's name.
	Trial string
	Build Build
	// Act is [clusters.Site.Act].
	Act func(ctx context.Context, actor, name string, do func() error) error
}

// Loan is one trial's use of a subject.
type Loan interface {
	// Subject changes in an upgrade. It is safe for concurrent use.
	Subject() *Program
	// Started reports whether the subject was already running when it was lent.
	Started() bool
	// Concerns reports whether a repair in this trial may touch an object.
	Concerns(namespace, name string) bool
	// Upgrade replaces the subject with another build.
	Upgrade(ctx context.Context, build Build) error
	// End gives the subject back, and reports whether the lane is fit for another trial.
	End(ctx context.Context, outcome record.Outcome) (fit bool)
}

// Lend provides a trial's subject.
func (l *Lane) Lend(ctx context.Context, request Request) (Loan, error) {
	l.trials.Store(request.Trial, true)
	return l.host.lend(ctx, request)
}

// IsOfAnotherTrial reports whether an object bears the name of some other trial on this lane.
func (l *Lane) IsOfAnotherTrial(trial, namespace, name string) bool {
	for other := range l.trials.Range {
		if other != trial && strings.Contains(namespace+"/"+name, other.(string)) {
			return true
		}
	}
	return false
}

// wentWrong reports whether an outcome leaves it unknown what state the programs are in.
func wentWrong(outcome record.Outcome) bool {
	return outcome == record.Error || outcome == record.Stalled
}
