package verdict_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wedge-k8s/wedge/reports/internal/reportstest"
	"github.com/wedge-k8s/wedge/reports/internal/verdict"
	"github.com/wedge-k8s/wedge/reports/record"
)

// night has a scenario for each count of stuck trials, all of them known exposures.
func night(day, trials int, stuck ...int) *run {
	r := reportstest.Night(day)
	r.Run.Expect = map[string]string{}
	for i, k := range stuck {
		id := fmt.Sprint("s", i)
		r.Arm(id, record.Unfixed, "v1", "10 stuck")
		r.Arm(id, record.Candidate, "v2", fmt.Sprintf("%d stuck, %d clean", k, trials-k))
		r.Run.Expect[id] = "not-fixed"
	}
	return r
}

// judgeLast compares the last night with all the others.
func judgeLast(nights ...*run) *verdict.Report {
	var earlier []verdict.Earlier
	for _, r := range nights[:len(nights)-1] {
		earlier = append(earlier, verdict.NewEarlier(&r.Records))
	}
	return verdict.Judge(&nights[len(nights)-1].Records, earlier...)
}

func series(trials int, stuck ...int) []*run {
	var nights []*run
	for day, k := range stuck {
		nights = append(nights, night(day, trials, k))
	}
	return nights
}

func TestBaseline(t *testing.T) {
	natural := night(1, 20, 0)
	natural.Run.Cases[0].Timing = record.Natural
	for _, c := range []struct {
		name   string
		nights []*run
		exit   int
		says   string
	}{
		{"worse", series(20, 0, 5), 1, "regression: 5/20 stuck, was 0/20 on 2026-03-01 (adjusted p = 0.024)"},
		{"a little worse", series(20, 0, 4), 0, "not significantly worse"},
		{"better", series(20, 20, 1), 0, "not significantly worse"},
		{"one of three", []*run{night(1, 20, 0, 0, 0), night(9, 20, 5, 0, 0)}, 0, "adjusted p = 0.071"},
		{"the latest counts", []*run{night(2, 20, 8), night(1, 20, 0), night(9, 20, 9)}, 0, "was 8/20"},
		{"another timing", []*run{natural, night(9, 20, 9)}, 0, "s0 was not compared"},
		{"itself", []*run{night(9, 20, 9), night(1, 20, 0), night(9, 20, 9)}, 1, "repeats this run"},
		{"a slow climb", series(100, 1, 0, 3, 2, 4, 6, 5, 8, 7, 10, 9, 12, 13, 12, 15), 1,
			"regression: the share of stuck trials has risen over 15 runs, from 1/100 on 2026-03-01 to 15/100 (trend test"},
		{"a step a week ago", series(50, 0, 0, 0, 0, 0, 0, 0, 0, 3, 2, 4, 3, 2, 3, 3), 1, "has risen over 15 runs"},
		{"a climb that was mended", series(100, 0, 0, 0, 0, 0, 5, 10, 15, 20, 25, 30, 35, 40, 45, 0), 0, "no significant trend over 15 runs"},
		{"a slow fall", series(100, 15, 12, 10, 8, 5, 3, 1), 0, "no significant trend"},
		{"noise", series(100, 10, 14, 8, 11, 9, 13, 10, 12), 0, "no significant trend"},
	} {
		t.Run(c.name, func(t *testing.T) {
			rep := judgeLast(c.nights...)
			if rep.ExitStatus() != c.exit {
				t.Errorf("got exit %d, want %d", rep.ExitStatus(), c.exit)
			}
			reportstest.Contains(t, rep.Results[0].Deciding().Baseline.Change()+strings.Join(rep.Warnings, " "), c.says)
		})
	}
}

func TestOtherRatesOnlyWarn(t *testing.T) {
	var nights []*run
	for day := range 10 {
		r := reportstest.Night(day)
		r.Arm("s", record.Unfixed, "v1", fmt.Sprintf("%d stuck, %d clean", 60-4*day, 40+4*day))
		r.Arm("s", record.Fixed, "v2", fmt.Sprintf("%d clean, %d error, %d missed", 200-day, day, day/9*10))
		r.Case("s").Timing = record.Natural
		nights = append(nights, r)
	}
	rep := judgeLast(nights...)
	reportstest.Contains(t, strings.Join(rep.Warnings, "\n"),
		"In the unfixed arm of s, the share of stuck trials has fallen over 10 runs, from 60/100 on 2026-03-01 to 24/100",
		"In the fixed arm of s, the share of error trials has risen over 10 runs, from 0/200 on 2026-03-01 to 9/210",
		"In the fixed arm of s, the share of missed trials has risen: 10/210 missed, was 0/200 on 2026-03-09")
	if rep.Exit != verdict.ExitPass {
		t.Errorf("got exit %d", rep.Exit)
	}
}

func TestChangesAreMarked(t *testing.T) {
	nights := series(10, 0, 0, 0, 0)
	nights[1].Setups[1].Subject.SHA256 = "built elsewhere"
	nights[2].Setups[1].Subject.Version = "v3"
	nights[3].Setups[1].Subject.Version = "v3"
	nights[3].Setups[1].Kubernetes = "1.35.0"
	var got [][]string
	for _, point := range judgeLast(nights...).Results[0].Deciding().Baseline.Trend {
		got = append(got, point.Changes)
	}
	if want := "[[] [] [kueue v2 → v3] [Kubernetes 1.34.3 → 1.35.0]]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}
