package proxy

import (
	"context"
	"errors"
	"fmt"
	"time"
)

var errLost = errors.New("the answer was lost by a trap")

// refusal is a trap failing a request.
type refusal struct {
	status int
	body   []byte
}

func (r refusal) Error() string { return fmt.Sprintf("a trap refused it with status %d", r.status) }

// steer takes one request through the taps. send carries it out and fills in
// the response. An error means that the client must not get send's answer.
func steer(ctx context.Context, taps []*Tap, request *Message, send func(response *Message) error) error {
	request.Time = time.Now()
	var gate *Gate
	var jitter time.Duration
	locked(taps, func(t *Tap) {
		t.record(request)
		jitter += t.jitter()
		if gate == nil {
			gate = t.trap(request)
		}
	})
	response := request.answer()
	err := detain(ctx, gate, response)
	locked(taps, func(t *Tap) { t.trafficOf(request.Client).inFlight++ })
	if err == nil {
		err = sleep(ctx, jitter)
	}
	if err == nil {
		locked(taps, func(t *Tap) { t.show(request, notice) })
		err = send(response)
	}
	if err == nil && gate != nil {
		response.Fault = map[action]Fault{holdResponse: Held, loseResponse: Lost}[gate.action]
	}
	response.Time = time.Now()
	locked(taps, func(t *Tap) {
		t.trafficOf(request.Client).inFlight--
		t.record(response)
		if response.Status != 0 {
			t.show(response, await)
		}
		if gate != nil && gate.tap == t {
			gate.response = response
		}
	})
	if gate == nil {
		return err
	}
	defer gate.done.open()
	switch response.Fault {
	case Held:
		gate.caught.open()
		return gate.released.wait(ctx)
	case Lost:
		gate.caught.open()
		return errLost
	default:
		return err
	}
}

// detain does what a trap does to a request before it is sent on.
func detain(ctx context.Context, gate *Gate, response *Message) error {
	switch {
	case gate == nil:
	case gate.action == hold:
		defer func() { response.Held = time.Since(response.Request.Time) }()
		return gate.released.wait(ctx)
	case gate.action == fail:
		refused := refusal{gate.status, statusBody(gate.status, "wedge's schedule failed this request")}
		response.Status, response.Fault, response.body = gate.status, Failed, &body{raw: refused.body}
		return refused
	}
	return nil
}
