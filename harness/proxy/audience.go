package proxy

import (
	"slices"
	"time"
)

// audience is the taps that one message concerns.
type audience []listener

// listener is one of those taps. Its methods need the tap's lock held.
type listener struct {
	tap          *Tap
	outsideScope bool
}

func (p *Proxy) audienceOf(m *Message) audience {
	var a audience
	for _, tap := range p.openTaps() {
		switch {
		case !tap.hears(m):
		case tap.inScope(m):
			a = append(a, listener{tap: tap})
		case tap.asksFor(m):
			a = append(a, listener{tap: tap, outsideScope: true})
		}
	}
	return a
}

// each runs do under the lock of each tap in turn.
func (a audience) each(do func(listener)) {
	for _, l := range a {
		l.tap.mu.Lock()
		do(l)
		l.tap.mu.Unlock()
	}
}

func (l listener) record(m *Message) {
	if !l.outsideScope {
		l.tap.trafficOf(m.Client).last = time.Now()
	}
	for _, record := range l.tap.recorders {
		record(m)
	}
}

// addInFlight counts a client's requests that are under way.
func (l listener) addInFlight(client string, n int) {
	if !l.outsideScope {
		l.tap.trafficOf(client).inFlight += n
	}
}

// offer gives m to the earliest steering trap that wants it, and returns that trap or nil.
func (l listener) offer(m *Message) *Gate {
	var taker *Gate
	for _, trap := range l.tap.traps {
		steers := trap.action == hold || trap.action <= fail && m.Kind == Request
		// Every trap is asked, so that each counts the messages that it skips.
		if steers && trap.wants(m, l.outsideScope) && taker == nil {
			taker = trap
		}
	}
	if taker != nil {
		taker.take(m)
	}
	return taker
}

// show shows m to the watching traps of the given kinds. It asks all before it
// tells any, so that one message never both arms a trap and is caught by it.
func (l listener) show(m *Message, kinds ...action) {
	var takers []*Gate
	for _, trap := range l.tap.traps {
		if slices.Contains(kinds, trap.action) && trap.wants(m, l.outsideScope) {
			takers = append(takers, trap)
		}
	}
	for _, trap := range takers {
		if m.Kind == Response {
			trap.response = m
		}
		trap.take(m)
		trap.done.open()
	}
}

func (l listener) jitter() time.Duration {
	if l.tap.options.Jitter <= 0 || l.outsideScope {
		return 0
	}
	return time.Duration(l.tap.random.Int64N(int64(l.tap.options.Jitter)))
}
