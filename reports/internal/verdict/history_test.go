package verdict

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/wedge-k8s/wedge/reports/internal/stats"
)

// simulation is a series of nights, each with an arm for every rate.
type simulation struct {
	nights int
	// Each night has from fewest to most trials per arm.
	fewest, most int
	rates        []float64
	// climb is added to the first rate in even steps, in full on the last night.
	climb float64
	// scatter is the standard deviation of the logarithm of a factor on each night's rates.
	scatter float64
}

// alarms gives the shares of last nights with any alarm, and with one of the trend test.
func (s simulation) alarms(random *rand.Rand, repeats int) (all, ofTrend float64) {
	for range repeats {
		histories := make([]*History, len(s.rates))
		for i := range histories {
			histories[i] = &History{}
		}
		for night := range s.nights {
			trials := s.fewest + random.IntN(s.most-s.fewest+1)
			factor := math.Exp(s.scatter * random.NormFloat64())
			for i, rate := range s.rates {
				if i == 0 {
					rate += s.climb * float64(night) / float64(s.nights-1)
				}
				stuck := distuv.Binomial{N: float64(trials), P: min(rate*factor, 1), Src: random}.Rand()
				histories[i].Trend = append(histories[i].Trend, Point{Share: stats.Share{K: int(stuck), N: trials}})
			}
		}
		testTogether(histories)
		if slices.ContainsFunc(histories, func(h *History) bool { return h.Moved != "" }) {
			all++
		}
		if slices.ContainsFunc(histories, func(h *History) bool { return h.AdjustedTrendP != nil && stats.Significant(*h.AdjustedTrendP) }) {
			ofTrend++
		}
	}
	return all / float64(repeats), ofTrend / float64(repeats)
}

// Run with -v to see the shares.
func TestFalseAlarms(t *testing.T) {
	const repeats = 4000
	random := rand.New(rand.NewPCG(1, 2))
	mixed := []float64{0.001, 0.01, 0.05, 0.1, 0.3, 0.5, 0.9}
	measure := func(s simulation) (all, ofTrend float64) {
		all, ofTrend = s.alarms(random, repeats)
		t.Logf("%+v: an alarm in %.1f%% of %d, one of the trend test in %.1f%%", s, 100*all, repeats, 100*ofTrend)
		return all, ofTrend
	}
	for _, s := range []simulation{
		{nights: 2, fewest: 100, most: 100, rates: []float64{0.3}},
		{nights: 2, fewest: 50, most: 50, rates: mixed},
		{nights: 3, fewest: 100, most: 100, rates: []float64{0.3}},
		{nights: 15, fewest: 20, most: 20, rates: []float64{0.5}},
		{nights: 31, fewest: 300, most: 300, rates: []float64{0.3}},
		{nights: 31, fewest: 5, most: 300, rates: []float64{0.001}},
		{nights: 31, fewest: 5, most: 300, rates: mixed},
	} {
		if all, _ := measure(s); all > 0.05 {
			t.Errorf("false alarms in %v of nights", all)
		}
	}
	// Here one night really can be worse than the last, but there is no trend.
	if _, ofTrend := measure(simulation{nights: 31, fewest: 300, most: 300, rates: []float64{0.1}, scatter: 0.5}); ofTrend > 0.05 {
		t.Errorf("false trends in %v of nights that scatter", ofTrend)
	}
	for _, s := range []simulation{
		{nights: 2, fewest: 50, most: 50, rates: []float64{0.1, 0.1, 0.1}, climb: 0.4},
		{nights: 15, fewest: 100, most: 100, rates: []float64{0.01, 0.1, 0.1}, climb: 0.14},
	} {
		if all, _ := measure(s); all < 0.9 {
			t.Errorf("a real regression was seen in only %v of nights", all)
		}
	}
}
