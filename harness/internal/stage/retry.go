package stage

import (
	"bytes"
	"io"
	"net/http"
	"regexp"
	"time"

	"github.com/wedge-k8s/wedge/internal/pause"
)

const (
	retryInterval = 200 * time.Millisecond
	// The API server may try a connection that died with the subject for this long after the subject is back.
	retryGrace = 5 * time.Second
)

// webhookDown is how the API server says that it could not reach a webhook. It has no reason code for that.
var webhookDown = regexp.MustCompile(`failed calling webhook|conversion webhook for .* failed`)

// retrier sends a request again while it is refused because a webhook is down, as a user would.
type retrier struct {
	next http.RoundTripper
	// mayBeDown reports whether the schedule can be the cause.
	mayBeDown func() bool
}

func (s *Stage) retryWebhooks(next http.RoundTripper) http.RoundTripper {
	return retrier{next: next, mayBeDown: func() bool { return s.elapsed(time.Time{}) < retryGrace }}
}

func (r retrier) RoundTrip(request *http.Request) (*http.Response, error) {
	for {
		response, err := r.next.RoundTrip(request)
		if err != nil || response.StatusCode != http.StatusInternalServerError || request.Body != nil && request.GetBody == nil {
			return response, err
		}
		refusal, err := io.ReadAll(response.Body)
		_ = response.Body.Close()
		if err != nil {
			return nil, err
		}
		if !webhookDown.Match(refusal) || !r.mayBeDown() {
			response.Body = io.NopCloser(bytes.NewReader(refusal))
			return response, nil
		}
		if err := pause.For(request.Context(), retryInterval); err != nil {
			return nil, err
		}
		request = request.Clone(request.Context())
		if request.Body != nil {
			if request.Body, err = request.GetBody(); err != nil {
				return nil, err
			}
		}
	}
}
