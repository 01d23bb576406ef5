package binaries

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"time"
)

// web is an HTTP transport on which a host that is down costs seconds, once.
type web struct {
	next http.RoundTripper
	// patience bounds the wait for an answer's header, and stall that for the next byte of its body.
	patience, stall time.Duration
	// down maps a scheme and host to the error that it gave.
	down sync.Map
}

func newWeb() *web {
	return &web{patience: 10 * time.Second, stall: 30 * time.Second, next: &http.Transport{
		Proxy:             http.ProxyFromEnvironment,
		DialContext:       (&net.Dialer{Timeout: 4 * time.Second}).DialContext,
		ForceAttemptHTTP2: true,
		IdleConnTimeout:   30 * time.Second,
	}}
}

func (w *web) RoundTrip(request *http.Request) (*http.Response, error) {
	host := request.URL.Scheme + "://" + request.URL.Host
	if err, ok := w.down.Load(host); ok {
		return nil, err.(error)
	}
	ctx, cancel := context.WithCancelCause(request.Context())
	silence := time.AfterFunc(w.patience, func() { cancel(fmt.Errorf("%s fell silent", request.URL.Host)) })
	response, err := w.next.RoundTrip(request.WithContext(ctx))
	if err != nil {
		silence.Stop()
		cancel(nil)
		if request.Context().Err() == nil {
			// Flattened, so that no client takes it for a temporary error and retries.
			err = errors.New("cannot be reached: " + err.Error())
			w.down.Store(host, err)
		}
		return nil, err
	}
	silence.Stop()
	response.Body = &watchedBody{ReadCloser: response.Body, silence: silence, stall: w.stall, cancel: cancel}
	return response, nil
}

// watchedBody fails a download that has stalled.
type watchedBody struct {
	io.ReadCloser
	silence *time.Timer
	stall   time.Duration
	cancel  context.CancelCauseFunc
}

func (b *watchedBody) Read(p []byte) (int, error) {
	b.silence.Reset(b.stall)
	defer b.silence.Stop()
	return b.ReadCloser.Read(p)
}

func (b *watchedBody) Close() error {
	defer b.cancel(nil)
	return b.ReadCloser.Close()
}

func (w *web) open(ctx context.Context, url string) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Transport: w}).Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		_ = response.Body.Close()
		return nil, fmt.Errorf("%s: %s", url, response.Status)
	}
	return response.Body, nil
}

// text returns a small file.
func (w *web) text(ctx context.Context, url string) (string, error) {
	body, err := w.open(ctx, url)
	if err != nil {
		return "", err
	}
	defer body.Close()
	data, err := io.ReadAll(io.LimitReader(body, 1<<20))
	return string(data), err
}
