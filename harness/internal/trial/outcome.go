package trial

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/lane"
	"github.com/wedge-k8s/wedge/harness/internal/stage"
	"github.com/wedge-k8s/wedge/reports/record"
)

// facts are all that an outcome depends on.
type facts struct {
	// interrupted says that the user stopped the run.
	interrupted bool
	// laneFailure is what died of the cluster or the supporting programs, and death what died of the subjects.
	laneFailure, death error
	// failure is what cut the trial short.
	failure error

	// sight is what the judge believed at the end of the workload, and harm the first breach of the invariant.
	sight harness.Sight
	harm  string
	// untested says which step never fired, or what the witness lacks.
	untested string

	// repairsWanted marks an arm that repairs or upgrades. repair is set once that has been tried.
	repairsWanted bool
	repair        *repairFacts

	settle, deadline time.Duration
}

// repairFacts say how a repair or an upgrade went.
type repairFacts struct {
	made bool
	// sight is the last one, taken at most limit after the repair.
	sight harness.Sight
	limit time.Duration
	// harm is a breach of the invariant that came only after the repair.
	harm string
	// complaint is why the remediator made no repair, as far as it has told.
	complaint string
}

// decide returns a trial's outcome and the reason for it. An interrupted trial has none.
func decide(f facts) (record.Outcome, string) {
	_, neverStarted := errors.AsType[*lane.NeverStarted](f.death)
	_, notApplicable := errors.AsType[stage.NotApplicable](f.failure)
	_, overdue := errors.AsType[*stage.Overdue](f.failure)
	switch {
	case f.interrupted:
		return "", ""
	case f.laneFailure != nil:
		// It comes before all else, since it explains any other failure.
		return record.Error, "the test bed failed: " + f.laneFailure.Error()
	case neverStarted:
		return record.Error, f.death.Error()
	case notApplicable:
		return record.Error, f.failure.Error()
	case f.harm != "" && !f.repairsWanted:
		return record.Stuck, f.harm
	case f.death != nil:
		return record.Stalled, f.death.Error()
	case f.harm != "" && !f.sight.IsStuck():
		return record.Missed, "no repair was tried, since nothing was left stuck after the harm: " + f.harm
	case overdue:
		return record.Stalled, f.failure.Error()
	case f.failure != nil:
		return record.Error, f.failure.Error()
	case f.repair != nil:
		return decideRepair(*f.repair, f.settle)
	case f.sight.IsStuck():
		return record.Stuck, f.sight.String()
	case !f.sight.IsThrough():
		return record.Stalled, (&stage.Overdue{What: "the victim: " + f.sight.String(), Deadline: f.deadline}).Error()
	case f.untested != "":
		return record.Missed, "the victim got through, but " + f.untested
	}
	return record.Clean, f.sight.String()
}

func decideRepair(r repairFacts, settle time.Duration) (record.Outcome, string) {
	switch {
	case !r.made && r.sight.IsThrough():
		return record.Error, fmt.Sprintf("the victim was judged stuck and then got through with no repair, so the settling time of %s is too short", settle)
	case !r.made:
		return record.Stuck, strings.TrimRight("the remediator repaired nothing: "+r.sight.String()+"\n"+r.complaint, "\n")
	case r.harm != "":
		return record.Stuck, "after the repair, " + r.harm
	case r.sight.IsThrough():
		return record.Healed, r.sight.String()
	case r.sight.IsStuck():
		return record.Stuck, "still stuck afterwards: " + r.sight.String()
	}
	return record.Stalled, (&stage.Overdue{What: "the victim after the repair: " + r.sight.String(), Deadline: r.limit}).Error()
}
