package proxy

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"sync"

	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/rest"
)

// upstream is the API server, reached with one set of credentials.
type upstream struct {
	url   *url.URL
	plain http.RoundTripper
	// upgrade speaks HTTP/1.1, which exec and port-forward need.
	upgrade http.RoundTripper
	buffers bufferPool
	quiet   *log.Logger
}

func newUpstream(config *rest.Config) (*upstream, error) {
	config = rest.CopyConfig(config)
	config.DisableCompression = true
	u := &upstream{quiet: log.New(io.Discard, "", 0)}
	var err error
	if u.url, _, err = rest.DefaultServerUrlFor(config); err != nil {
		return nil, fmt.Errorf("the API server's address: %w", err)
	}
	if u.plain, err = rest.TransportFor(config); err != nil {
		return nil, fmt.Errorf("the API server's credentials: %w", err)
	}
	config.NextProtos = []string{"http/1.1"}
	if u.upgrade, err = rest.TransportFor(config); err != nil {
		return nil, fmt.Errorf("the API server's credentials: %w", err)
	}
	return u, nil
}

// forward serves r with whatever via answers.
func (u *upstream) forward(w http.ResponseWriter, r *http.Request, via http.RoundTripper) {
	(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.Header.Del("Authorization")
			// Matchers read bodies, so those must not be compressed.
			r.Out.Header.Del("Accept-Encoding")
		},
		Transport:  via,
		BufferPool: &u.buffers,
		ErrorLog:   u.quiet,
		// With no answer to pass on, the client sees what it would see without
		// a proxy: a broken connection.
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}).ServeHTTP(w, r)
}

// send passes a request, addressed as the client addressed it, to the API server.
func (u *upstream) send(r *http.Request) (*http.Response, error) {
	(&httputil.ProxyRequest{Out: r}).SetURL(u.url)
	if r.Header.Get("Upgrade") != "" {
		return u.upgrade.RoundTrip(r)
	}
	return u.plain.RoundTrip(r)
}

func (u *upstream) close() {
	utilnet.CloseIdleConnectionsFor(u.plain)
	utilnet.CloseIdleConnectionsFor(u.upgrade)
}

const bufferSize = 32 << 10

type bufferPool struct{ pool sync.Pool }

func (p *bufferPool) Get() []byte {
	if b, ok := p.pool.Get().(*[bufferSize]byte); ok {
		return b[:]
	}
	return make([]byte, bufferSize)
}

func (p *bufferPool) Put(b []byte) { p.pool.Put((*[bufferSize]byte)(b)) }
