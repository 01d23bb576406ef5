package main

import (
	"fmt"
	"strings"

	"github.com/wedge-k8s/wedge/reports/record"
)

// phase is a number of trials for each arm, and the machine's state meanwhile.
type phase struct {
	name   string
	trials int
	loaded bool
}

// 299 trials bound a rate below 1%.
func idle() phase { return phase{name: "idle", trials: 299} }

func busy() phase { return phase{name: "busy", trials: 30, loaded: true} }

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
