package proxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

// expiry is the cause with which a tap ends a watch.
type expiry struct{ by *Tap }

func (expiry) Error() string { return "a trap ended the watch" }

// Expire ends the watches that the trap holds with 410 Gone, as the API server
// ends one that has fallen too far behind, and releases the trap. The held events
// are never delivered, so an informer lists again and sees only where they led.
// If the trap has no such watch yet, Expire waits for one.
func (g *Gate) Expire(ctx context.Context) error {
	if g.action != hold || g.match.Verb != "watch" {
		return errors.New("only a hold of a watch can expire")
	}
	streams, err := g.awaitStreams(ctx)
	if err != nil {
		return err
	}
	for _, s := range streams {
		if s.framing.errorFrame == nil {
			return fmt.Errorf("the watch of %s is neither JSON nor protobuf, so it cannot be ended with 410", s.request.Resource)
		}
	}
	for _, s := range streams {
		s.cancel(expiry{g.tap})
	}
	g.Release()
	for _, s := range streams {
		if err := s.closed.wait(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (g *Gate) awaitStreams(ctx context.Context) ([]*stream, error) {
	for next := g.caught; ; {
		select {
		case <-next.c:
		case <-g.released.c:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		if g.released.isOpen() {
			return nil, errors.New("the trap was released before its watch could expire")
		}
		streams, started := g.streams()
		if len(streams) > 0 {
			return streams, nil
		}
		next = started
	}
}

// expire makes a 410 the stream's last event.
func (s *stream) expire(by *Tap) {
	gone := refusal{http.StatusGone, "too old resource version: wedge's schedule ended this watch"}
	event := s.request.event(time.Now())
	event.Event = "ERROR"
	event.Fault = Expired
	event.body = &body{raw: gone.json()}
	audience{{tap: by}}.each(func(l listener) {
		l.record(event)
		l.show(event, await, notice)
	})
	s.unsent = s.framing.errorFrame(gone)
	s.err = io.EOF
}
