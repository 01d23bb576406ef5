package main

import (
	"strings"
	"testing"

	"github.com/wedge-k8s/wedge/internal/reports/record"
	"github.com/wedge-k8s/wedge/internal/reports/reportstest"
	"github.com/wedge-k8s/wedge/internal/reports/verdict"
)

func TestOnlyRightOutcomesPass(t *testing.T) {
	for _, c := range []struct {
		phase         phase
		arm           record.Arm
		trials, fault string
	}{
		{idle(), record.Unfixed, "299 stuck", ""},
		{idle(), record.Fixed, "298 clean, 1 missed", ""},
		{idle(), record.Remediated, "298 healed, 1 error", ""},
		{idle(), record.Unfixed, "298 stuck, 1 clean", "1 with the wrong"},
		{idle(), record.Fixed, "297 clean, 1 stuck, 1 stalled", "2 with the wrong"},
		{idle(), record.Remediated, "298 healed, 1 clean", "1 with the wrong"},
		{idle(), record.Fixed, "297 clean, 1 missed, 1 error", "more than 0.5%"},
		{idle(), record.Fixed, "298 clean", "only 298 of 299"},
		{busy(), record.Unfixed, "20 stuck, 10 missed", ""},
		{busy(), record.Unfixed, "30 missed", "more than 0.5%"},
		{busy(), record.Unfixed, "29 stuck, 1 error", "more than 0.5%"},
		{busy(), record.Fixed, "29 clean, 1 stuck", "1 with the wrong"},
	} {
		run := reportstest.New("run")
		run.Arm("case", c.arm, "v1", c.trials)
		got := c.phase.fault(verdict.Judge(&run.Records).Results[0].Arms[0])
		if !strings.HasPrefix(got, c.fault) || (got == "") != (c.fault == "") {
			t.Errorf("%s, %s arm with %s: the fault is %q, want %q", c.phase.name, c.arm, c.trials, got, c.fault)
		}
	}
}
