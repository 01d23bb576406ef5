package explore

import (
	"maps"

	"github.com/wedge-k8s/wedge/harness/schedule"
)

type step = schedule.Step

// steered returns the matcher to whose first match a step does something, if there is one.
func steered(st step) string {
	return st.Hold + st.HoldResponse + st.LoseResponse + st.Fail + st.Delay + st.Recreate
}

func disturbs(st step) bool { return st.Await == "" && st.Quiet == "" && st.Wait == 0 }

// ends reports whether a later step can end the effect of the first.
func ends(later, first step) bool {
	lasting := first.Hold + first.HoldResponse + first.Lag
	if first.UntilReleased {
		lasting = first.Fail
	}
	return lasting != "" && later.Release+later.Expire == lasting || first.Stop != "" && later.Start == first.Stop
}

// withSteps returns the schedule with other steps, without its witness, and with only the matchers that the steps need.
func withSteps(s schedule.Schedule, steps []step) schedule.Schedule {
	needed := map[string]bool{}
	for _, st := range steps {
		for _, name := range []string{steered(st), st.Await, st.Touch, st.Expire, st.Lag, st.AsOf} {
			for ; name != "" && !needed[name]; name = s.Matchers[name].After {
				needed[name] = true
			}
		}
	}
	s.Steps = steps
	s.Witness = nil
	all := s.Matchers
	s.Matchers = map[string]schedule.Matcher{}
	maps.Copy(s.Matchers, all)
	maps.DeleteFunc(s.Matchers, func(name string, _ schedule.Matcher) bool { return !needed[name] })
	if !needed[s.Fatal] {
		s.Fatal = ""
	}
	return s
}
