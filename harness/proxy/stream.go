package proxy

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"
)

// A held watch queues at most this much. Beyond it the proxy stops reading, and
// the API server treats the watch as it treats any slow client's.
const (
	maxHeldBytes  = 16 << 20
	maxHeldEvents = 1024
)

// stream is the body of a watch on its way to the client. One goroutine queues
// the API server's events, and Read takes them through the taps in that order.
type stream struct {
	ctx     context.Context
	cancel  context.CancelFunc
	proxy   *Proxy
	request *Message
	source  io.ReadCloser
	framing framing
	queue   chan *frame
	room    *semaphore.Weighted

	head     *frame    // taken from the queue, not yet let through
	unsent   []byte    // let through, not yet read
	err      error     // how the stream ends, once unsent is read
	lastHeld time.Time // when a hold last ended
}

// frame is one event's bytes, or the end of the stream, which waits its turn like an event.
type frame struct {
	raw     []byte
	err     error
	arrived time.Time

	event *Message // set once the taps have been asked about it
	taps  []*Tap
	due   time.Time
}

func newStream(ctx context.Context, p *Proxy, request *Message, answer *http.Response) *stream {
	s := &stream{
		proxy: p, request: request, source: answer.Body, framing: framingOf(answer.Header.Get("Content-Type")),
		queue: make(chan *frame, maxHeldEvents), room: semaphore.NewWeighted(maxHeldBytes),
	}
	s.ctx, s.cancel = context.WithCancel(ctx)
	go s.fill()
	return s
}

func (f *frame) weight() int64 { return min(int64(len(f.raw)), maxHeldBytes) }

func (s *stream) fill() {
	reader := bufio.NewReaderSize(s.source, 16<<10)
	for {
		raw, err := s.framing.next(reader)
		f := &frame{raw: raw, err: err, arrived: time.Now()}
		if s.room.Acquire(s.ctx, f.weight()) != nil {
			return
		}
		select {
		case s.queue <- f:
		case <-s.ctx.Done():
			return
		}
		if err != nil {
			return
		}
	}
}

// Read hands over as many events as are ready, and waits only while it has none.
func (s *stream) Read(p []byte) (int, error) {
	n := 0
	for n < len(p) {
		if len(s.unsent) == 0 {
			if s.err != nil {
				return n, s.err
			}
			if !s.advance(n == 0) {
				break
			}
		}
		copied := copy(p[n:], s.unsent)
		s.unsent, n = s.unsent[copied:], n+copied
	}
	return n, nil
}

// advance lets the next frame through, or ends the stream. It reports false if
// it would have to wait for that and may not.
func (s *stream) advance(wait bool) bool {
	if s.head == nil {
		if !wait && len(s.queue) == 0 {
			return false
		}
		select {
		case s.head = <-s.queue:
		case <-s.ctx.Done():
			s.err = s.ctx.Err()
			return true
		}
	}
	f := s.head
	if f.event == nil {
		s.examine(f)
	}
	for {
		gate, early := s.blocker(f), time.Until(f.due)
		switch {
		case gate == nil && early <= 0:
			s.deliver(f)
			return true
		case !wait:
			return false
		case gate != nil:
			s.err = gate.released.wait(s.ctx)
			s.lastHeld = time.Now()
		default:
			s.err = sleep(s.ctx, early)
		}
		if s.err != nil {
			return true
		}
	}
}

// examine works out which taps a frame concerns, and offers it to their traps.
func (s *stream) examine(f *frame) {
	event := *s.request
	event.Kind, event.Time, f.event = Event, f.arrived, &event
	if f.err != nil || len(s.proxy.openTaps()) == 0 {
		return
	}
	eventType, object := s.framing.parse(f.raw)
	if eventType == "" || eventType == "BOOKMARK" {
		return
	}
	event.Event, event.body = eventType, &body{raw: object}
	event.Namespace, event.Name = event.body.identify()
	f.taps, f.due = s.proxy.tapsFor(&event), f.arrived
	locked(f.taps, func(t *Tap) {
		t.trap(&event)
		f.due = f.due.Add(t.jitter())
	})
}

// blocker returns a gate that keeps this stream back. Any tap's will do: an
// event that concerns none must still not overtake one that is held.
func (s *stream) blocker(f *frame) *Gate {
	var blocker *Gate
	locked(s.proxy.openTaps(), func(t *Tap) {
		for _, g := range t.gates {
			if blocker == nil && t.hears(f.event) && g.blocks(f.event) {
				blocker = g
			}
		}
	})
	return blocker
}

func (s *stream) deliver(f *frame) {
	if len(f.taps) > 0 {
		delivered := *f.event
		delivered.Time, delivered.Held = time.Now(), max(s.lastHeld.Sub(f.arrived), 0)
		locked(f.taps, func(t *Tap) {
			t.record(&delivered)
			t.show(&delivered, await, notice)
		})
	}
	s.room.Release(f.weight())
	s.head, s.unsent, s.err = nil, f.raw, f.err
}

func (s *stream) Close() error {
	s.cancel()
	return s.source.Close()
}
