package render

import (
	"cmp"
	"embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/reports/internal/markdown"
	"github.com/wedge-k8s/wedge/reports/internal/runfolder"
	"github.com/wedge-k8s/wedge/reports/internal/verdict"
	"github.com/wedge-k8s/wedge/reports/record"
)

//go:embed page
var pageFiles embed.FS

// page is what the templates draw. The page has no script: all that moves is
// radio buttons and <details>, which a keyboard works by itself.
type page struct {
	*verdict.Report
	Title, Subtitle string
	// Alone says that the title is the answer of the one card.
	Alone    bool
	Overview *overview
	Cards    []card
	Sections []section
	Plots    []plot
	Binaries []record.Binary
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
	Anchor    string
	Plan      record.Case
	Histories []plot
	// Views are the trials that can be chosen.
	Views []view
}

func writeHTML(w io.Writer, rep *verdict.Report, rec *runfolder.Records) error {
	t, err := template.New("page.html").Funcs(pageFuncs()).ParseFS(pageFiles, "page/*")
	if err != nil {
		return err
	}
	p := &page{Report: rep, Alone: standsAlone(rep), Overview: newOverview(rep), Binaries: binaries(rep)}
	p.Title, p.Subtitle = title(rep)
	anchors := map[string]string{}
	for i, r := range detailed(rep) {
		s := section{Result: r, Anchor: fmt.Sprint("result-", i+1), Histories: historyPlots(r)}
		s.Plan, _ = rec.Run.Case(r.Case)
		p.Sections = append(p.Sections, s)
		anchors[r.Case] = s.Anchor
	}
	for _, r := range worstFirst(rep) {
		p.Cards = append(p.Cards, card{r, anchors[r.Case]})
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
		"text": markdown.Printable, "percent": verdict.Percent, "name": verdict.Name, "subject": subject, "cardTone": cardTone,
		"rateRange": verdict.Range, "seconds": seconds, "count": count, "conditions": conditions, "caveats": caveats,
		"origin": origin, "conclusion": conclusion, "remarks": remarks, "surprises": surprises,
		"reasonHeading": reasonHeading, "countsTable": countsTable, "answer": answer, "brief": brief, "certainty": certainty,
		"sentence": verdict.Sentence, "armTone": armTone, "sign": sign, "gauge": newGauge, "healBar": healBar, "troubles": troubles,
		"chapters": chapters,
		"inc":      func(i int) int { return i + 1 },
		"web":      func(link string) bool { return strings.HasPrefix(link, "https://") },
	}
}

// armTone is the class that colours an arm's verdict.
func armTone(a verdict.Arm) string {
	switch v := a.Verdict; {
	case v.Finding() || a.Status == verdict.Fail:
		return "bad"
	case v == verdict.Inconclusive:
		return "unsure"
	case v == verdict.Reproduced || v == verdict.NotApplicable:
		return "neutral"
	}
	return "good"
}

// cardTone is that of a result's worst arm, so that a regression or a failed repair is not shown as good.
func cardTone(r verdict.Result) string {
	switch {
	case worst(r) == verdict.Fail:
		return "bad"
	case worst(r) == verdict.Undecided:
		return "unsure"
	}
	return armTone(r.Deciding())
}

// sign is the shape that says what a tone says, without colour.
func sign(tone string) string {
	return map[string]string{"bad": "✕", "unsure": "?", "neutral": "●", "good": "✓"}[tone]
}

// gauge is an arm's rate and its range on a scale from 0 to 100%. Further right is worse in every row.
type gauge struct {
	verdict.Fraction
	Style template.CSS
}

func newGauge(a verdict.Arm) gauge {
	g := gauge{Fraction: a.Bad()}
	in := g.Range()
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
			subjects = append(subjects, a.Subjects()...)
			others = append(others, a.Others...)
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
