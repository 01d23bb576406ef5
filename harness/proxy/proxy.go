package proxy

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/client-go/rest"
)

// Proxy is a running proxy. It listens on loopback, with TLS, and serves only
// clients that hold one of its tokens.
type Proxy struct {
	upstream *upstream
	server   *http.Server
	url      string
	ca       []byte

	mu sync.RWMutex
	// Tokens are looked up by digest, so that timing says nothing about them.
	peers map[[sha256.Size]byte]*peer
	// taps is replaced, never changed in place.
	taps          []*Tap
	streams       map[*stream]bool
	streamStarted *latch
}

// Client describes one client of the proxy.
type Client struct {
	// Name is what matchers and the timeline call the client.
	Name string
	// Scope, if set, gives all of the client's traffic to the taps of that scope, and to no others.
	Scope string
	// As, if set, holds the credentials to lend this client in place of the proxy's own.
	As *rest.Config
}

type peer struct {
	Client
	upstream *upstream
}

// Start starts a proxy before the API server that config reaches.
func Start(config *rest.Config) (*Proxy, error) {
	up, err := newUpstream(config)
	if err != nil {
		return nil, err
	}
	certificate, ca, err := loopbackCertificate()
	if err != nil {
		return nil, fmt.Errorf("making the proxy's certificate: %w", err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("starting the proxy: %w", err)
	}
	p := &Proxy{
		upstream: up, url: "https://" + listener.Addr().String(), ca: ca,
		peers: map[[sha256.Size]byte]*peer{}, streams: map[*stream]bool{}, streamStarted: newLatch(),
	}
	p.server = &http.Server{
		Handler:           http.HandlerFunc(p.serve),
		TLSConfig:         &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12},
		ReadHeaderTimeout: time.Minute,
		HTTP2:             &http.HTTP2Config{MaxConcurrentStreams: 1000},
		// Clients that are killed in mid-handshake are routine here.
		ErrorLog: log.New(io.Discard, "", 0),
	}
	go func() { _ = p.server.ServeTLS(listener, "", "") }() // It returns only when Close is called.
	return p, nil
}

// Config returns the connection for a client of that name.
func (p *Proxy) Config(name string) *rest.Config {
	return p.admit(&peer{Client: Client{Name: name}, upstream: p.upstream})
}

// Connect is [Proxy.Config] for a client with a scope or credentials of its own.
func (p *Proxy) Connect(client Client) (*rest.Config, error) {
	up := p.upstream
	if client.As != nil {
		var err error
		if up, err = newUpstream(client.As); err != nil {
			return nil, err
		}
	}
	return p.admit(&peer{Client: client, upstream: up}), nil
}

func (p *Proxy) admit(c *peer) *rest.Config {
	token := rand.Text()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.peers[sha256.Sum256([]byte(token))] = c
	return &rest.Config{Host: p.url, BearerToken: token, TLSClientConfig: rest.TLSClientConfig{CAData: p.ca}, QPS: -1}
}

// Close releases everything that is held and drops every connection.
func (p *Proxy) Close() error {
	err := p.server.Close()
	for _, tap := range p.openTaps() {
		tap.Close()
	}
	p.upstream.close()
	return err
}

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	token, _ := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	p.mu.RLock()
	client := p.peers[sha256.Sum256([]byte(token))]
	p.mu.RUnlock()
	if client == nil {
		refused := refusal{http.StatusUnauthorized, "this proxy serves only the kubeconfigs that it handed out"}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusUnauthorized)
		_, _ = w.Write(refused.json())
		return
	}
	client.upstream.forward(w, r, exchange{proxy: p, client: client})
}

func (p *Proxy) openTaps() []*Tap {
	p.mu.RLock()
	defer p.mu.RUnlock()
	return p.taps
}

// openStreams returns the open watches, and a latch that opens when another starts.
func (p *Proxy) openStreams() ([]*stream, *latch) {
	p.mu.RLock()
	defer p.mu.RUnlock()
	return slices.Collect(maps.Keys(p.streams)), p.streamStarted
}

func (p *Proxy) addStream(s *stream) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.streams[s] = true
	p.streamStarted.open()
	p.streamStarted = newLatch()
}

func (p *Proxy) removeStream(s *stream) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.streams, s)
}

func (p *Proxy) remove(tap *Tap) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.taps = slices.DeleteFunc(slices.Clone(p.taps), func(t *Tap) bool { return t == tap })
}
