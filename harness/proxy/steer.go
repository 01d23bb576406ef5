package proxy

import (
	"context"
	"errors"
	"time"
)

var errLost = errors.New("the answer was lost by a trap")

// steer takes one request through the taps. send carries it out and fills in
// the response. An error means that the client must not get send's answer.
func (a audience) steer(ctx context.Context, request *Message, send func(response *Message) error) error {
	request.Time = time.Now()
	var trap *Gate
	var jitter time.Duration
	a.each(func(l listener) {
		l.record(request)
		jitter += l.jitter()
		if trap == nil {
			trap = l.offer(request)
		}
	})

	response := request.answer()
	err := steerRequest(ctx, trap, response)
	a.each(func(l listener) { l.addInFlight(request.Client, 1) })
	if err == nil {
		err = sleep(ctx, jitter)
	}
	if err == nil {
		a.each(func(l listener) { l.show(request, notice) })
		err = send(response)
	}
	if request.StreamedList && !response.StreamedList && a.forget(request) {
		// The server cannot stream. The trap waits for the plain list that follows.
		trap = nil
	}
	if err == nil && trap != nil {
		switch trap.action {
		case holdResponse:
			response.Fault = Held
		case loseResponse:
			response.Fault = Lost
		}
	}

	response.Time = time.Now()
	last := false
	a.each(func(l listener) {
		l.addInFlight(request.Client, -1)
		l.record(response)
		if response.Status != 0 {
			l.show(response, await)
		}
		if trap != nil && trap.tap == l.tap {
			trap.response = response
			last = trap.hasAll() && !trap.untilReleased
		}
	})
	if last {
		defer trap.done.open()
	}
	if err != nil {
		return err
	}
	return steerResponse(ctx, trap, response)
}

// steerRequest does what a trap does to a request before it is sent on.
func steerRequest(ctx context.Context, trap *Gate, response *Message) error {
	switch {
	case trap == nil:
	case trap.action == hold:
		err := trap.released.wait(ctx)
		response.Held = time.Since(response.Request.Time)
		if status := trap.refusalStatus(); err == nil && status != 0 {
			return failRequest(response, status)
		}
		return err
	case trap.action == fail:
		return failRequest(response, trap.status)
	}
	return nil
}

func failRequest(response *Message, status int) error {
	refused := refusal{status, "wedge's schedule failed this request"}
	response.Status = status
	response.Fault = Failed
	response.body = &body{raw: refused.json()}
	return refused
}

// steerResponse does what a trap does to an answer before the client gets it.
func steerResponse(ctx context.Context, trap *Gate, response *Message) error {
	switch response.Fault {
	case Held:
		trap.caught.open()
		err := trap.released.wait(ctx)
		if status := trap.refusalStatus(); err == nil && status != 0 {
			return refusal{status, "wedge's schedule replaced the answer to this request"}
		}
		return err
	case Lost:
		trap.caught.open()
		return errLost
	}
	return nil
}

// forget takes a request back from the traps, and reports whether one that had it gave it up.
func (a audience) forget(request *Message) (gaveUp bool) {
	a.each(func(l listener) {
		for _, trap := range l.tap.traps {
			if trap.forget(request) {
				gaveUp = true
			}
		}
	})
	return gaveUp
}
