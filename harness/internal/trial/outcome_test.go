package trial

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/lane"
	"github.com/wedge-k8s/wedge/harness/internal/stage"
	"github.com/wedge-k8s/wedge/reports/record"
)

func TestDecide(t *testing.T) {
	through, stuck, waiting := harness.Through("it runs"), harness.Stuck("it is wedged"), harness.Waiting("no pod")
	boom := errors.New("boom")
	overdue := &stage.Overdue{What: "a pod", Deadline: time.Second}
	repaired := func(r repairFacts) facts { return facts{sight: stuck, repairsWanted: true, repair: &r} }
	for _, c := range []struct {
		name    string
		facts   facts
		outcome record.Outcome
		reason  string
	}{
		{"through", facts{sight: through}, record.Clean, "it runs"},
		{"through and untested", facts{sight: through, untested: "step 1 never fired"}, record.Missed, "step 1 never fired"},
		{"stuck", facts{sight: stuck}, record.Stuck, "it is wedged"},
		{"stuck and untested", facts{sight: stuck, untested: "step 1 never fired"}, record.Stuck, "it is wedged"},
		{"waiting", facts{sight: waiting}, record.Stalled, "the victim: no pod"},
		{"no fact at all", facts{}, record.Stalled, "the victim"},
		{"the workload waits in vain", facts{failure: overdue}, record.Stalled, "a pod"},
		{"the workload fails", facts{failure: boom}, record.Error, "boom"},
		{"a failure after the victim is through", facts{sight: through, failure: boom}, record.Error, "boom"},
		{"interrupted", facts{sight: through, interrupted: true}, "", ""},

		{"the lane fails under a stuck trial", facts{sight: stuck, laneFailure: boom}, record.Error, "the test bed failed"},
		{"the lane fails under a clean trial", facts{sight: through, laneFailure: boom}, record.Error, "the test bed failed"},
		{"the lane takes the subject with it", facts{death: boom, laneFailure: boom}, record.Error, "the test bed failed"},
		{"the subject dies while stuck", facts{sight: stuck, death: boom}, record.Stalled, "boom"},
		{"the subject dies once through", facts{sight: through, death: boom}, record.Stalled, "boom"},
		{"the subject dies at its start", facts{failure: overdue, death: &lane.NeverStarted{Name: "toy", Cause: boom}}, record.Error, "toy never started"},
		{"not applicable", facts{harm: "two at once", failure: stage.NotApplicable("too new")}, record.Error, "too new"},

		{"harm, and through", facts{sight: through, harm: "two at once"}, record.Stuck, "two at once"},
		{"harm stops the workload", facts{failure: overdue, harm: "two at once"}, record.Stuck, "two at once"},
		{"harm on a failed lane", facts{harm: "two at once", laneFailure: boom}, record.Error, "the test bed failed"},
		{"harm with nothing to repair", facts{sight: through, harm: "two at once", repairsWanted: true}, record.Missed, "no repair was tried"},

		{"healed", repaired(repairFacts{made: true, sight: through}), record.Healed, "it runs"},
		{"still stuck", repaired(repairFacts{made: true, sight: stuck}), record.Stuck, "still stuck afterwards"},
		{"waiting after the repair", repaired(repairFacts{made: true, sight: waiting}), record.Stalled, "after the repair"},
		{"the repair does harm", repaired(repairFacts{made: true, sight: through, harm: "two at once"}), record.Stuck, "after the repair, two at once"},
		{"no repair", repaired(repairFacts{sight: stuck, complaint: "forbidden"}), record.Stuck, "repaired nothing: it is wedged\nforbidden"},
		{"through with no repair", repaired(repairFacts{sight: through}), record.Error, "is too short"},
		{"never stuck, so not repaired", facts{sight: through, repairsWanted: true}, record.Clean, "it runs"},
	} {
		outcome, reason := decide(c.facts)
		if outcome != c.outcome || !strings.Contains(reason, c.reason) {
			t.Errorf("%s: got %q (%s), want %q (%s)", c.name, outcome, reason, c.outcome, c.reason)
		}
	}
}
