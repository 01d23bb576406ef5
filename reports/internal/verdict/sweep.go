package verdict

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wedge-k8s/wedge/reports/internal/stats"
	"github.com/wedge-k8s/wedge/reports/record"
)

// Sweep is one arm's stuck rate against a parameter.
type Sweep struct {
	Scenario  string       `json:"scenario"`
	Parameter string       `json:"parameter"`
	Arm       record.Arm   `json:"arm"`
	Points    []SweepPoint `json:"points"`
	// Window says in words at which values trials stuck.
	Window string `json:"window"`
}

// SweepPoint is the stuck share at one value.
type SweepPoint struct {
	Case  string `json:"case"`
	Value string `json:"value"`
	// X is the value as a number, in seconds for a duration. Unless every value is one, it is the point's rank.
	X float64 `json:"x"`
	stats.Share
	// LeftOut counts the trials that are in neither part of the share.
	LeftOut  int            `json:"leftOut,omitempty"`
	Interval stats.Interval `json:"interval"`
}

// Fraction is as in "3/17 (2 left out)".
func (p SweepPoint) Fraction() string { return Point{Share: p.Share, LeftOut: p.LeftOut}.Fraction("") }

func sweeps(results []Result) []Sweep {
	var all []Sweep
	for _, r := range results {
		if r.Varied == "" {
			continue
		}
		for _, arm := range r.Arms {
			i := slices.IndexFunc(all, func(s Sweep) bool {
				return s.Scenario == r.Scenario && s.Parameter == r.Varied && s.Arm == arm.Arm
			})
			if i < 0 {
				i = len(all)
				all = append(all, Sweep{Scenario: r.Scenario, Parameter: r.Varied, Arm: arm.Arm})
			}
			share := arm.StuckShare()
			point := SweepPoint{Case: r.Case, Value: r.Set[r.Varied], Share: share, LeftOut: arm.Trials - share.N, Interval: arm.Interval}
			all[i].Points = append(all[i].Points, point)
		}
	}
	for i := range all {
		place(all[i].Points)
		all[i].Window = window(all[i].Parameter, all[i].Points)
	}
	return all
}

func place(points []SweepPoint) {
	for i, p := range points {
		if n, err := strconv.Atoi(p.Value); err == nil {
			points[i].X = float64(n)
		} else if d, err := time.ParseDuration(p.Value); err == nil {
			points[i].X = d.Seconds()
		} else {
			for rank := range points {
				points[rank].X = float64(rank)
			}
			return
		}
	}
	slices.SortStableFunc(points, func(a, b SweepPoint) int { return cmp.Compare(a.X, b.X) })
}

// window claims no more than the values tried show: each edge lies between two of them.
func window(parameter string, points []SweepPoint) string {
	points = slices.DeleteFunc(slices.Clone(points), func(p SweepPoint) bool { return p.N == 0 })
	if len(points) == 0 {
		return "No trial was judged."
	}
	first, last := -1, -1
	for i, p := range points {
		if p.K == 0 {
			continue
		}
		if first < 0 {
			first = i
		}
		last = i
	}
	span := func(from, to int) string {
		if from == to {
			return fmt.Sprintf("with %s at %s", parameter, points[from].Value)
		}
		return fmt.Sprintf("with %s from %s to %s", parameter, points[from].Value, points[to].Value)
	}
	if first < 0 {
		return fmt.Sprintf("No trial stuck %s.", span(0, len(points)-1))
	}
	text := "Trials stuck " + span(first, last)
	var gaps []string
	for _, p := range points[first:last] {
		if p.K == 0 {
			gaps = append(gaps, p.Value)
		}
	}
	if gaps != nil {
		text += ", though not at " + strings.Join(gaps, ", ")
	}
	opens := "is already open at the lowest value judged"
	closes := "is still open at the highest value judged"
	if first > 0 {
		opens = fmt.Sprintf("opens between %s and %s", points[first-1].Value, points[first].Value)
	}
	if last < len(points)-1 {
		closes = fmt.Sprintf("closes between %s and %s", points[last].Value, points[last+1].Value)
	}
	return fmt.Sprintf("%s. The window %s, and %s.", text, opens, closes)
}
