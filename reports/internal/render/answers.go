package render

import (
	"fmt"
	"slices"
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
	case rep.Search != nil:
		return conclusion(rep), searchSummary(rep)
	case standsAlone(rep):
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

// standsAlone says whether one result's answer is that of the whole run.
func standsAlone(rep *verdict.Report) bool {
	return len(headlines(rep)) == 1 && rep.Question == record.IsItFixed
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
	text += verdict.Name(d.Subject)
	if d.Verdict == r.Expected {
		text += ", as expected"
	}
	return text
}

// brief is a result in a few words, for a list of many.
func brief(r verdict.Result) string {
	d := r.Deciding()
	for _, a := range r.Arms {
		if a.Regressed() {
			return fmt.Sprintf("%s arm: regression", a.Arm)
		}
		if a.Status == worst(r) && d.Status != worst(r) && a.Status != verdict.Pass {
			return fmt.Sprintf("%s arm: %s", a.Arm, a.Verdict)
		}
	}
	text := string(d.Verdict)
	switch {
	case d.Verdict == r.Expected && !d.Verdict.Good():
		text += ", as expected"
	case d.TestsFix() && d.Verdict.Good():
		text += ", rate " + armRate(d)
	}
	if d.Subject.StandIn {
		text += " (stand-in)"
	}
	return text
}

func certainty(r verdict.Result) string {
	d := r.Deciding()
	stuck, healed := d.StuckFraction(), d.HealedFraction()
	var text string
	switch d.Verdict {
	case verdict.Fixed, verdict.Mitigated:
		text = fmt.Sprintf("None of %s stuck%s, so the stuck rate is below %s with 95%% confidence.", count(stuck.N, "trial"), stuck.Aside(), verdict.Bound(d.UpperBound))
		if r.NoWitness {
			text += " The schedule has no witness."
		}
	case verdict.Reproduced, verdict.NotFixed:
		text = fmt.Sprintf("%d of %s stuck%s.", stuck.K, count(stuck.N, "trial"), stuck.Aside())
	case verdict.Healed, verdict.NotHealed:
		text = fmt.Sprintf("%d of %s healed%s.", healed.K, count(healed.N, "trial"), healed.Aside())
	default:
		text = "Why: " + strings.TrimSuffix(d.Reason, ".") + "."
	}
	if c := r.Arm(record.Unfixed); c != nil && d.TestsFix() && c.Stuck > 0 && d.Verdict != verdict.Inconclusive {
		text += fmt.Sprintf(" The control stuck in %d of %d%s.", c.Stuck, c.StuckShare().N, c.StuckFraction().Aside())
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
		if a.Regressed() {
			all = append(all, fmt.Sprintf("The %s arm has a %s.", a.Arm, a.Baseline.Change()))
		} else if a.Arm != r.Deciding().Arm && !a.Verdict.Good() && (a.Status == verdict.Fail || a.Status == verdict.Undecided) {
			all = append(all, fmt.Sprintf("The %s arm is %s: %s.", a.Arm, a.Verdict, strings.TrimSuffix(a.Evidence(), ".")))
		}
	}
	return all
}

// worstFirst lists the headlines with findings first. A bisect's stay in the order of its versions.
func worstFirst(rep *verdict.Report) []verdict.Result {
	return sortedHeadlines(rep, verdict.Fail, verdict.Undecided, verdict.Pass)
}

// worstLast is for a terminal, where the last lines stay in view.
func worstLast(rep *verdict.Report) []verdict.Result {
	return sortedHeadlines(rep, verdict.Pass, verdict.Undecided, verdict.Fail)
}

func sortedHeadlines(rep *verdict.Report, order ...verdict.Status) []verdict.Result {
	results := headlines(rep)
	if rep.Bisect == nil {
		slices.SortStableFunc(results, func(a, b verdict.Result) int {
			return slices.Index(order, worst(a)) - slices.Index(order, worst(b))
		})
	}
	return results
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
