package stage

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestOnlyAWebhookThatTheScheduleTookDownIsRetried(t *testing.T) {
	const down = `Internal error occurred: failed calling webhook "a.example.com": connection refused`
	for _, c := range []struct {
		refusal string
		playing bool
		want    string
	}{
		{down, true, "the body"},
		{down, false, down},
		{"wedge's schedule failed this request", true, "wedge's schedule failed this request"},
	} {
		g := NewWithT(t)
		refusals := make(chan string, 1)
		refusals <- c.refusal
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			select {
			case refusal := <-refusals:
				http.Error(w, refusal, http.StatusInternalServerError)
			default:
				_, _ = io.Copy(w, r.Body)
			}
		}))
		t.Cleanup(server.Close)
		s := newStage(t)
		if c.playing {
			s.SuspendDeadlines()
		}
		client := http.Client{Transport: s.retryWebhooks(server.Client().Transport)}
		response, err := client.Post(server.URL, "text/plain", strings.NewReader("the body"))
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(io.ReadAll(response.Body)).To(HavePrefix(c.want))
		g.Expect(response.Body.Close()).To(Succeed())
	}
}
