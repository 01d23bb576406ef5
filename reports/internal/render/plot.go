package render

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/reports/internal/stats"
	"github.com/wedge-k8s/wedge/reports/internal/verdict"
)

// The plotting area within a plot's SVG, which is 800 by 250.
const (
	plotLeft, plotRight = 70.0, 760.0
	plotTop, plotBottom = 12.0, 200.0
)

// plot is rates with their intervals against a parameter, or against time.
type plot struct {
	Title, Summary, XLabel string
	Points                 []plotPoint
	Grid                   []gridLine
	// Line joins the points, and Window is the stretch in which trials stuck.
	Line           string
	WindowX, Width float64
	// Table has the same figures for a reader who cannot see the plot.
	Table [][]string
	// Changes say what each marked point marks.
	Changes []string
	// Provenance says what a sweep ran.
	Provenance []string
	Views      []view
}

type plotPoint struct {
	stats.Share
	Label string
	// Change is what differs from the point before, if it is to be marked.
	Change string
	// Labelled is false where the label would run into the next.
	Labelled     bool
	X, Y, Lo, Hi float64
}

type gridLine struct {
	Y     float64
	Label string
}

func tenth(x float64) float64 { return math.Round(x*10) / 10 }

// lay turns points whose X is a value, in order, into points on the SVG.
func (p *plot) lay() {
	if len(p.Points) == 0 {
		return
	}
	// Rates of 1 in 100 need a scale of their own.
	top := 0.001
	for _, pt := range p.Points {
		for pt.N > 0 && top < pt.Range()[1] {
			top = roundUp(top)
		}
	}
	y := func(rate float64) float64 { return tenth(plotBottom - (plotBottom-plotTop)*rate/top) }
	for _, part := range []float64{0, 0.5, 1} {
		p.Grid = append(p.Grid, gridLine{y(part * top), verdict.Percent(part * top)})
	}
	first := p.Points[0].X
	span := p.Points[len(p.Points)-1].X - first
	// Labels are placed from the right, so that the last point always has one.
	free := math.Inf(1)
	for i := range slices.Backward(p.Points) {
		pt := &p.Points[i]
		if span == 0 {
			pt.X = (plotLeft + plotRight) / 2
		} else {
			pt.X = tenth(plotLeft + (plotRight-plotLeft)*(pt.X-first)/span)
		}
		if half := 3.6*float64(len(pt.Label)) + 6; pt.X+half < free {
			pt.Labelled = true
			free = pt.X - half
		}
		if pt.N > 0 {
			pt.Y = y(pt.Rate())
			pt.Lo = y(pt.Range()[0])
			pt.Hi = y(pt.Range()[1])
			p.Line += fmt.Sprintf("%g,%g ", pt.X, pt.Y)
		}
	}
}

// roundUp gives the next of 0.001, 0.002, 0.005, 0.01 and so on.
func roundUp(top float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(top)+1e-9))
	return unit * map[float64]float64{1: 2, 2: 5, 5: 10}[math.Round(top/unit)]
}

func sweepPlot(rep *verdict.Report, s verdict.Sweep) plot {
	p := plot{Title: sweepTitle(rep, s), Summary: s.Window, XLabel: s.Parameter, Table: [][]string{{s.Parameter, "stuck", rateHeading}}}
	p.Provenance = sweepProvenance(rep, s)
	for _, pt := range s.Points {
		p.Points = append(p.Points, plotPoint{Share: pt.Share, Label: pt.Value, X: pt.X})
		p.Table = append(p.Table, []string{pt.Value, pt.Fraction(), verdict.Rate(pt.Share)})
	}
	p.lay()
	const margin = 10
	for _, pt := range p.Points {
		if pt.K > 0 {
			p.WindowX = cmp.Or(p.WindowX, pt.X-margin)
			p.Width = tenth(pt.X + margin - p.WindowX)
		}
	}
	return p
}

// historyPlots has a plot for each rate that could be a regression, and for each other that varies.
func historyPlots(r verdict.Result) []plot {
	var plots []plot
	for _, a := range r.Arms {
		for _, h := range armHistories(r.Case, a) {
			if h.History == a.Baseline && a.Arm == r.Deciding().Arm || !h.Flat() {
				plots = append(plots, historyPlot(h))
			}
		}
	}
	return plots
}

func historyPlot(h historyRow) plot {
	p := plot{
		Title: fmt.Sprintf("The %s arm's %s trials, run by run", h.Arm, h.Of), Summary: h.Change(),
		XLabel: "runs, oldest first", Table: [][]string{{"started", "version", h.Of, "rate", "note"}},
	}
	for i, pt := range h.Trend {
		started := pt.Started.UTC()
		notes := slices.Clone(pt.Changes)
		if pt.Incomplete {
			notes = append(notes, "incomplete run")
		}
		p.Points = append(p.Points, plotPoint{Share: pt.Share, Label: started.Format("Jan 2"), X: float64(i), Change: strings.Join(pt.Changes, ", ")})
		p.Table = append(p.Table, []string{started.Format("2006-01-02 15:04"), pt.Version, pt.Fraction(""), verdict.Rate(pt.Share), strings.Join(notes, "; ")})
		for _, change := range pt.Changes {
			p.Changes = append(p.Changes, pt.Date()+": "+change)
		}
	}
	p.lay()
	return p
}
