package bundle

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/reports/internal/runfolder"
	"github.com/wedge-k8s/wedge/reports/internal/verdict"
	"github.com/wedge-k8s/wedge/reports/record"
)

// pick finds the trial to pack. Unless the user named it, why is a phrase to append to its name.
func pick(rec *runfolder.Records, report *verdict.Report, id string) (_ record.Trial, why string, err error) {
	if id != "" {
		if i := slices.IndexFunc(rec.Trials, func(t record.Trial) bool { return t.Kept && t.ID == id }); i >= 0 {
			return rec.Trials[i], "", nil
		}
		return record.Trial{}, "", refusal(rec, fmt.Sprintf("the run has no trial %q whose artifacts it kept", id))
	}
	arms := stuckArms(report)
	if len(arms) == 0 {
		return record.Trial{}, "", refusal(rec, "the run has no stuck trial")
	}
	for _, a := range arms {
		// A control must not take the place of a finding whose artifacts are gone.
		if a.rank == ofControl && arms[0].rank != ofControl {
			break
		}
		if i := slices.IndexFunc(rec.Trials, a.shownBy); i >= 0 {
			return rec.Trials[i], a.why(), nil
		}
	}
	return record.Trial{}, "", refusal(rec, fmt.Sprintf("the run kept the artifacts of no stuck trial of the %s arm of %s", arms[0].arm.Arm, arms[0].caseID))
}

// rank orders arms by how much a stuck trial of theirs is worth reporting.
type rank int

const (
	ofSubject rank = iota
	ofRepair
	ofExpected
	ofControl
)

// stuckArm is an arm in which a trial got stuck, or stayed so after a repair.
type stuckArm struct {
	caseID string
	arm    verdict.Arm
	rank   rank
}

func stuckArms(report *verdict.Report) []stuckArm {
	var arms []stuckArm
	for _, result := range report.Results {
		// Backward, so that a candidate comes before the fixed release.
		for _, arm := range slices.Backward(result.Arms) {
			switch {
			case arm.Status == verdict.Fail && arm.Repairs():
				arms = append(arms, stuckArm{result.Case, arm, ofRepair})
			case arm.Status == verdict.Fail:
				arms = append(arms, stuckArm{result.Case, arm, ofSubject})
			case arm.Verdict.Finding():
				arms = append(arms, stuckArm{result.Case, arm, ofExpected})
			case arm.Verdict == verdict.Reproduced:
				arms = append(arms, stuckArm{result.Case, arm, ofControl})
			}
		}
	}
	slices.SortStableFunc(arms, func(a, b stuckArm) int { return cmp.Compare(a.rank, b.rank) })
	return arms
}

func (a stuckArm) shownBy(t record.Trial) bool {
	stalledAfterRepair := t.Outcome == record.Stalled && len(t.Repairs) > 0
	return t.Kept && t.Case == a.caseID && t.Arm == a.arm.Arm && (t.Outcome == record.Stuck || stalledAfterRepair)
}

func (a stuckArm) why() string {
	if a.rank == ofControl {
		return ": the run has no finding, so this is a control"
	}
	return fmt.Sprintf(": a finding, since the %s arm is %s", a.arm.Arm, a.arm.Verdict)
}

// refusal adds to a cause some of the trials that can be packed.
func refusal(rec *runfolder.Records, cause string) error {
	const maxNamed = 10
	var kept []string
	for _, t := range rec.Trials {
		if t.Kept && len(kept) < maxNamed {
			kept = append(kept, t.ID)
		}
	}
	if kept != nil {
		cause += "; --trial can name one of " + strings.Join(kept, ", ")
	}
	return errors.New(cause)
}
