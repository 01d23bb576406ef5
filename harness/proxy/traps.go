package proxy

import "time"

// Hold keeps back one request before it reaches the API server. If its client
// gives up meanwhile, it is never sent.
//
// With the verb "watch" it keeps back the selected streams from now on or, if
// the match names an event, that event and everything behind it.
func (t *Tap) Hold(m Match) *Gate { return t.arm(&Gate{match: m, action: hold}) }

// Delay is a [Tap.Hold] that releases itself after d.
func (t *Tap) Delay(m Match, d time.Duration) *Gate {
	return t.arm(&Gate{match: m, action: hold, delay: max(d, 1)})
}

// HoldResponse lets one request commit, and keeps back its answer.
func (t *Tap) HoldResponse(m Match) *Gate { return t.arm(&Gate{match: m, action: holdResponse}) }

// LoseResponse lets one request commit, and breaks the client's connection in place of the answer.
func (t *Tap) LoseResponse(m Match) *Gate { return t.arm(&Gate{match: m, action: loseResponse}) }

// Fail answers one request with an HTTP status, and never sends it on. A 429
// asks the client to retry after a second, as the API server's own does.
func (t *Tap) Fail(m Match, status int) *Gate { return t.FailRepeatedly(m, Failures{Status: status}) }

// Failures says how [Tap.FailRepeatedly] refuses requests.
type Failures struct {
	Status int
	// Times is how many are refused before the trap counts as caught. The default is 1.
	Times int
	// UntilReleased goes on refusing after those.
	UntilReleased bool
}

// FailRepeatedly is [Tap.Fail] for several requests in a row.
func (t *Tap) FailRepeatedly(m Match, f Failures) *Gate {
	return t.arm(&Gate{match: m, action: fail, status: f.Status, times: f.Times, untilReleased: f.UntilReleased})
}

// Await holds nothing. It catches the answer to one request, or one watch event as it is delivered.
func (t *Tap) Await(m Match) *Gate { return t.arm(&Gate{match: m, action: await}) }

func (t *Tap) arm(g *Gate) *Gate {
	g.tap = t
	g.caught, g.released, g.done = newLatch(), newLatch(), newLatch()
	if after := g.match.After; after != nil {
		g.after = &Gate{match: *after, action: notice}
		if after.Status != 0 {
			g.after.action = await
		}
		t.arm(g.after)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.traps = append(t.traps, g)
	if g.action == hold && g.match.IsStream() {
		g.take(&Message{Kind: Event, Time: time.Now(), Client: g.match.Client, Verb: "watch", Resource: g.match.Resource})
	}
	if t.closed {
		g.Release()
	}
	return g
}
