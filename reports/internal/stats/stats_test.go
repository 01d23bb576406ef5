package stats

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"
)

func TestKnownValues(t *testing.T) {
	one := func(x float64) Interval { return Interval{x, x} }
	twoSided := func(s Share) Interval { return Interval{1 - Share{s.N - s.K, s.N}.upper(alpha/2), s.upper(alpha / 2)} }
	for _, c := range []struct {
		name      string
		got, want Interval
		within    float64
	}{
		{"Wilson 0/20", Share{0, 20}.Wilson(), Interval{0, 0.1611}, 5e-5},
		{"Wilson 7/20", Share{7, 20}.Wilson(), Interval{0.1812, 0.5671}, 5e-5},
		{"Wilson 20/20", Share{20, 20}.Wilson(), Interval{0.8389, 1}, 5e-5},
		{"Wilson 0/100", Share{0, 100}.Wilson(), Interval{0, 0.0370}, 5e-5},
		{"Wilson 0/0", Share{}.Wilson(), Interval{0, 1}, 0},
		{"Clopper-Pearson 0/20", twoSided(Share{0, 20}), Interval{0, 0.1684}, 5e-5},
		{"Clopper-Pearson 7/20", twoSided(Share{7, 20}), Interval{0.1539, 0.5922}, 5e-5},
		{"upper bound 0/29", one(Share{0, 29}.UpperBound()), one(0.0981), 5e-5},
		{"upper bound 0/299", one(Share{0, 299}.UpperBound()), one(0.00997), 5e-6},
		{"upper bound 0/0", one(Share{}.UpperBound()), one(1), 0},
		{"Fisher 3/3 v 0/3", one(Fisher(Share{3, 3}, Share{0, 3})), one(0.05), 1e-12},
		{"Fisher 4/4 v 0/4", one(Fisher(Share{4, 4}, Share{0, 4})), one(0.014286), 5e-7},
		{"Fisher 5/20 v 0/20", one(Fisher(Share{5, 20}, Share{0, 20})), one(0.023562), 5e-7},
		{"Fisher 10/10 v 0/10", one(Fisher(Share{10, 10}, Share{0, 10})), one(5.41e-6), 5e-9},
		{"Fisher 56/70 v 48/80", one(Fisher(Share{56, 70}, Share{48, 80})), one(0.006325), 5e-7},
		{"Fisher without trials", one(Fisher(Share{}, Share{})), one(1), 0},
		{"Newcombe 56/70 v 48/80", Newcombe(Share{56, 70}, Share{48, 80}), Interval{0.0524, 0.3339}, 5e-5},
	} {
		if !(math.Abs(c.got[0]-c.want[0]) <= c.within && math.Abs(c.got[1]-c.want[1]) <= c.within) {
			t.Errorf("%s: got %v, want %v", c.name, c.got, c.want)
		}
	}
}

func TestExactlyOneInTwentyIsNotSignificant(t *testing.T) {
	for _, c := range [][2]Share{{{3, 3}, {0, 3}}, {{1, 1}, {0, 19}}, {{1, 50}, {0, 950}}, {{1, 5000}, {0, 95000}}} {
		if p := Fisher(c[0], c[1]); Significant(p) {
			t.Errorf("%v gave p = %v, which passed", c, p)
		}
	}
}

func TestTrialsNeeded(t *testing.T) {
	for rate, want := range map[float64]int{0.1: 29, 0.05: 59, 0.01: 299, 0.001: 2995, 0.95: 2, 1: 1, 0: math.MaxInt32, -1: math.MaxInt32, 1e-300: math.MaxInt32} {
		if got := TrialsToBound(rate); got != want {
			t.Errorf("TrialsToBound(%v) = %d, want %d", rate, got, want)
		}
	}
	for control, want := range map[Share]int{{3, 3}: 4, {1, 100}: 500, {0, 10}: 0} {
		if got := TrialsToSeparate(control); got != want {
			t.Errorf("TrialsToSeparate(%v) = %d, want %d", control, got, want)
		}
	}
}

func TestHolm(t *testing.T) {
	got, want := Holm([]float64{0.25, 0.0625, 0.1875, 0.875}), []float64{0.5625, 0.25, 0.5625, 0.875}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// The bound is the rate at which so few stuck trials come 5% of the time.
func TestUpperBoundMeetsItsDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 100_000).Draw(t, "n")
		s := Share{rapid.IntRange(0, n-1).Draw(t, "k"), n}
		if tail := (distuv.Binomial{N: float64(n), P: s.UpperBound()}).CDF(float64(s.K)); math.Abs(tail-0.05) > 1e-6 {
			t.Fatalf("the tail at the bound is %v", tail)
		}
	})
}

func TestTrend(t *testing.T) {
	for _, c := range []struct {
		name   string
		counts []int
		want   float64
	}{
		// By hand: z = (20 - 0.5) / sqrt(0.16 * 200).
		{"on a line", []int{10, 20, 30}, 0.000283},
		// By hand: t = sqrt(3) with one degree of freedom, whose tail is 1/6.
		{"scattered", []int{0, 40, 40}, 1.0 / 6},
		{"always 0", []int{0, 0, 0}, 1},
		{"too few", []int{0, 50}, 1},
	} {
		var shares []Share
		for _, k := range c.counts {
			shares = append(shares, Share{k, 100})
		}
		if got := Trend(shares); math.Abs(got/c.want-1) > 0.005 {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}
