package verdict

import (
	"fmt"

	"github.com/wedge-k8s/wedge/reports/internal/stats"
	"github.com/wedge-k8s/wedge/reports/record"
)

const noTrials = "no trial was recorded"

// evidence is all that an arm's verdict depends on.
type evidence struct {
	Counts
	// stalledAfterRepair counts the stalled trials in which a repair had been made.
	stalledAfterRepair int
	// setup is nil if the arm was never set up.
	setup *record.Setup
	// swap says how the arm's subject changed when the run was resumed, if it did.
	swap string
	// control is nil if the case has no unfixed arm.
	control *Counts
	// sameAsControl says that the arm runs just what the control runs.
	sameAsControl bool
	maxRate       float64
}

type ruling struct {
	verdict      Verdict
	reason       string
	trialsNeeded int
}

func inconclusive(format string, args ...any) ruling {
	return ruling{verdict: Inconclusive, reason: fmt.Sprintf(format, args...)}
}

// rule gives an arm its verdict. A stuck trial comes first, so that nothing
// else in the records can hide it.
func rule(arm Arm, e evidence) ruling {
	switch {
	case arm.Repairs() && e.Stuck+e.stalledAfterRepair > 0:
		return ruling{verdict: NotHealed}
	case arm.TestsFix() && e.Stuck > 0:
		return ruling{verdict: NotFixed}
	case e.Stuck > 0:
		return ruling{verdict: Reproduced}
	case e.swap != "":
		return inconclusive("it was set up twice, and %s", e.swap)
	case e.setup != nil && e.setup.NotApplicable != "":
		return ruling{verdict: NotApplicable, reason: e.setup.NotApplicable}
	case e.setup != nil && e.setup.CannotRun != "":
		return inconclusive("%s", e.setup.CannotRun)
	case e.Trials == 0:
		return inconclusive(noTrials)
	case arm.Repairs():
		return ruleOnRepair(e)
	case arm.TestsFix():
		return ruleOnFix(e)
	}
	return inconclusive("no trial got stuck (%s)", e.Counts)
}

func ruleOnRepair(e evidence) ruling {
	switch {
	case e.Stalled > 0:
		return inconclusive("%d of %d trials stalled before any repair", e.Stalled, e.Trials)
	case e.Healed == 0:
		return inconclusive("no trial got as far as a repair (%s)", e.Counts)
	case e.tooManyLost():
		return inconclusive("more than 10%% of its trials tested nothing (%s)", e.Counts)
	case e.setup == nil:
		return inconclusive("the records do not say what it ran")
	}
	return ruling{verdict: Healed}
}

// ruleOnFix is the only source of `fixed` and `mitigated`: an arm without a
// stuck trial earns one by passing every check.
func ruleOnFix(e evidence) ruling {
	switch {
	case e.Stalled > 0:
		return inconclusive("%d of %d trials stalled", e.Stalled, e.Trials)
	case e.Healed > 0:
		return inconclusive("%d of %d trials needed a repair", e.Healed, e.Trials)
	case e.tooManyLost():
		return inconclusive("more than 10%% of its trials tested nothing (%s)", e.Counts)
	case e.setup == nil:
		return inconclusive("the records do not say what it ran")
	case e.control == nil:
		return inconclusive("the run has no unfixed arm as its control")
	case e.control.Stuck == 0:
		return inconclusive("the control never got stuck (%s), so clean trials show nothing", *e.control)
	case e.control.tooManyLost():
		return inconclusive("more than 10%% of the control's trials tested nothing (%s)", *e.control)
	case e.sameAsControl:
		return inconclusive("it runs just what the control runs, and the control got stuck (%s)", *e.control)
	}
	own, control := e.StuckShare(), e.control.StuckShare()
	var r ruling
	switch p := stats.Fisher(control, own); {
	case !stats.Significant(p):
		r = inconclusive("%s against the control's %s could be chance (p = %.2g)", e.StuckFraction(), e.control.StuckFraction(), p)
		r.trialsNeeded = max(stats.TrialsToSeparate(control), min(own.N, control.N)+1)
	case e.maxRate > 0 && !own.Below(e.maxRate):
		r = inconclusive("%d clean trials leave a stuck rate of up to %s possible, and --max-rate is %s", own.N, Bound(own.UpperBound()), Percent(e.maxRate))
	case e.setup.Mitigation != "":
		return ruling{verdict: Mitigated}
	default:
		return ruling{verdict: Fixed}
	}
	if e.maxRate > 0 {
		r.trialsNeeded = max(r.trialsNeeded, stats.TrialsToBound(e.maxRate))
	}
	r.reason += fmt.Sprintf("; about %d trials per arm would settle it", r.trialsNeeded)
	return r
}

// tooManyLost says whether more than 10% of the trials were missed or errors.
func (c Counts) tooManyLost() bool { return 10*(c.Missed+c.Errors) > c.Trials }
