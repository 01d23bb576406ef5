package proxy

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// Gate is the handle of one trap.
type Gate struct {
	tap    *Tap
	match  Match
	action action
	status int
	delay  time.Duration
	after  *Gate

	caught, released, done *latch

	// The tap's lock guards these.
	skipped  int
	message  *Message
	response *Message
}

type action int

const (
	// These steer a message, and only one of them gets it.
	hold action = iota
	holdResponse
	loseResponse
	fail
	// These only watch: await for the answer, and notice for the request being sent on.
	await
	notice
)

// Caught is closed once the trap has its message. For a trap on a response,
// the write has committed by then.
func (g *Gate) Caught() <-chan struct{} { return g.caught.c }

// Done is closed once the caught request has been answered or given up, or
// the held watch has been released.
func (g *Gate) Done() <-chan struct{} { return g.done.c }

// Release lets go of what the trap holds, and disarms it if it holds nothing yet.
func (g *Gate) Release() {
	g.released.open()
	if g.match.Verb == "watch" {
		g.done.open()
	}
}

// Message returns what the trap caught, or nil.
func (g *Gate) Message() *Message {
	g.tap.mu.Lock()
	defer g.tap.mu.Unlock()
	return g.message
}

// Response returns the answer to the caught request, or nil while there is none.
func (g *Gate) Response() *Message {
	g.tap.mu.Lock()
	defer g.tap.mu.Unlock()
	return g.response
}

// String says what has happened at the gate.
func (g *Gate) String() string {
	message, response := g.Message(), g.Response()
	switch {
	case response != nil:
		return fmt.Sprintf("a gate that caught %q, answered with %d", response, response.Status)
	case message != nil:
		return fmt.Sprintf("a gate that caught %q", message)
	}
	return fmt.Sprintf("a gate that has caught nothing of %s %s %s", g.match.Client, g.match.Verb, g.match.Resource)
}

// wants counts m against the trap and reports whether the trap would take it.
func (g *Gate) wants(m *Message) bool {
	if g.message != nil || g.released.isOpen() || g.after != nil && g.after.message == nil || !g.match.Selects(m) {
		return false
	}
	if g.skipped < g.match.Skip {
		g.skipped++
		return false
	}
	return true
}

// take gives the trap its message, and starts the clock of a delay.
func (g *Gate) take(m *Message) {
	g.message = m
	if g.action == holdResponse || g.action == loseResponse {
		return
	}
	g.caught.open()
	if g.delay > 0 {
		time.AfterFunc(g.delay, g.Release)
	}
}

// blocks reports whether the trap keeps back the stream that carries event.
func (g *Gate) blocks(event *Message) bool {
	if g.action != hold || g.match.Verb != "watch" || g.released.isOpen() {
		return false
	}
	if g.match.IsStream() {
		return g.match.selectsTarget(event)
	}
	return g.message != nil && g.message.Client == event.Client &&
		g.message.Group == event.Group && g.message.Resource == event.Resource
}

// latch is a channel that may be closed more than once.
type latch struct {
	c    chan struct{}
	once sync.Once
}

func newLatch() *latch { return &latch{c: make(chan struct{})} }

func (l *latch) open() { l.once.Do(func() { close(l.c) }) }

func (l *latch) isOpen() bool {
	select {
	case <-l.c:
		return true
	default:
		return false
	}
}

func (l *latch) wait(ctx context.Context) error {
	select {
	case <-l.c:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return ctx.Err()
	}
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
