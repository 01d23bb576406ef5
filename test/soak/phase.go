package main

import (
	"fmt"

	"github.com/wedge-k8s/wedge/internal/reports/verdict"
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

// fault says what is wrong with an arm's trials, and is empty if nothing is.
func (p phase) fault(arm verdict.Arm) string {
	right := arm.Stuck
	if arm.TestsFix() {
		right = arm.Clean
	} else if arm.Repairs() {
		right = arm.Healed
	}
	lost := arm.Errors + arm.Missed
	wrong := arm.Trials - right - lost
	if p.loaded && right > 0 {
		lost -= arm.Missed // Load may keep a step from firing in time.
	}
	switch {
	case wrong > 0:
		return fmt.Sprintf("%d with the wrong outcome", wrong)
	case arm.Trials < p.trials:
		return fmt.Sprintf("only %d of %d trials ran", arm.Trials, p.trials)
	case 200*lost > arm.Trials:
		return "more than 0.5% tested nothing"
	}
	return ""
}
