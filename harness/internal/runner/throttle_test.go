package runner

import (
	"testing"
	"testing/synctest"

	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/reports/record"
)

// crowd is trials that all want to run under one throttle.
type crowd struct {
	throttle *throttle
	running  chan func(suffered bool)
	said     []string
}

func newCrowd(share float64, trials int) *crowd {
	c := &crowd{running: make(chan func(bool), 1000)}
	c.throttle = newThrottle(func() float64 { return share }, func(text string) { c.said = append(c.said, text) })
	for range trials {
		c.running <- c.throttle.enter()
	}
	return c
}

// end ends the oldest trials, has a new one wait in the place of each, and returns how many then run.
func (c *crowd) end(trials int, suffered bool) int {
	for range trials {
		(<-c.running)(suffered)
		go func() { c.running <- c.throttle.enter() }()
		synctest.Wait()
	}
	return len(c.running)
}

func (c *crowd) disperse() {
	for len(c.running) > 0 {
		(<-c.running)(false)
		synctest.Wait()
	}
}

func TestFewerTrialsRunWhileTheySufferOnAnOverloadedMachine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := NewWithT(t)
		c := newCrowd(0.05, 12)
		defer c.disperse()
		g.Expect(c.end(30, false)).To(Equal(12), "load alone changes nothing")
		g.Expect(c.end(12, true)).To(Equal(6), "trials that suffered together count once")
		g.Expect(c.end(40, true)).To(Equal(minTrialsAtOnce))
		g.Expect(c.said).To(HaveExactElements(ContainSubstring("only 6"), ContainSubstring("only 3"), ContainSubstring("only 2")))
		g.Expect(c.end(10*calmTrials, false)).To(Equal(12))
	})
}

func TestAScheduleThatDoesNotFitSlowsNoRunOnAMachineWithRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCrowd(0.9, 12)
		defer c.disperse()
		NewWithT(t).Expect(c.end(40, true)).To(Equal(12))
	})
}

func TestWhichTrialsHaveSuffered(t *testing.T) {
	for _, test := range []struct {
		arm     record.Arm
		outcome record.Outcome
		timing  record.Timing
		want    bool
	}{
		{record.Fixed, record.Missed, record.Forced, true},
		{record.Fixed, record.Error, record.Natural, true},
		{record.Candidate, record.Stalled, record.Forced, true},
		{record.Unfixed, record.Clean, record.Forced, true},
		{record.Unfixed, record.Clean, record.Natural, false},
		{record.Candidate, record.Stuck, record.Forced, false},
		{record.Fixed, "", record.Forced, false},
	} {
		NewWithT(t).Expect(suffered(record.Trial{Arm: test.arm, Outcome: test.outcome}, test.timing)).To(Equal(test.want), "%+v", test)
	}
}
