package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// MinForTrend is the fewest shares in which [Trend] can see one.
const MinForTrend = 3

// Trend is the one-sided p for the rate rising along the shares, each of which
// must have trials. It is the larger of two tests' p.
//
// The Cochran-Armitage test takes every trial as independent. But one night's
// trials share a machine, so that nights scatter more than it expects. The t
// test of the same slope takes the scatter that the nights really have.
func Trend(shares []Share) float64 {
	all := Pool(shares)
	if len(shares) < MinForTrend || all.K == 0 || all.K == all.N {
		return 1
	}
	rate := all.Rate()
	trialVariance := rate * (1 - rate)
	meanRank := 0.0
	for rank, s := range shares {
		meanRank += float64(rank) * float64(s.N) / float64(all.N)
	}
	var covariance, rankSquares, rateSquares float64
	for rank, s := range shares {
		n := float64(s.N)
		rankOffset := float64(rank) - meanRank
		rateOffset := s.Rate() - rate
		covariance += n * rankOffset * rateOffset
		rankSquares += n * rankOffset * rankOffset
		rateSquares += n * rateOffset * rateOffset
	}
	const continuity = 0.5
	armitage := normalTail((covariance - continuity) / math.Sqrt(trialVariance*rankSquares))

	freedom := float64(len(shares) - 2)
	scatter := (rateSquares - covariance*covariance/rankSquares) / freedom
	if scatter <= rounding {
		return armitage
	}
	student := studentTail(covariance/math.Sqrt(scatter*rankSquares), freedom)
	return max(armitage, student)
}

// normalTail is the chance that a standard normal value is above z.
func normalTail(z float64) float64 { return math.Erfc(z/math.Sqrt2) / 2 }

// studentTail is the chance that a value of Student's distribution is above t.
func studentTail(t, freedom float64) float64 {
	beyond := mathext.RegIncBeta(freedom/2, 0.5, freedom/(freedom+t*t)) / 2
	if t < 0 {
		return 1 - beyond
	}
	return beyond
}

// Pool adds shares up.
func Pool(shares []Share) Share {
	var all Share
	for _, s := range shares {
		all.K += s.K
		all.N += s.N
	}
	return all
}
