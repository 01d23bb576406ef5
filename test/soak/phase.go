package main

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/reports/record"
)

// phase is a number of trials for each arm, and the machine's state meanwhile.
type phase struct {
	name   string
	trials int
	loaded bool
	// watchesControl has only the control run, and stay stuck for as long as a repair is given to work.
	watchesControl bool
}

// lasting shows that no state mends itself, which would make any repair look as if it had worked.
func lasting() phase { return phase{name: "lasting", trials: 1, watchesControl: true} }

// 299 trials bound a rate below 1%.
func idle() phase { return phase{name: "idle", trials: 299} }

func busy() phase { return phase{name: "busy", trials: 30, loaded: true} }

// flags returns the phase's flags of `wedge run`.
func (p phase) flags(oracle harness.Oracle) []string {
	flags := []string{"--trials=" + strconv.Itoa(p.trials)}
	if p.watchesControl {
		// The remediator has the deadline to act, and the victim then has its time to heal.
		allowed := oracle.Settle + oracle.Deadline + cmp.Or(oracle.Heal, oracle.Deadline)
		flags = append(flags, "--arms=unfixed", "--settle="+allowed.String())
	}
	return flags
}

// counts are an arm's trials by outcome.
type counts map[record.Outcome]int

func (c counts) String() string {
	var parts []string
	for _, outcome := range record.Outcomes() {
		if c[outcome] > 0 {
			parts = append(parts, fmt.Sprint(c[outcome], " ", outcome))
		}
	}
	return strings.Join(parts, ", ")
}

func rightOutcome(arm record.Arm) record.Outcome {
	switch arm {
	case record.Fixed, record.Candidate:
		return record.Clean
	case record.Remediated, record.Upgraded:
		return record.Healed
	}
	return record.Stuck
}

// fault says what is wrong with an arm's trials, and is empty if nothing is.
func (p phase) fault(arm record.Arm, outcomes counts) string {
	trials := 0
	for _, n := range outcomes {
		trials += n
	}
	right := outcomes[rightOutcome(arm)]
	lost := outcomes[record.Error] + outcomes[record.Missed]
	wrong := trials - right - lost
	if p.loaded && right > 0 {
		lost -= outcomes[record.Missed] // Load may keep a step from firing in time.
	}
	switch {
	case wrong > 0:
		return fmt.Sprintf("%d with the wrong outcome", wrong)
	case trials < p.trials:
		return fmt.Sprintf("only %d of %d trials ran", trials, p.trials)
	case 200*lost > trials:
		return "more than 0.5% tested nothing"
	}
	return ""
}
