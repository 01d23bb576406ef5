package verdict

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wedge-k8s/wedge/reports/internal/stats"
)

// History is one of an arm's rates, run by run.
type History struct {
	// Of says what the rate counts: "stuck", "not healed", "stalled", "missed" or "error".
	Of string `json:"of"`
	// Trend runs from the oldest baseline to this run.
	Trend []Point `json:"trend"`
	// P is Fisher's, between the last two points, and TrendP that of
	// [stats.Trend] over all of them. The adjusted ones are after Holm's
	// correction. Each is nil where its test was not made.
	P              *float64 `json:"p,omitempty"`
	AdjustedP      *float64 `json:"adjustedP,omitempty"`
	TrendP         *float64 `json:"trendP,omitempty"`
	AdjustedTrendP *float64 `json:"adjustedTrendP,omitempty"`
	// Moved is set if either test is significant, and Regression if that is a finding.
	Moved      Direction `json:"moved,omitempty"`
	Regression bool      `json:"regression"`

	// eitherWay says that a fall is tested for too.
	eitherWay bool
}

// Direction is the way that a rate has moved.
type Direction string

// The directions.
const (
	Up   Direction = "up"
	Down Direction = "down"
)

// Point is a rate in one run.
type Point struct {
	Started time.Time `json:"started"`
	Version string    `json:"version"`
	// Changes say how the arm's programs differ from those of the point before.
	Changes []string `json:"changes,omitempty"`
	stats.Share
	// LeftOut counts the arm's trials that are in neither part of the share.
	LeftOut  int            `json:"leftOut,omitempty"`
	Interval stats.Interval `json:"interval"`
	// Incomplete says that the run lacks a part of its plan.
	Incomplete bool `json:"incomplete,omitempty"`
}

// newHistory is nil unless the last run and one before it have trials that count towards the rate.
func newHistory(runs []armInRun, rate func(Arm) Fraction) *History {
	now := rate(runs[len(runs)-1].Arm)
	h := &History{Of: now.Of}
	var before Programs
	for _, run := range runs {
		share := rate(run.Arm).Share
		if share.N == 0 {
			continue
		}
		point := Point{
			Started: run.started, Version: run.Subject.Version, Share: share,
			LeftOut: run.Trials - share.N, Interval: share.Wilson(), Incomplete: run.incomplete,
		}
		if len(h.Trend) > 0 {
			point.Changes = run.changesSince(before)
		}
		h.Trend = append(h.Trend, point)
		before = run.Programs
	}
	if now.N == 0 || len(h.Trend) < 2 {
		return nil
	}
	return h
}

// Flat says whether every run had the same rate.
func (h *History) Flat() bool {
	return !slices.ContainsFunc(h.Trend, func(p Point) bool { return p.Rate() != h.Trend[0].Rate() })
}

// test is one p value of a history.
type test struct {
	history   *History
	direction Direction
	p         float64
	// adjusted is where the history keeps the corrected p.
	adjusted *float64
}

// testTogether tests each history for a jump and for a trend. One correction
// covers all those tests, so that 5% is the chance of any false alarm among them.
func testTogether(histories []*History) {
	var tests []test
	for _, h := range histories {
		jump := h.test(jumpP)
		h.P = &jump.p
		h.AdjustedP = jump.adjusted
		tests = append(tests, jump)
		// A rate that has always been 0, or always 100%, would only weaken the other tests.
		if all := stats.Pool(h.shares()); len(h.Trend) >= stats.MinForTrend && all.K > 0 && all.K < all.N {
			trend := h.test(trendP)
			h.TrendP = &trend.p
			h.AdjustedTrendP = trend.adjusted
			tests = append(tests, trend)
		}
	}
	ps := make([]float64, len(tests))
	for i, t := range tests {
		ps[i] = t.p
	}
	for i, adjusted := range stats.Holm(ps) {
		t := tests[i]
		*t.adjusted = adjusted
		if stats.Significant(adjusted) && t.history.Moved == "" {
			t.history.Moved = t.direction
		}
	}
}

func (h *History) shares() []stats.Share {
	shares := make([]stats.Share, len(h.Trend))
	for i, point := range h.Trend {
		shares[i] = point.Share
	}
	return shares
}

// test applies a one-sided test for a rise.
func (h *History) test(rise func([]stats.Share) float64) test {
	shares := h.shares()
	t := test{history: h, direction: Up, p: rise(shares), adjusted: new(float64)}
	if !h.eitherWay {
		return t
	}
	for i, share := range shares {
		shares[i] = share.Rest()
	}
	if fall := rise(shares); fall < t.p {
		t.direction = Down
		t.p = fall
	}
	t.p = min(2*t.p, 1)
	return t
}

func jumpP(shares []stats.Share) float64 {
	return stats.Fisher(shares[len(shares)-1], shares[len(shares)-2])
}

// trendP is 1 once the rate is back where it was, so that a regression which
// has been mended does not fail the nights after it.
func trendP(shares []stats.Share) float64 {
	firstHalf := stats.Pool(shares[:len(shares)/2])
	if shares[len(shares)-1].Rate() <= firstHalf.Rate() {
		return 1
	}
	return stats.Trend(shares)
}

// Date is the day on which the run started.
func (p Point) Date() string { return Date(p.Started) }

// Fraction is as in "3/17 stuck (2 left out)". The word may be empty.
func (p Point) Fraction(of string) string {
	text := strings.TrimSpace(fmt.Sprintf("%d/%d %s", p.K, p.N, of))
	if p.LeftOut > 0 {
		text += fmt.Sprintf(" (%d left out)", p.LeftOut)
	}
	return text
}

// Change says in words what the tests found, and is empty if there were none.
func (h *History) Change() string {
	if h == nil || h.AdjustedP == nil {
		return ""
	}
	first, before, now := h.Trend[0], h.Trend[len(h.Trend)-2], h.Trend[len(h.Trend)-1]
	jump := fmt.Sprintf("%s, was %s on %s (adjusted p = %.2g)", now.Fraction(h.Of), before.Fraction(""), before.Date(), *h.AdjustedP)
	moved := fmt.Sprintf("the share of %s trials has risen", h.Of)
	if h.Moved == Down {
		moved = fmt.Sprintf("the share of %s trials has fallen", h.Of)
	}
	switch {
	case h.Regression && stats.Significant(*h.AdjustedP):
		return "regression: " + jump
	case stats.Significant(*h.AdjustedP):
		return moved + ": " + jump
	case h.Moved != "":
		trend := fmt.Sprintf("%s over %d runs, from %s on %s to %s (trend test, adjusted p = %.2g)",
			moved, len(h.Trend), first.Fraction(""), first.Date(), now.Fraction(""), *h.AdjustedTrendP)
		if h.Regression {
			return "regression: " + trend
		}
		return trend
	}
	text := "not significantly worse than the baseline: " + jump
	if h.eitherWay {
		text = "not significantly different from the baseline: " + jump
	}
	if h.AdjustedTrendP != nil {
		text += fmt.Sprintf(", and no significant trend over %d runs (adjusted p = %.2g)", len(h.Trend), *h.AdjustedTrendP)
	}
	return text
}
