// Package stats holds the few formulas behind a verdict. Every interval, bound
// and test is at 95% confidence. See docs/statistics.md.
package stats

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/combin"
)

const (
	alpha = 0.05
	// z is the standard normal's 97.5th percentile.
	z = 1.959963984540054
	// rounding is more than the arithmetic here can be wrong by. It keeps a
	// value that is exactly on a threshold, as 3/3 against 0/3 is, from passing it.
	rounding = 1e-9
)

// Share is K trials out of N.
type Share struct {
	K int `json:"count"`
	N int `json:"of"`
}

// Interval is a lower and an upper limit.
type Interval [2]float64

// Rate is K/N, and 0 without trials.
func (s Share) Rate() float64 {
	if s.N == 0 {
		return 0
	}
	return float64(s.K) / float64(s.N)
}

// Wilson is the two-sided Wilson score interval. Without trials it is 0 to 1.
func (s Share) Wilson() Interval {
	if s.N == 0 {
		return Interval{0, 1}
	}
	n := float64(s.N)
	p := s.Rate()
	scale := 1 + z*z/n
	centre := (p + z*z/(2*n)) / scale
	half := z * math.Sqrt(p*(1-p)/n+z*z/(4*n*n)) / scale
	in := Interval{centre - half, centre + half}
	if s.K == 0 {
		in[0] = 0
	}
	if s.K == s.N {
		in[1] = 1
	}
	return in
}

// Rest is the share of the other trials.
func (s Share) Rest() Share { return Share{s.N - s.K, s.N} }

// Range is the one span of rates that a person is shown: up to the upper bound
// if K is 0, and else the Wilson interval.
func (s Share) Range() Interval {
	if s.K == 0 {
		return Interval{0, s.UpperBound()}
	}
	return s.Wilson()
}

// UpperBound is the one-sided Clopper-Pearson upper bound on the rate.
func (s Share) UpperBound() float64 { return s.upper(alpha) }

func (s Share) upper(tail float64) float64 {
	switch s.K {
	case s.N:
		return 1
	case 0:
		return -math.Expm1(math.Log(tail) / float64(s.N))
	}
	return mathext.InvRegIncBeta(float64(s.K+1), float64(s.N-s.K), 1-tail)
}

// Below says whether the upper bound is below maxRate.
func (s Share) Below(maxRate float64) bool { return s.UpperBound() < maxRate*(1-rounding) }

// TrialsToBound is the fewest trials, none of them stuck, whose upper bound is
// below maxRate. It is math.MaxInt32 for a rate that so many could not bound.
func TrialsToBound(maxRate float64) int {
	if maxRate >= 1 {
		return 1
	}
	estimate := math.Log(alpha) / math.Log1p(-maxRate)
	if !(maxRate > 0 && estimate < math.MaxInt32/2) {
		return math.MaxInt32
	}
	n := max(1, int(estimate))
	for !(Share{0, n}).Below(maxRate) {
		n++
	}
	return n
}

// Fisher is the one-sided exact test's p for worse having the higher rate.
func Fisher(worse, better Share) float64 {
	total := worse.K + better.K
	all := logChoose(worse.N+better.N, total)
	p := 0.0
	for k := worse.K; k <= min(worse.N, total); k++ {
		p += math.Exp(logChoose(worse.N, k) + logChoose(better.N, total-k) - all)
	}
	return min(p, 1)
}

func logChoose(n, k int) float64 { return combin.LogGeneralizedBinomial(float64(n), float64(k)) }

// Significant says whether p is below 0.05.
func Significant(p float64) bool { return p < alpha-rounding }

// Newcombe is the hybrid score interval for a's rate minus b's.
func Newcombe(a, b Share) Interval {
	pa, pb := a.Rate(), b.Rate()
	wa, wb := a.Wilson(), b.Wilson()
	return Interval{
		pa - pb - math.Hypot(pa-wa[0], wb[1]-pb),
		pa - pb + math.Hypot(wa[1]-pa, pb-wb[0]),
	}
}

// Holm adjusts p values for having been tested together, keeping their order.
func Holm(ps []float64) []float64 {
	order := make([]int, len(ps))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(ps[a], ps[b]) })
	adjusted := make([]float64, len(ps))
	highest := 0.0
	for rank, i := range order {
		highest = max(highest, min(1, ps[i]*float64(len(ps)-rank)))
		adjusted[i] = highest
	}
	return adjusted
}

// TrialsToSeparate estimates the trials per arm at which a control that goes
// on sticking at its present rate would differ significantly from an arm that
// never sticks. It is 0 for a control that has not stuck.
func TrialsToSeparate(control Share) int {
	if control.K == 0 {
		return 0
	}
	for stuck := 1; ; stuck++ {
		n := (stuck*control.N + control.K - 1) / control.K
		if Significant(Fisher(Share{stuck, n}, Share{0, n})) {
			return n
		}
	}
}
