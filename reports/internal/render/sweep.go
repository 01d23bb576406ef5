package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/reports/internal/stats"
	"github.com/wedge-k8s/wedge/reports/internal/verdict"
)

// firstResult is the result of a sweep's lowest value.
func firstResult(rep *verdict.Report, s verdict.Sweep) verdict.Result {
	return rep.Results[slices.IndexFunc(rep.Results, func(r verdict.Result) bool { return r.Case == s.Points[0].Case })]
}

// sweepTitle says what a sweep plots, and under which conditions.
func sweepTitle(rep *verdict.Report, s verdict.Sweep) string {
	r := firstResult(rep, s)
	r.Set = maps.Clone(r.Set)
	delete(r.Set, s.Parameter)
	return fmt.Sprintf("%s: stuck rate against %s (%s arm, %s, %s)", s.Scenario, s.Parameter, s.Arm, r.Arm(s.Arm).Runs(), conditions(r))
}

func sweepProvenance(rep *verdict.Report, s verdict.Sweep) []string {
	return firstResult(rep, s).Arm(s.Arm).Provenance()
}

// bar draws a rate in characters, with its interval as a lighter shade.
func bar(s stats.Share) string {
	const width = 30
	cells := func(rate float64) int { return int(rate*width + 0.5) }
	if s.N == 0 {
		return strings.Repeat(" ", width)
	}
	full := max(cells(s.Rate()), min(s.K, 1))
	upper := max(cells(s.Range()[1]), full)
	return strings.Repeat("█", full) + strings.Repeat("░", upper-full) + strings.Repeat("·", width-upper)
}

func sweepTable(s verdict.Sweep) [][]string {
	rows := [][]string{{s.Parameter, "stuck", "0 to 100%", rateHeading}}
	for _, p := range s.Points {
		rows = append(rows, []string{p.Value, p.Fraction(), bar(p.Share), verdict.Rate(p.Share)})
	}
	return rows
}
