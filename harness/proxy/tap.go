package proxy

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"
)

// TapOptions say what a tap sees and what it does with it.
type TapOptions struct {
	// Scope, if set, limits the tap to clients of that scope, and to objects
	// that have had this word in their namespace, name or body.
	Scope string
	// Record, if set, is given each message, one at a time and in order. It must not call the tap.
	Record func(*Message)
	// Jitter, if set, delays each request and watch event by up to that long, drawn from Seed.
	Jitter time.Duration
	Seed   uint64
}

// Tap records and steers a share of the proxy's traffic. A message goes to the
// earliest trap that wants it.
type Tap struct {
	proxy   *Proxy
	options TapOptions

	mu      sync.Mutex
	closed  bool
	gates   []*Gate
	known   map[objectKey]bool
	random  *rand.Rand
	traffic map[string]*traffic
}

type objectKey struct{ group, resource, namespace, name string }

// traffic is what [Tap.Quiet] needs to know of one client.
type traffic struct {
	inFlight int
	last     time.Time
}

// Tap opens a tap. It sees what happens from now on, on watches that are already open too.
func (p *Proxy) Tap(options TapOptions) *Tap {
	tap := &Tap{
		proxy: p, options: options, known: map[objectKey]bool{}, traffic: map[string]*traffic{},
		random: rand.New(rand.NewPCG(options.Seed, 0)),
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.taps = append(slices.Clone(p.taps), tap)
	return tap
}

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

// Fail answers one request with an HTTP status, and never sends it on.
func (t *Tap) Fail(m Match, status int) *Gate {
	return t.arm(&Gate{match: m, action: fail, status: status})
}

// Await holds nothing. It catches the answer to one request, or one watch event as it is delivered.
func (t *Tap) Await(m Match) *Gate { return t.arm(&Gate{match: m, action: await}) }

func (t *Tap) arm(g *Gate) *Gate {
	g.tap, g.caught, g.released, g.done = t, newLatch(), newLatch(), newLatch()
	if after := g.match.After; after != nil {
		g.after = &Gate{match: *after, action: notice}
		if after.Status != 0 {
			g.after.action = await
		}
		t.arm(g.after)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.gates = append(t.gates, g)
	if g.action == hold && g.match.IsStream() {
		g.take(&Message{Kind: Event, Time: time.Now(), Client: g.match.Client, Verb: "watch", Resource: g.match.Resource})
	}
	if t.closed {
		g.Release()
	}
	return g
}

// Act does something outside the API server, such as a reboot, as if it were a
// request of that client with the verb "act". So it is recorded, and traps can
// hold it or wait for it.
func (t *Tap) Act(ctx context.Context, client, name string, do func() error) error {
	request := &Message{Kind: Request, Client: client, Verb: "act", Name: name}
	return steer(ctx, []*Tap{t}, request, func(response *Message) error {
		if err := do(); err != nil {
			return err
		}
		response.Status = 200
		return nil
	})
}

// Quiet waits until the client has had no request under way, and has been sent
// nothing, for d. Requests that are held do not count.
func (t *Tap) Quiet(ctx context.Context, client string, d time.Duration) error {
	for left := d; left > 0; {
		if err := sleep(ctx, left); err != nil {
			return err
		}
		t.mu.Lock()
		state := t.trafficOf(client)
		if left = d - time.Since(state.last); state.inFlight > 0 {
			left = d
		}
		t.mu.Unlock()
	}
	return nil
}

// Close releases everything that the tap holds, and ends its recording.
func (t *Tap) Close() {
	t.proxy.remove(t)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.closed = true
	for _, g := range t.gates {
		g.Release()
	}
}

// hears reports whether the tap may have anything to do with a message's client.
func (t *Tap) hears(m *Message) bool {
	return m.scope == "" || t.options.Scope == "" || m.scope == t.options.Scope
}

// concerns reports whether a message is in the tap's scope. It remembers the
// object, since a later patch or delete may carry no sign of the scope.
func (t *Tap) concerns(m *Message) bool {
	scope := t.options.Scope
	switch {
	case !t.hears(m):
		return false
	case scope == "" || strings.Contains(m.Namespace, scope) || strings.Contains(m.Name, scope):
		return true
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	key := objectKey{m.Group, m.Resource, m.Namespace, m.Name}
	if m.Name != "" && (m.scope != "" && m.IsWrite() || m.body.mentions(scope)) {
		t.known[key] = true
	}
	return m.scope != "" || t.known[key]
}

func (t *Tap) trafficOf(client string) *traffic {
	if t.traffic[client] == nil {
		t.traffic[client] = &traffic{}
	}
	return t.traffic[client]
}

// record notes a message. The caller holds the lock, as for those below.
func (t *Tap) record(m *Message) {
	t.trafficOf(m.Client).last = time.Now()
	if t.options.Record != nil && !t.closed {
		t.options.Record(m)
	}
}

// trap returns the steering trap that takes m, if any.
func (t *Tap) trap(m *Message) *Gate {
	var taker *Gate
	for _, g := range t.gates {
		steers := g.action == hold || g.action < await && m.Kind == Request
		// Every trap is asked, so that each counts the messages that it skips.
		if steers && g.wants(m) && taker == nil {
			taker = g
		}
	}
	if taker != nil {
		taker.take(m)
	}
	return taker
}

// show shows m to the watching traps of the given kinds. It asks all before it
// tells any, so that one message never both arms a trap and springs it.
func (t *Tap) show(m *Message, kinds ...action) {
	var takers []*Gate
	for _, g := range t.gates {
		if slices.Contains(kinds, g.action) && g.wants(m) {
			takers = append(takers, g)
		}
	}
	for _, g := range takers {
		if m.Kind == Response {
			g.response = m
		}
		g.take(m)
		g.done.open()
	}
}

func (t *Tap) jitter() time.Duration {
	if t.options.Jitter <= 0 {
		return 0
	}
	return time.Duration(t.random.Int64N(int64(t.options.Jitter)))
}

// locked runs do under the lock of each tap in turn.
func locked(taps []*Tap, do func(*Tap)) {
	for _, t := range taps {
		t.mu.Lock()
		do(t)
		t.mu.Unlock()
	}
}
