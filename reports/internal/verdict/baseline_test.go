package verdict_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/wedge-k8s/wedge/reports/internal/reportstest"
	"github.com/wedge-k8s/wedge/reports/internal/verdict"
	"github.com/wedge-k8s/wedge/reports/journal"
	"github.com/wedge-k8s/wedge/reports/record"
)

// night has a scenario for each count of stuck trials, all of them known exposures.
func night(day, trials int, stuck ...int) *journal.Records {
	r := reportstest.New("run")
	r.Run.ID, r.Run.Started, r.Run.Expect = fmt.Sprint(day), r.Run.Started.AddDate(0, 0, day), map[string]string{}
	for i, k := range stuck {
		id := fmt.Sprint("s", i)
		r.Arm(id, record.Unfixed, "v1", "10 stuck")
		r.Arm(id, record.Candidate, "v2", fmt.Sprintf("%d stuck, %d clean", k, trials-k))
		r.Run.Expect[id] = "not-fixed"
	}
	return &r.Records
}

func TestBaseline(t *testing.T) {
	natural := night(1, 20, 0)
	natural.Run.Cases[0].Timing = record.Natural
	for _, c := range []struct {
		name      string
		now       *journal.Records
		baselines []*journal.Records
		exit      int
		says      string
	}{
		{"worse", night(9, 20, 5), []*journal.Records{night(1, 20, 0)}, 1, "regression: 5/20 stuck, was 0/20 (adjusted p = 0.024)"},
		{"a little worse", night(9, 20, 4), []*journal.Records{night(1, 20, 0)}, 0, "not significantly worse"},
		{"better", night(9, 20, 1), []*journal.Records{night(1, 20, 20)}, 0, "not significantly worse"},
		{"one of three", night(9, 20, 5, 0, 0), []*journal.Records{night(1, 20, 0, 0, 0)}, 0, "adjusted p = 0.071"},
		{"the latest counts", night(9, 20, 9), []*journal.Records{night(2, 20, 8), night(1, 20, 0)}, 0, "was 8/20"},
		{"another timing", night(9, 20, 9), []*journal.Records{natural}, 0, "s0 was not compared"},
		{"itself", night(9, 20, 9), []*journal.Records{night(9, 20, 9), night(1, 20, 0)}, 1, "repeats this run"},
	} {
		t.Run(c.name, func(t *testing.T) {
			rep := verdict.Judge(c.now, c.baselines...)
			if rep.ExitStatus() != c.exit {
				t.Errorf("got exit %d, want %d", rep.ExitStatus(), c.exit)
			}
			reportstest.Contains(t, rep.Results[0].Deciding().Change()+strings.Join(rep.Warnings, " "), c.says)
		})
	}
}

// Run with -v to see the shares.
func TestFalseAlarms(t *testing.T) {
	const nights = 1000
	random := rand.New(rand.NewPCG(1, 2))
	alarms := func(trials int, before, after []float64) float64 {
		draw := func(day int, rates []float64) *journal.Records {
			stuck := make([]int, len(rates))
			for i, rate := range rates {
				for range trials {
					if random.Float64() < rate {
						stuck[i]++
					}
				}
			}
			return night(day, trials, stuck...)
		}
		raised := 0
		for range nights {
			if verdict.Judge(draw(1, after), draw(0, before)).ExitStatus() == verdict.ExitFinding {
				raised++
			}
		}
		share := float64(raised) / nights
		t.Logf("%d trials, true rates %v then %v: an alarm in %.1f%% of %d nights", trials, before, after, 100*share, nights)
		return share
	}
	for _, c := range []struct {
		trials int
		rates  []float64
	}{
		{20, []float64{0.5}},
		{100, []float64{0.3}},
		{50, []float64{0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5}},
		{50, []float64{0, 0.01, 0.05, 0.1, 0.3, 0.9, 1}},
	} {
		if share := alarms(c.trials, c.rates, c.rates); share > 0.05 {
			t.Errorf("false alarms in %v of nights", share)
		}
	}
	if share := alarms(50, []float64{0.1, 0.1, 0.1}, []float64{0.1, 0.5, 0.1}); share < 0.9 {
		t.Errorf("a real regression was seen in only %v of nights", share)
	}
}
