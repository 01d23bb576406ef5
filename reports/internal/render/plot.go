package render

import (
	"cmp"
	"fmt"
	"math"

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
	Views []view
}

type plotPoint struct {
	stats.Share
	Label string
	// Labelled is false where the label would run into the one before.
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
		for pt.N > 0 && top < pt.Wilson()[1] {
			top = roundUp(top)
		}
	}
	y := func(rate float64) float64 { return tenth(plotBottom - (plotBottom-plotTop)*rate/top) }
	for _, part := range []float64{0, 0.5, 1} {
		p.Grid = append(p.Grid, gridLine{y(part * top), verdict.Percent(part * top)})
	}
	first, span := p.Points[0].X, p.Points[len(p.Points)-1].X-p.Points[0].X
	free := math.Inf(-1)
	for i := range p.Points {
		pt := &p.Points[i]
		if pt.X = tenth(plotLeft + (plotRight-plotLeft)*(pt.X-first)/cmp.Or(span, 1)); span == 0 {
			pt.X = (plotLeft + plotRight) / 2
		}
		if half := 3.6*float64(len(pt.Label)) + 6; pt.X-half > free {
			pt.Labelled, free = true, pt.X+half
		}
		if pt.N > 0 {
			pt.Y, pt.Lo, pt.Hi = y(pt.Rate()), y(pt.Wilson()[0]), y(pt.Wilson()[1])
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
	p := plot{Title: sweepTitle(rep, s), Summary: s.Window, XLabel: s.Parameter, Table: [][]string{{s.Parameter, "stuck", "stuck rate (95% interval)"}}}
	for _, pt := range s.Points {
		p.Points = append(p.Points, plotPoint{Share: pt.Share, Label: pt.Value, X: pt.X})
		p.Table = append(p.Table, []string{pt.Value, fmt.Sprintf("%d/%d", pt.K, pt.N), share(pt.Share)})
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

// trends has a plot for each arm that was tested against baselines.
func trends(r verdict.Result) []plot {
	var plots []plot
	for _, a := range r.Arms {
		if a.Change() == "" {
			continue
		}
		what := newGauge(a).Of
		p := plot{
			Title: fmt.Sprintf("The %s arm's share %s, run by run", a.Arm, what), Summary: a.Change(),
			XLabel: "runs, oldest first", Table: [][]string{{"started", "version", what, "rate (95% interval)"}},
		}
		for i, pt := range a.Baseline.Trend {
			started := pt.Started.UTC()
			p.Points = append(p.Points, plotPoint{Share: pt.Share, Label: started.Format("Jan 2"), X: float64(i)})
			p.Table = append(p.Table, []string{started.Format("2006-01-02 15:04"), pt.Version, fmt.Sprintf("%d/%d", pt.K, pt.N), share(pt.Share)})
		}
		p.Points[len(p.Points)-1].Label = "this run"
		p.lay()
		plots = append(plots, p)
	}
	return plots
}
