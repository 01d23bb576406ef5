package runner

import (
	"runtime"
	"slices"
	"testing"

	"github.com/wedge-k8s/wedge/harness/internal/plan"
)

func TestParseTicks(t *testing.T) {
	for stat, want := range map[string]ticks{
		"cpu  1 2 4 8 16 32 64 128 0 0\ncpu0 1 1 1 1 1 1 1 1 0 0\n": {idle: 8, all: 255},
		"cpu  1 2 4 8\n": {},
		"":               {},
	} {
		if got := parseTicks(stat); got != want {
			t.Errorf("%q gives %+v, want %+v", stat, got, want)
		}
	}
}

func TestHeadroom(t *testing.T) {
	const n = headroomLooks
	busy := make([]uint64, 2*n)
	for _, c := range []struct {
		name string
		// idle is the idle ticks before each look, out of all.
		idle    []uint64
		all     uint64
		foundAt []int
	}{
		{"busy", slices.Repeat([]uint64{24}, 3*n), 100, nil},
		{"idle, with a new measurement after each yes", slices.Repeat([]uint64{25}, 2*n+2), 100, []int{n, 2*n + 1}},
		{"one idle moment", slices.Concat(busy, []uint64{100}, busy), 100, nil},
		{"idle after a long start", slices.Concat(busy, slices.Repeat([]uint64{25}, n)), 100, []int{3*n - 1}},
		{"a system that does not tell", make([]uint64, n+1), 0, []int{n}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var h headroom
			var now ticks
			var foundAt []int
			for look, idle := range c.idle {
				if now.idle, now.all = now.idle+idle, now.all+c.all; h.found(now) {
					foundAt = append(foundAt, look)
				}
			}
			if !slices.Equal(foundAt, c.foundAt) {
				t.Errorf("found at looks %v, want %v", foundAt, c.foundAt)
			}
		})
	}
}

func TestWhichStintsNeedHeadroom(t *testing.T) {
	sure := sureLanesPerCore * runtime.GOMAXPROCS(0)
	for _, c := range []struct {
		name           string
		sparing        bool
		stints, weight int
		want           bool
	}{
		{"the last sure lane", true, sure - 1, 1, false},
		{"the next", true, sure, 1, true},
		{"a case's first, however heavy", true, 0, sure + 1, false},
		{"lanes that the user asked for", false, sure, 1, false},
	} {
		s := newSeries(New(Options{Sparing: c.sparing}), &plan.Case{}, nil, nil)
		s.countStint(c.stints)
		if got := s.needsHeadroom(layout{weight: int64(c.weight)}); got != c.want {
			t.Errorf("%s: needsHeadroom = %t, want %t", c.name, got, c.want)
		}
	}
}
