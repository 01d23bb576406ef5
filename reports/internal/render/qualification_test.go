package render_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/reports/internal/render"
	"github.com/wedge-k8s/wedge/reports/internal/reportstest"
	"github.com/wedge-k8s/wedge/reports/internal/verdict"
	"github.com/wedge-k8s/wedge/reports/record"
)

// qualified is a qualification of one Kueue, whose candidates had these trials.
func qualified(day int, version string, trials ...string) *reportstest.Run {
	r := reportstest.Night(day)
	r.Run.Command = "qualify"
	settings := record.Settings{
		FeatureGates: map[string]bool{"MergePatch": true}, Config: map[string]any{"password": "hunter2hunter2"}, Args: []string{"--token", "hunter2hunter2"},
	}
	r.Run.Qualification = &record.Qualification{
		Stack: record.Stack{
			Kubernetes: record.Component{Version: "1.31.4"}, Subjects: map[string]record.Component{"kueue": {Version: version, Settings: settings}},
			File: &record.File{Name: "stack.yaml", Text: "hunter2hunter2", SHA256: reportstest.Digest(version)},
		},
		Differences: []string{"It ran elsewhere."},
		Remedies: map[string]record.Remedy{
			"new": {Fixes: []record.Fix{{Subject: "kueue", Version: "v0.18.1", First: true}}, Rule: "requeue"},
			"old": {Mitigation: "drain first"},
			"met": {Fixes: []record.Fix{{Subject: "kueue", Version: "v0.17.8"}}},
		},
		NotCovered: []record.Omission{{Scenario: "empty-slice", Why: "it has no plugin"}, {Subject: "abacus", Why: "no scenario has it"}},
	}
	for i, name := range []string{"gone", "new", "old", "met", "unsure"} {
		r.Arm(name, record.Unfixed, "v0.12.3", "10 stuck")
		r.Arm(name, record.Candidate, version, trials[i]).Settings = map[string]record.Settings{"kueue": settings}
	}
	return r
}

func upgraded(t testing.TB) report {
	today := qualified(0, "v0.15.0", "1 stuck", "10 clean", "1 stuck", "10 missed", "1 stuck")
	return judge(t, qualified(1, "v0.18.0", "10 clean", "1 stuck", "1 stuck", "1 stuck", "10 error"), today)
}

func TestEveryFormatHasTheQualification(t *testing.T) {
	g := NewWithT(t)
	rep := upgraded(t)
	for _, format := range render.Formats() {
		text := rep.as(t, format)
		g.Expect(text).To(ContainSubstring("MergePatch"), format)
		g.Expect(text).NotTo(ContainSubstring("hunter2"), format)
		if format == "json" {
			continue
		}
		g.Expect(text).To(MatchRegexp(`(?s)The stack.*Kubernetes 1.31.4.*It ran elsewhere.*Exposures.*`+
			`first fixed in kueue v0.18.1.*with its rule requeue.*no release is known.*drain first.*unwedge has none.*no older and still got stuck.*`+
			`Not exposed to gone.*Not covered.*unsure: inconclusive.*it has no plugin.*no scenario has it.*It fixes:.*gone.*It brings:.*new`), format)
	}
}

func TestAnUpgradeFixesAndBringsOnlyWhatBothRunsJudged(t *testing.T) {
	g := NewWithT(t)
	effects := func(rep report) map[string]verdict.Effect {
		all := map[string]verdict.Effect{}
		for _, c := range rep.Upgrade.Cases {
			all[c.Case] = c.Effect
		}
		return all
	}
	g.Expect(effects(upgraded(t))).To(Equal(map[string]verdict.Effect{
		"gone": verdict.Fixes, "new": verdict.Brings, "old": verdict.Leaves, "met": verdict.Unknown, "unsure": verdict.Unknown,
	}))

	all := func(day int, version, trials string) *reportstest.Run {
		return qualified(day, version, trials, trials, trials, trials, trials)
	}
	today := all(0, "v0.15.0", "1 stuck")
	g.Expect(judge(t, all(1, "v0.15.0", "1 stuck"), today).Upgrade).To(BeNil(), "the same stack is no upgrade")
	today.Case("gone").Schedule.Steps = []string{"another"}
	g.Expect(effects(judge(t, all(1, "v0.18.0", "10 clean"), today))).To(HaveKeyWithValue("gone", verdict.Unknown))
}
