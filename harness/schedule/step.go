package schedule

import (
	"fmt"
	"slices"
	"time"
)

// Step has exactly one action.
type Step struct {
	// Each of these names a matcher.
	Hold         string `yaml:"hold,omitempty"`
	HoldResponse string `yaml:"holdResponse,omitempty"`
	LoseResponse string `yaml:"loseResponse,omitempty"`
	Fail         string `yaml:"fail,omitempty"`
	Delay        string `yaml:"delay,omitempty"`
	Release      string `yaml:"release,omitempty"`
	Await        string `yaml:"await,omitempty"`
	Touch        string `yaml:"touch,omitempty"`
	// Quiet names a client.
	Quiet string `yaml:"quiet,omitempty"`
	// Each of these is the word "subject".
	Stop    string `yaml:"stop,omitempty"`
	Start   string `yaml:"start,omitempty"`
	Restart string `yaml:"restart,omitempty"`
	// Wait lets time pass.
	Wait time.Duration `yaml:"wait,omitempty"`

	// Status is the HTTP status of Fail. The default is 500.
	Status int `yaml:"status,omitempty"`
	// For is how long Delay holds, or how long Quiet wants silence.
	For     time.Duration `yaml:"for,omitempty"`
	Timeout time.Duration `yaml:"timeout,omitempty"`
}

type verb string

const (
	hold         verb = "hold"
	holdResponse verb = "holdResponse"
	loseResponse verb = "loseResponse"
	fail         verb = "fail"
	delay        verb = "delay"
	release      verb = "release"
	await        verb = "await"
	touch        verb = "touch"
	quiet        verb = "quiet"
	stop         verb = "stop"
	start        verb = "start"
	restart      verb = "restart"
	wait         verb = "wait"
)

type action struct {
	verb   verb
	target string
}

func (s Step) actions() []action {
	all := []action{
		{hold, s.Hold}, {holdResponse, s.HoldResponse}, {loseResponse, s.LoseResponse}, {fail, s.Fail},
		{delay, s.Delay}, {release, s.Release}, {await, s.Await}, {touch, s.Touch}, {quiet, s.Quiet},
		{stop, s.Stop}, {start, s.Start}, {restart, s.Restart},
	}
	if s.Wait != 0 {
		all = append(all, action{wait, s.Wait.String()})
	}
	return slices.DeleteFunc(all, func(a action) bool { return a.target == "" })
}

func (s Step) action() action {
	if actions := s.actions(); len(actions) > 0 {
		return actions[0]
	}
	return action{}
}

// String describes the step, as in "hold retry".
func (s Step) String() string {
	a := s.action()
	switch {
	case s.Status != 0:
		return fmt.Sprintf("%s %s with %d", a.verb, a.target, s.Status)
	case s.For != 0:
		return fmt.Sprintf("%s %s for %s", a.verb, a.target, s.For)
	}
	return fmt.Sprintf("%s %s", a.verb, a.target)
}
