package schedule

import (
	"fmt"
	"slices"
	"time"
)

// Step has exactly one action.
type Step struct {
	// Hold keeps back the request, act or event of a matcher, or a whole watch.
	Hold string `yaml:"hold,omitempty"`
	// HoldResponse lets a matcher's request commit, and keeps back its answer.
	HoldResponse string `yaml:"holdResponse,omitempty"`
	// LoseResponse lets a matcher's request commit, and breaks the connection in place of its answer.
	LoseResponse string `yaml:"loseResponse,omitempty"`
	// Fail refuses a matcher's request, which is never sent on.
	Fail string `yaml:"fail,omitempty"`
	// Delay holds a matcher's traffic for a time.
	Delay string `yaml:"delay,omitempty"`
	// Lag answers a matcher's lists with an older state where the API allows it,
	// and keeps back the watches that follow them, until it is released.
	Lag string `yaml:"lag,omitempty"`
	// Release ends the oldest hold, lag or lasting failure of a matcher.
	Release string `yaml:"release,omitempty"`
	// Expire ends a matcher's watch with 410. What is held of it is never delivered.
	Expire string `yaml:"expire,omitempty"`
	// Await waits for a matcher's request to be answered, or its event delivered.
	Await string `yaml:"await,omitempty"`
	// Touch annotates the object of a matcher's first match.
	Touch string `yaml:"touch,omitempty"`
	// Recreate deletes the object that a matcher's first match created, waits until it is gone, and creates it again.
	Recreate string `yaml:"recreate,omitempty"`
	// Quiet waits until a client has nothing under way.
	Quiet string `yaml:"quiet,omitempty"`
	// Stop kills the subject of that name, or the main one for the word "subject".
	Stop string `yaml:"stop,omitempty"`
	// Start starts a subject that was stopped.
	Start string `yaml:"start,omitempty"`
	// Restart is Stop and then Start.
	Restart string `yaml:"restart,omitempty"`
	// Failover kills a subject's leader, so that its other replica takes over.
	Failover string `yaml:"failover,omitempty"`
	// Wait lets time pass.
	Wait time.Duration `yaml:"wait,omitempty"`

	// Status is the HTTP status of Fail, by default 500. With Release, it takes the place of the request or the answer that was held.
	Status int `yaml:"status,omitempty"`
	// Times is how many requests Fail refuses before it fires. The default is 1.
	Times int `yaml:"times,omitempty"`
	// UntilReleased makes Fail go on refusing until a Release, or the schedule's end.
	UntilReleased bool `yaml:"untilReleased,omitempty"`
	// AsOf names the matcher whose first write or event is the last that Lag's lists know of.
	AsOf string `yaml:"asOf,omitempty"`
	// For is how long Delay holds, how long Quiet wants silence, or how long Recreate leaves the object gone.
	For time.Duration `yaml:"for,omitempty"`
	// Timeout is how long the step may take to fire.
	Timeout time.Duration `yaml:"timeout,omitempty"`
}

// mainSubject is how a step names the scenario's main subject, whatever that is called.
const mainSubject = "subject"

type verb string

const (
	hold         verb = "hold"
	holdResponse verb = "holdResponse"
	loseResponse verb = "loseResponse"
	fail         verb = "fail"
	delay        verb = "delay"
	lag          verb = "lag"
	release      verb = "release"
	expire       verb = "expire"
	await        verb = "await"
	touch        verb = "touch"
	recreate     verb = "recreate"
	quiet        verb = "quiet"
	stop         verb = "stop"
	start        verb = "start"
	restart      verb = "restart"
	failover     verb = "failover"
	wait         verb = "wait"
)

// onSubject reports whether the verb's target is a subject.
func (v verb) onSubject() bool { return slices.Contains([]verb{stop, start, restart, failover}, v) }

// steers reports whether the verb does something to the traffic of its target, a matcher.
func (v verb) steers() bool {
	return slices.Contains([]verb{hold, holdResponse, loseResponse, fail, delay, lag, expire}, v)
}

type action struct {
	verb   verb
	target string
}

func (s Step) actions() []action {
	all := []action{
		{hold, s.Hold}, {holdResponse, s.HoldResponse}, {loseResponse, s.LoseResponse}, {fail, s.Fail},
		{delay, s.Delay}, {lag, s.Lag}, {release, s.Release}, {expire, s.Expire},
		{await, s.Await}, {touch, s.Touch}, {recreate, s.Recreate}, {quiet, s.Quiet},
		{stop, s.Stop}, {start, s.Start}, {restart, s.Restart}, {failover, s.Failover},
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

// lasts reports whether the step's effect goes on until a later step ends it.
func (s Step) lasts() bool {
	return s.Hold != "" || s.HoldResponse != "" || s.Lag != "" || s.UntilReleased
}

// String describes the step, as in "hold retry".
func (s Step) String() string {
	a := s.action()
	text := fmt.Sprintf("%s %s", a.verb, a.target)
	if s.Status != 0 {
		text += fmt.Sprintf(" with %d", s.Status)
	}
	if s.Times > 1 {
		text += fmt.Sprintf(" %d times", s.Times)
	}
	if s.UntilReleased {
		text += " until released"
	}
	if s.AsOf != "" {
		text += " as of " + s.AsOf
	}
	if s.For != 0 {
		text += " for " + s.For.String()
	}
	return text
}
