package proxy

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// Gate is the handle of one trap.
type Gate struct {
	tap    *Tap
	match  Match
	action action
	after  *Gate
	// times is how many messages the trap catches, if more than one. With
	// untilReleased it goes on after those.
	times         int
	untilReleased bool

	status  int           // of fail
	delay   time.Duration // of a hold that releases itself
	version uint64        // of lag

	caught, released, done *latch

	// The tap's lock guards these.
	skipped  []*Message
	taken    int
	message  *Message
	response *Message
	// refuseWith is the status that the client gets on release, or 0 to pass on what was held.
	refuseWith int
	// watches are those that the trap keeps back because of what it caught.
	watches []watchKey
}

type action int

const (
	// These steer a message, and only one of them gets it.
	hold action = iota
	holdResponse
	loseResponse
	fail
	// lag acts on a list that is sent on, whichever trap had it before.
	lag
	// These only watch: await for the answer, and notice for the request being sent on.
	await
	notice
)

// watchKey stands for one client's watches of one resource.
type watchKey struct{ client, group, resource string }

func watchOf(m *Message) watchKey { return watchKey{m.Client, m.Group, m.Resource} }

// Caught is closed once the trap has its message. For a trap on a response,
// the write has committed by then.
func (g *Gate) Caught() <-chan struct{} { return g.caught.c }

// Done is closed once the caught request has been answered or given up. For a
// held watch, and a trap that lasts until it is released, it is closed on release.
func (g *Gate) Done() <-chan struct{} { return g.done.c }

// Release lets go of what the trap holds, and disarms it if it holds nothing yet.
func (g *Gate) Release() {
	g.released.open()
	if g.match.Verb == "watch" || g.untilReleased {
		g.done.open()
	}
}

// Refuse ends a hold by answering with that HTTP status. A request that was held is
// never sent on. An answer that was held is replaced, though its write has committed.
func (g *Gate) Refuse(status int) {
	g.tap.mu.Lock()
	g.refuseWith = status
	g.tap.mu.Unlock()
	g.Release()
}

func (g *Gate) refusalStatus() int {
	g.tap.mu.Lock()
	defer g.tap.mu.Unlock()
	return g.refuseWith
}

// Drain is [Gate.Release], and then waits until the request that was held has
// been answered, or the events that were held have been sent to their client.
// Another trap on the same watch can keep it waiting.
func (g *Gate) Drain(ctx context.Context) error {
	g.Release()
	caught := g.Message()
	if caught != nil && caught.Kind == Request && g.action < fail {
		return g.done.wait(ctx)
	}
	streams, _ := g.streams()
	for _, s := range streams {
		if err := s.drain(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Message returns what the trap caught first, or nil.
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

// String says what has happened at the trap.
func (g *Gate) String() string {
	message, response := g.Message(), g.Response()
	switch {
	case response != nil:
		return fmt.Sprintf("a trap that caught %q, answered with %d", response, response.Status)
	case message != nil:
		return fmt.Sprintf("a trap that caught %q", message)
	}
	return fmt.Sprintf("a trap that has caught nothing of %s %s %s", g.match.Client, g.match.Verb, g.match.Resource)
}

// streams returns the open watches that the trap keeps back, or did until it
// was released. The latch opens when another watch starts.
func (g *Gate) streams() ([]*stream, *latch) {
	all, started := g.tap.proxy.openStreams()
	g.tap.mu.Lock()
	defer g.tap.mu.Unlock()
	return slices.DeleteFunc(all, func(s *stream) bool { return !g.covers(s.request) }), started
}

// The caller of each method below holds the tap's lock.

func (g *Gate) hasAll() bool { return g.taken >= max(g.times, 1) }

func (g *Gate) armed() bool {
	return (!g.hasAll() || g.untilReleased) && !g.released.isOpen() && (g.after == nil || g.after.hasAll())
}

// wants counts m against the trap and reports whether the trap would take it.
func (g *Gate) wants(m *Message, outsideScope bool) bool {
	if !g.armed() || outsideScope && !g.match.asksFor(m) || !g.match.Selects(m) {
		return false
	}
	if len(g.skipped) < g.match.Skip {
		g.skipped = append(g.skipped, m)
		return false
	}
	return true
}

// take gives the trap a message, and starts the clock of a delay.
func (g *Gate) take(m *Message) {
	g.taken++
	if g.message == nil {
		g.message = m
	}
	if (g.action == lag || g.action == hold && m.Kind == Event) && !slices.Contains(g.watches, watchOf(m)) {
		g.watches = append(g.watches, watchOf(m))
	}
	if g.onResponse() || !g.hasAll() {
		return
	}
	g.caught.open()
	if g.delay > 0 {
		time.AfterFunc(g.delay, g.Release)
	}
}

func (g *Gate) onResponse() bool { return g.action == holdResponse || g.action == loseResponse }

// forget makes it as if the trap had not seen a request, where that is still
// possible. It reports whether the trap gave the request up.
func (g *Gate) forget(request *Message) bool {
	g.skipped = slices.DeleteFunc(g.skipped, func(m *Message) bool { return m == request })
	if g.message != request || !g.onResponse() || g.released.isOpen() {
		return false
	}
	g.message = nil
	g.taken = 0
	return true
}

// covers reports whether the trap, unless released, keeps back the watch that m opens or comes on.
func (g *Gate) covers(m *Message) bool {
	switch {
	case !g.tap.hears(m):
		return false
	case g.action == hold && g.match.IsStream():
		return g.match.selectsTarget(m)
	}
	return slices.Contains(g.watches, watchOf(m))
}
