package proxy

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
)

// maxBody bounds the body of a write, and the answer to one that is kept for
// matchers. The API server itself refuses requests above 3 MiB.
const maxBody = 16 << 20

// exchange carries one client's HTTP requests through the taps to the API server.
type exchange struct {
	proxy  *Proxy
	client *peer
}

func (e exchange) RoundTrip(r *http.Request) (*http.Response, error) {
	request := describe(r, e.client.Client)
	if request == nil || r.Header.Get("Upgrade") != "" {
		return e.client.upstream.send(r)
	}
	if request.IsWrite() && r.Body != nil {
		var err error
		if request.body, r.Body, err = peek(r.Body); err != nil {
			return nil, fmt.Errorf("reading the request: %w", err)
		}
		if request.Name == "" && request.Verb == "create" {
			_, request.Name = request.body.identify()
		}
	}

	var answer *http.Response
	taps := e.proxy.audienceOf(request)
	err := taps.steer(r.Context(), request, func(response *Message) (err error) {
		answer, err = e.send(r, taps, response)
		return err
	})
	if err != nil && answer != nil {
		answer.Body.Close()
	}
	if refused, ok := errors.AsType[refusal](err); ok {
		return refused.response(), nil
	}
	if err != nil {
		return nil, err
	}
	if request.Verb == "watch" && answer.StatusCode == http.StatusOK {
		answer.Body = newStream(r.Context(), e.proxy, request, answer)
	}
	return answer, nil
}

// send passes a request to the API server, and fills in the response.
func (e exchange) send(r *http.Request, taps audience, response *Message) (*http.Response, error) {
	var lagging *Gate
	if response.Verb == "list" {
		lagging = taps.lagging(response.Request, r.URL.Query())
	}
	if lagging != nil {
		r.URL.RawQuery = lagging.staleQuery(r.URL.Query())
	}
	answer, err := e.client.upstream.send(r)
	if err != nil {
		return nil, err
	}
	switch answer.StatusCode {
	case http.StatusOK:
		if lagging != nil {
			lagging.servedStale(response)
		}
	case http.StatusBadRequest, http.StatusUnprocessableEntity:
		response.StreamedList = false
	}
	return answer, readAnswer(answer, response)
}

// readAnswer fills in the response. Only the answer to a write is kept: reads can be huge.
func readAnswer(answer *http.Response, response *Message) (err error) {
	if response.IsWrite() {
		if response.body, answer.Body, err = peek(answer.Body); err != nil {
			return err
		}
		if len(response.body.raw) > 0 {
			// A known length spares the client a flush for the header alone.
			answer.ContentLength = int64(len(response.body.raw))
		}
		if answer.StatusCode == http.StatusCreated && response.Subresource == "" {
			_, response.Name = response.body.identify()
		}
	}
	response.Status = answer.StatusCode
	return nil
}

// peek reads a body and returns it with a reader that yields it again. One
// above maxBody passes on whole, but matchers see none of it.
func peek(from io.ReadCloser) (*body, io.ReadCloser, error) {
	raw, err := io.ReadAll(io.LimitReader(from, maxBody+1))
	if err != nil {
		return nil, from, err
	}
	if len(raw) > maxBody {
		return &body{}, readCloser{io.MultiReader(bytes.NewReader(raw), from), from}, nil
	}
	return &body{raw: raw}, readCloser{bytes.NewReader(raw), from}, nil
}

type readCloser struct {
	io.Reader
	io.Closer
}
