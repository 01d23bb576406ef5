package proxy

import (
	"bufio"
	"context"
	"errors"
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
	cancel  context.CancelCauseFunc
	closed  *latch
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
	taps  audience
	due   time.Time

	// reached is set in a frame that carries nothing. It opens once all before it has been sent.
	reached *latch
}

func newStream(ctx context.Context, p *Proxy, request *Message, answer *http.Response) *stream {
	s := &stream{
		proxy: p, request: request, source: answer.Body, framing: framingOf(answer.Header.Get("Content-Type")),
		queue: make(chan *frame, maxHeldEvents), room: semaphore.NewWeighted(maxHeldBytes), closed: newLatch(),
	}
	s.ctx, s.cancel = context.WithCancelCause(ctx)
	p.addStream(s)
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
		s.unsent = s.unsent[copied:]
		n += copied
	}
	return n, nil
}

// advance lets the next frame through, or ends the stream. It reports false if
// it would have to wait for that and may not.
func (s *stream) advance(mayWait bool) bool {
	if s.head == nil {
		if !mayWait && len(s.queue) == 0 {
			return false
		}
		select {
		case s.head = <-s.queue:
		case <-s.ctx.Done():
			s.end()
			return true
		}
	}
	f := s.head
	if f.reached != nil {
		// What Read has gathered so far has not been sent yet.
		if mayWait {
			f.reached.open()
			s.head = nil
		}
		return mayWait
	}
	if f.event == nil {
		s.examine(f)
	}
	for {
		trap := s.blocker(f)
		early := time.Until(f.due)
		switch {
		case s.ctx.Err() != nil: // Asked after blocker, since a watch expires before its trap is released.
			s.end()
			return true
		case trap == nil && early <= 0:
			s.deliver(f)
			return true
		case !mayWait:
			return false
		case trap != nil:
			_ = trap.released.wait(s.ctx)
			s.lastHeld = time.Now()
		default:
			_ = sleep(s.ctx, early)
		}
	}
}

// end ends a stream whose context is done.
func (s *stream) end() {
	if expired, ok := errors.AsType[expiry](context.Cause(s.ctx)); ok {
		s.expire(expired.by)
		return
	}
	s.err = s.ctx.Err()
}

// examine works out which taps a frame concerns, and offers it to their traps.
func (s *stream) examine(f *frame) {
	event := s.request.event(f.arrived)
	f.event = event
	if f.err != nil || len(s.proxy.openTaps()) == 0 {
		return
	}
	eventType, object := s.framing.parse(f.raw)
	if eventType == "" || eventType == "BOOKMARK" {
		return
	}
	event.Event = eventType
	event.body = &body{raw: object}
	event.Namespace, event.Name = event.body.identify()
	f.taps = s.proxy.audienceOf(event)
	f.due = f.arrived
	f.taps.each(func(l listener) {
		l.offer(event)
		f.due = f.due.Add(l.jitter())
	})
}

// blocker returns a trap that keeps this stream back. Any tap's will do: an
// event that concerns none must still not overtake one that is held.
func (s *stream) blocker(f *frame) *Gate {
	for _, tap := range s.proxy.openTaps() {
		if trap := tap.blocker(f.event); trap != nil {
			return trap
		}
	}
	return nil
}

func (t *Tap) blocker(event *Message) *Gate {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, trap := range t.traps {
		if trap.covers(event) && !trap.released.isOpen() {
			return trap
		}
	}
	return nil
}

func (s *stream) deliver(f *frame) {
	if len(f.taps) > 0 {
		delivered := *f.event
		delivered.Time = time.Now()
		delivered.Held = max(s.lastHeld.Sub(f.arrived), 0)
		f.taps.each(func(l listener) {
			l.record(&delivered)
			l.show(&delivered, await, notice)
		})
	}
	s.room.Release(f.weight())
	s.head = nil
	s.unsent, s.err = f.raw, f.err
}

// drain waits until the events that are queued now have been sent, or the stream has ended.
func (s *stream) drain(ctx context.Context) error {
	reached := newLatch()
	for queue := s.queue; ; {
		select {
		case queue <- &frame{reached: reached}:
			queue = nil
		case <-reached.c:
			return nil
		case <-s.closed.c:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (s *stream) Close() error {
	s.cancel(nil)
	s.proxy.removeStream(s)
	s.closed.open()
	return s.source.Close()
}
