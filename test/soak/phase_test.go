package main

import (
	"strings"
	"testing"

	"github.com/wedge-k8s/wedge/reports/record"
)

func TestOnlyRightOutcomesPass(t *testing.T) {
	for _, c := range []struct {
		phase  phase
		arm    record.Arm
		trials counts
		fault  string
	}{
		{lasting(), record.Unfixed, counts{record.Stuck: 1}, ""},
		{lasting(), record.Unfixed, counts{record.Clean: 1}, "1 with the wrong"},
		{lasting(), record.Unfixed, counts{record.Missed: 1}, "more than 0.5%"},
		{idle(), record.Unfixed, counts{record.Stuck: 299}, ""},
		{idle(), record.Fixed, counts{record.Clean: 298, record.Missed: 1}, ""},
		{idle(), record.Remediated, counts{record.Healed: 298, record.Error: 1}, ""},
		{idle(), record.Unfixed, counts{record.Stuck: 298, record.Clean: 1}, "1 with the wrong"},
		{idle(), record.Fixed, counts{record.Clean: 297, record.Stuck: 1, record.Stalled: 1}, "2 with the wrong"},
		{idle(), record.Remediated, counts{record.Healed: 298, record.Clean: 1}, "1 with the wrong"},
		{idle(), record.Fixed, counts{record.Clean: 297, record.Missed: 1, record.Error: 1}, "more than 0.5%"},
		{idle(), record.Fixed, counts{record.Clean: 298}, "only 298 of 299"},
		{busy(), record.Unfixed, counts{record.Stuck: 20, record.Missed: 10}, ""},
		{busy(), record.Unfixed, counts{record.Missed: 30}, "more than 0.5%"},
		{busy(), record.Unfixed, counts{record.Stuck: 29, record.Error: 1}, "more than 0.5%"},
		{busy(), record.Fixed, counts{record.Clean: 29, record.Stuck: 1}, "1 with the wrong"},
	} {
		got := c.phase.fault(c.arm, c.trials)
		if !strings.HasPrefix(got, c.fault) || (got == "") != (c.fault == "") {
			t.Errorf("%s, %s arm with %s: the fault is %q, want %q", c.phase.name, c.arm, c.trials, got, c.fault)
		}
	}
}
