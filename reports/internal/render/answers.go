package render

import (
	"fmt"
	"strings"

	"github.com/wedge-k8s/wedge/reports/internal/verdict"
	"github.com/wedge-k8s/wedge/reports/record"
)

// title answers "is it fixed, and how sure are we?" for the whole run.
func title(rep *verdict.Report) (title, subtitle string) {
	results := headlines(rep)
	switch {
	case rep.Bisect != nil:
		title, subtitle, _ = strings.Cut(rep.Bisect.Answer, ": ")
		return strings.TrimSuffix(title, "."), subtitle
	case len(rep.Sweeps) > 0:
		s := rep.Sweeps[0]
		return fmt.Sprintf("%s: stuck rate against %s", s.Scenario, s.Parameter), s.Window
	case len(results) == 1 && rep.Command != "explore":
		return results[0].Case + ": " + answer(results[0]), certainty(results[0])
	}
	kinds := map[string]int{}
	for _, r := range results {
		switch {
		case worst(r) == verdict.Fail:
			kinds["with a finding"]++
		case worst(r) == verdict.Undecided:
			kinds["inconclusive"]++
		case r.Verdict == verdict.NotApplicable:
			kinds["not applicable"]++
		case r.Verdict == r.Expected && !r.Verdict.Good():
			kinds["as expected"]++
		default:
			kinds["passed"]++
		}
	}
	var parts []string
	for _, kind := range []string{"with a finding", "inconclusive", "passed", "as expected", "not applicable"} {
		if kinds[kind] > 0 {
			parts = append(parts, fmt.Sprint(kinds[kind], " ", kind))
		}
	}
	if parts == nil {
		return conclusion(rep), ""
	}
	return conclusion(rep), fmt.Sprintf("%s: %s.", count(len(results), "result"), strings.Join(parts, ", "))
}

// answer is a result's verdict as a phrase. Whoever shows it shows certainty beside it.
func answer(r verdict.Result) string {
	d := r.Deciding()
	text := strings.ReplaceAll(string(d.Verdict), "-", " ")
	switch d.Verdict {
	case verdict.Healed, verdict.NotHealed:
		if d.Arm == record.Upgraded {
			text += " by the upgrade from "
		} else {
			text += " by unwedge on "
		}
	case verdict.Fixed, verdict.NotFixed:
		text += " in "
	default:
		text += " on "
	}
	if text += verdict.Name(d.Subject); d.Verdict == r.Expected {
		text += ", as expected"
	}
	return text
}

func certainty(r verdict.Result) string {
	d := r.Deciding()
	stuck, healed := d.StuckShare(), d.HealedShare()
	var text string
	switch d.Verdict {
	case verdict.Fixed, verdict.Mitigated:
		text = fmt.Sprintf("None of %s stuck, so the stuck rate is below %s with 95%% confidence.", count(stuck.N, "trial"), verdict.Bound(d.UpperBound))
	case verdict.Reproduced, verdict.NotFixed:
		text = fmt.Sprintf("%d of %s stuck.", stuck.K, count(stuck.N, "trial"))
	case verdict.Healed, verdict.NotHealed:
		text = fmt.Sprintf("%d of %s healed.", healed.K, count(healed.N, "trial"))
	default:
		text = "Why: " + strings.TrimSuffix(d.Reason, ".") + "."
	}
	if c := r.Arm(record.Unfixed); c != nil && d.TestsFix() && c.Stuck > 0 && d.Verdict != verdict.Inconclusive {
		text += fmt.Sprintf(" The control stuck in %d of %d.", c.Stuck, c.StuckShare().N)
	}
	if d.Mitigation != "" {
		text += " This arm applies a mitigation, not a fix: " + strings.TrimSuffix(d.Mitigation, ".") + "."
	}
	return text
}

// troubles are what a result's own verdict would leave unsaid.
func troubles(r verdict.Result) []string {
	var all []string
	for _, a := range r.Arms {
		if a.Baseline != nil && a.Baseline.Regression {
			all = append(all, fmt.Sprintf("The %s arm has a %s.", a.Arm, a.Change()))
		} else if a.Arm != r.Deciding().Arm && !a.Verdict.Good() && (a.Status == verdict.Fail || a.Status == verdict.Undecided) {
			all = append(all, fmt.Sprintf("The %s arm is %s: %s.", a.Arm, a.Verdict, strings.TrimSuffix(a.Evidence(), ".")))
		}
	}
	return all
}

// worst is Fail, Undecided or Pass.
func worst(r verdict.Result) verdict.Status {
	status := verdict.Pass
	for _, a := range r.Arms {
		if a.Status == verdict.Fail || a.Status == verdict.Undecided && status != verdict.Fail {
			status = a.Status
		}
	}
	return status
}
