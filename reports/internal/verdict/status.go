package verdict

import "github.com/wedge-k8s/wedge/reports/record"

// The exit statuses that a report can call for.
const (
	ExitPass         = 0
	ExitFinding      = 1
	ExitInconclusive = 3
)

// ExitStatus is 1 for a finding, else 3 if something is undecided or absent or
// nothing was judged, else 0.
func (r *Report) ExitStatus() int {
	seen := map[Status]bool{}
	for _, result := range r.Results {
		for _, arm := range result.Arms {
			seen[arm.Status] = true
		}
	}
	foundNothing := r.Question == record.IsThereABug && len(r.Results) == 0
	switch {
	case seen[Fail]:
		return ExitFinding
	case seen[Undecided], len(r.Incomplete) > 0, !seen[Pass] && !foundNothing:
		return ExitInconclusive
	}
	return ExitPass
}

func (r *Report) status(result Result, arm Arm) Status {
	switch {
	case arm.Regressed():
		return Fail
	case arm.Verdict == NotApplicable:
		return Ignored
	case arm.Verdict == result.Expected:
		return Pass
	case r.Bisect.Found():
		if arm.Verdict == Inconclusive {
			return Ignored
		}
		return Pass
	case r.Question == record.WhichVersion && arm.Untried():
		return Ignored
	case r.Question == record.IsThereABug && arm.Stuck > 0:
		return Fail
	case arm.Verdict.Finding():
		return Fail
	case arm.Verdict.Good():
		return Pass
	case r.Question == record.WhichValues && arm.measured() && r.reproduced(result.Scenario):
		// A value at which nothing sticks is half of a sweep's answer.
		if control := result.Arm(record.Unfixed); control != nil && control.Stuck == 0 {
			return Pass
		}
	}
	return Undecided
}

// measured says whether an arm's stuck rate is a fair account of its trials.
func (c Counts) measured() bool { return c.StuckShare().N > 0 && c.Stalled == 0 && !c.tooManyLost() }

func (r *Report) reproduced(scenario string) bool {
	for _, result := range r.Results {
		if control := result.Arm(record.Unfixed); result.Scenario == scenario && control != nil && control.Stuck > 0 {
			return true
		}
	}
	return false
}
