package runner

import (
	"testing"
	"time"

	"github.com/wedge-k8s/wedge/harness/internal/plan"
	"github.com/wedge-k8s/wedge/reports/record"
)

func TestStintGoesOn(t *testing.T) {
	const stints, endless = 3, 0
	for _, c := range []struct {
		name        string
		left, taken int
		timeLeft    time.Duration
		want        bool
	}{
		{"within its limits", 100, 1, time.Hour, true},
		{"out of time", 100, 1, -time.Hour, false},
		{"out of time before its first round", 100, 0, -time.Hour, true},
		{"out of rounds", 100, stintRounds, time.Hour, false},
		{"out of time, near the end", stints * worthAStint, 1, -time.Hour, true},
		{"out of rounds, near the end", stints * worthAStint, stintRounds, time.Hour, true},
		{"out of time, a round too far from the end", stints*worthAStint + 1, 1, -time.Hour, false},
		{"out of time, in a run with no last round", endless, 1, -time.Hour, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			runner := New(Options{Run: record.Run{Trials: c.left, Shards: 1}})
			s := newSeries(runner, &plan.Case{}, []*Arm{{Arm: &plan.Arm{Name: record.Unfixed}}}, nil)
			s.countStint(stints)
			if got := s.goesOn(c.taken, time.Now().Add(c.timeLeft)); got != c.want {
				t.Errorf("goesOn = %t, want %t", got, c.want)
			}
		})
	}
}
