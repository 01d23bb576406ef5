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
	// that have had this word in their namespace, name or body. Beyond those it
	// records lists of all namespaces, which only the verb "list" selects, and
	// whatever a trap looks for in a namespace that it names in full.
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

	mu        sync.Mutex
	closed    bool
	traps     []*Gate
	recorders []func(*Message)
	known     map[objectKey]bool
	random    *rand.Rand
	traffic   map[string]*traffic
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
	if options.Record != nil {
		tap.Record(options.Record)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.taps = append(slices.Clone(p.taps), tap)
	return tap
}

// Scope returns the tap's [TapOptions.Scope].
func (t *Tap) Scope() string { return t.options.Scope }

// Record adds a function like [TapOptions.Record], for the messages from now on.
func (t *Tap) Record(record func(*Message)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.recorders = append(t.recorders, record)
}

// Act does something outside the API server, such as a reboot, as if it were a
// request of that client with the verb "act". So it is recorded, and traps can
// hold it or wait for it.
func (t *Tap) Act(ctx context.Context, client, name string, do func() error) error {
	request := &Message{Kind: Request, Client: client, Verb: "act", Name: name}
	return audience{{tap: t}}.steer(ctx, request, func(response *Message) error {
		if err := do(); err != nil {
			return err
		}
		response.Status = 200
		return nil
	})
}

// Quiet waits until the client has had no request under way, and has been sent
// nothing, for d. Requests that are held, and those outside the tap's scope, do not count.
func (t *Tap) Quiet(ctx context.Context, client string, d time.Duration) error {
	for left := d; left > 0; left = d - t.quietFor(client) {
		if err := sleep(ctx, left); err != nil {
			return err
		}
	}
	return nil
}

func (t *Tap) quietFor(client string) time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	state := t.trafficOf(client)
	if state.inFlight > 0 {
		return 0
	}
	return time.Since(state.last)
}

// Close releases everything that the tap holds, and ends its recording.
func (t *Tap) Close() {
	t.proxy.remove(t)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.closed = true
	t.recorders = nil
	for _, trap := range t.traps {
		trap.Release()
	}
}

// hears reports whether the tap may have anything to do with a message's client.
func (t *Tap) hears(m *Message) bool {
	return m.scope == "" || t.options.Scope == "" || m.scope == t.options.Scope
}

// inScope reports whether a message that the tap hears is in its scope. It
// remembers the object, since a later patch or delete may carry no sign of the scope.
func (t *Tap) inScope(m *Message) bool {
	scope := t.options.Scope
	if scope == "" || strings.Contains(m.Namespace, scope) || strings.Contains(m.Name, scope) {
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

// asksFor reports whether the tap takes an interest in a message outside its scope.
func (t *Tap) asksFor(m *Message) bool {
	if m.Namespace == "" {
		return m.isList()
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.ContainsFunc(t.traps, func(trap *Gate) bool { return trap.match.asksFor(m) && trap.match.selectsTarget(m) })
}

// trafficOf needs the tap's lock held.
func (t *Tap) trafficOf(client string) *traffic {
	if t.traffic[client] == nil {
		t.traffic[client] = &traffic{}
	}
	return t.traffic[client]
}
