package proxy_test

import (
	"encoding/binary"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"

	"github.com/wedge-k8s/wedge/harness/proxy"
)

const (
	patience     = 30 * time.Second
	moment       = 100 * time.Millisecond
	protobufType = "application/vnd.kubernetes.protobuf"
	pods         = "/api/v1/namespaces/ns/pods"
)

// echo is an upstream that answers each request with its own body, and feeds
// watches with whatever a test sends. It lets tests choose every byte.
type echo struct {
	*proxy.Proxy
	feed chan []byte

	mu   sync.Mutex
	seen []seen
}

type seen struct{ Method, URI, Body, Authorization string }

func startEcho(t testing.TB) *echo {
	e := &echo{feed: make(chan []byte)}
	server := httptest.NewUnstartedServer(http.HandlerFunc(e.serve))
	server.EnableHTTP2 = true
	server.StartTLS()
	t.Cleanup(server.Close)
	var err error
	e.Proxy, err = proxy.Start(&rest.Config{Host: server.URL, BearerToken: "admin", TLSClientConfig: rest.TLSClientConfig{Insecure: true}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = e.Close() })
	return e
}

func (e *echo) serve(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	e.mu.Lock()
	e.seen = append(e.seen, seen{r.Method, r.URL.RequestURI(), string(body), r.Header.Get("Authorization")})
	e.mu.Unlock()
	w.Header().Set("Content-Type", r.Header.Get("Accept"))
	if !r.URL.Query().Has("watch") {
		var status int
		if _, err := fmt.Sscan(r.Header.Get("Answer-With"), &status); err == nil {
			w.WriteHeader(status)
		}
		_, _ = w.Write(body)
		return
	}
	for {
		_ = http.NewResponseController(w).Flush()
		select {
		case chunk := <-e.feed:
			if chunk == nil {
				return
			}
			_, _ = w.Write(chunk)
		case <-r.Context().Done():
			return
		}
	}
}

func (e *echo) requests() []seen {
	e.mu.Lock()
	defer e.mu.Unlock()
	return append([]seen(nil), e.seen...)
}

type answer struct {
	Status int
	Body   string
	Err    error
}

func open(config *rest.Config, method, path, body string, headers ...string) (*http.Response, error) {
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequest(method, config.Host+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	return client.Do(request)
}

// send makes a request in the background.
func send(config *rest.Config, method, path, body string, headers ...string) chan answer {
	answered := make(chan answer, 1)
	go func() {
		response, err := open(config, method, path, body, headers...)
		if err != nil {
			answered <- answer{Err: err}
			return
		}
		defer response.Body.Close()
		read, err := io.ReadAll(response.Body)
		answered <- answer{response.StatusCode, string(read), err}
	}()
	return answered
}

func newGomega(t testing.TB) *WithT {
	g := NewWithT(t)
	g.SetDefaultEventuallyTimeout(patience)
	g.SetDefaultConsistentlyDuration(moment)
	return g
}

func protobufPod(name string) []byte {
	pod := &corev1.Pod{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
		ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: name}, Spec: corev1.PodSpec{NodeName: "node"},
	}
	raw, err := runtime.Encode(protobuf.NewSerializer(scheme.Scheme, scheme.Scheme), pod)
	if err != nil {
		panic(err)
	}
	return raw
}

// event frames a watch event as the API server does.
func event(contentType, name string) []byte {
	if contentType != protobufType {
		return fmt.Appendf(nil, `{"type":"MODIFIED","object":{"kind":"Pod","metadata":{"name":%q,"namespace":"ns"}}}`+"\n", name)
	}
	raw, err := (&metav1.WatchEvent{Type: "MODIFIED", Object: runtime.RawExtension{Raw: protobufPod(name)}}).Marshal()
	if err != nil {
		panic(err)
	}
	return append(binary.BigEndian.AppendUint32(nil, uint32(len(raw))), raw...)
}

// recorder keeps a tap's messages.
type recorder struct {
	mu       sync.Mutex
	messages []*proxy.Message
}

func (r *recorder) add(m *proxy.Message) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.messages = append(r.messages, m)
}

func (r *recorder) of(kind proxy.Kind) (messages []*proxy.Message) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, m := range r.messages {
		if m.Kind == kind {
			messages = append(messages, m)
		}
	}
	return messages
}
