package render

import (
	"cmp"
	"embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/internal/reports/journal"
	"github.com/wedge-k8s/wedge/internal/reports/markdown"
	"github.com/wedge-k8s/wedge/internal/reports/record"
	"github.com/wedge-k8s/wedge/internal/reports/stats"
	"github.com/wedge-k8s/wedge/internal/reports/verdict"
)

//go:embed page
var pageFiles embed.FS

// page is what the templates draw. The page has no script: all that moves is
// radio buttons and <details>, which a keyboard works by itself.
type page struct {
	*verdict.Report
	Title, Subtitle string
	Cards           []card
	Sections        []section
	Plots           []plot
	Binaries        []record.Binary
}

// card is a result's answer, on the first screen.
type card struct {
	verdict.Result
	// Anchor is empty if the result has no section.
	Anchor string
}

// section is all about one result.
type section struct {
	verdict.Result
	Anchor string
	Plan   record.Case
	Trends []plot
	// Views are the trials that can be chosen.
	Views []view
}

func writeHTML(w io.Writer, rep *verdict.Report, rec *journal.Records) error {
	t, err := template.New("page.html").Funcs(pageFuncs()).ParseFS(pageFiles, "page/*")
	if err != nil {
		return err
	}
	p := &page{Report: rep, Binaries: binaries(rep)}
	p.Title, p.Subtitle = title(rep)
	anchors := map[string]string{}
	for i, r := range detailed(rep) {
		s := section{Result: r, Anchor: fmt.Sprint("result-", i+1), Trends: trends(r)}
		s.Plan, _ = rec.Run.Case(r.Case)
		p.Sections, anchors[r.Case] = append(p.Sections, s), s.Anchor
	}
	for _, r := range headlines(rep) {
		p.Cards = append(p.Cards, card{r, anchors[r.Case]})
	}
	if rep.Bisect == nil {
		urgency := []verdict.Status{verdict.Fail, verdict.Undecided, verdict.Pass}
		slices.SortStableFunc(p.Cards, func(a, b card) int {
			return slices.Index(urgency, worst(a.Result)) - slices.Index(urgency, worst(b.Result))
		})
	}
	for _, s := range rep.Sweeps {
		p.Plots = append(p.Plots, sweepPlot(rep, s))
	}
	if err := p.addViews(t, rec); err != nil {
		return err
	}
	return t.Execute(w, p)
}

func pageFuncs() template.FuncMap {
	return template.FuncMap{
		"text": markdown.Printable, "percent": verdict.Percent, "bound": verdict.Bound, "name": verdict.Name,
		"interval": interval, "seconds": seconds, "count": count, "conditions": conditions, "caveats": caveats,
		"provenance": provenance, "conclusion": conclusion, "remarks": remarks, "surprises": surprises,
		"reasonHeading": reasonHeading, "countsTable": countsTable, "answer": answer, "certainty": certainty,
		"sentence": verdict.Sentence, "tone": tone, "sign": sign, "gauge": newGauge, "healBar": healBar, "troubles": troubles,
		"inc": func(i int) int { return i + 1 },
		"web": func(link string) bool { return strings.HasPrefix(link, "https://") },
	}
}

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

// tone is the class that colours a verdict, and sign the shape that says the same without colour.
func tone(v verdict.Verdict) string {
	switch {
	case v.Finding():
		return "bad"
	case v == verdict.Inconclusive:
		return "unsure"
	case v == verdict.Reproduced || v == verdict.NotApplicable:
		return "neutral"
	}
	return "good"
}

func sign(v verdict.Verdict) string {
	if v == verdict.NotApplicable {
		return "–"
	}
	return map[string]string{"bad": "✕", "unsure": "?", "neutral": "●", "good": "✓"}[tone(v)]
}

// gauge is an arm's rate and interval on a scale from 0 to 100%.
type gauge struct {
	stats.Share
	// Of says what the share counts.
	Of    string
	Style template.CSS
}

func newGauge(a verdict.Arm) gauge {
	g := gauge{Share: a.StuckShare(), Of: "stuck"}
	if healed := a.HealedShare(); a.Repairs() {
		// So that further right is worse in every row.
		g = gauge{Share: stats.Share{K: healed.N - healed.K, N: healed.N}, Of: "left stuck"}
	}
	in := g.Wilson()
	g.Style = template.CSS(fmt.Sprintf("--low:%.2f%%;--high:%.2f%%;--at:%.2f%%", 100*in[0], 100*in[1], 100*g.Rate()))
	return g
}

func healBar(t *verdict.HealTime) template.CSS {
	scale := 100 / cmp.Or(t.Max, 1)
	return template.CSS(fmt.Sprintf("--low:%.2f%%;--high:100%%;--at:%.2f%%", t.Min*scale, t.Median*scale))
}

// binaries lists every program of the run once, subjects first.
func binaries(rep *verdict.Report) []record.Binary {
	var subjects, others []record.Binary
	for _, r := range rep.Results {
		for _, a := range r.Arms {
			if subjects, others = append(subjects, a.Subject), append(others, a.Others...); a.Upgrade != nil {
				subjects = append(subjects, *a.Upgrade)
			}
		}
	}
	var all []record.Binary
	for _, b := range append(subjects, others...) {
		if b.Version+b.SHA256 != "" && !slices.Contains(all, b) {
			all = append(all, b)
		}
	}
	return all
}
