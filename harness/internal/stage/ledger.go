package stage

import (
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/wedge-k8s/wedge/harness/proxy"
)

// maxWrites is how many of the latest answers to writes a ledger keeps.
const maxWrites = 5_000

// ledger sums up all of a trial's traffic. The timeline stops when it is full,
// so cleaning up and judging rest on the ledger instead.
type ledger struct {
	mu      sync.Mutex
	objects []*trackedObject
	byKey   map[objectRef]*trackedObject
	writes  []*proxy.Message
	clients map[string]bool
}

// trackedObject is an object that the trial has written or been told of.
type trackedObject struct {
	// ref has the version last used, in which the subject sees the object.
	ref objectRef
	// creations counts the signs that it was made during the trial. An object that is made again has more.
	creations int
}

func newLedger() *ledger {
	return &ledger{byKey: map[objectRef]*trackedObject{}, clients: map[string]bool{}}
}

func (l *ledger) add(m *proxy.Message, namespace string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.clients[m.Client] = true
	if m.Kind == proxy.Response && ChangesState(m) {
		l.writes = append(l.writes, m)
		l.writes = l.writes[max(len(l.writes)-maxWrites, 0):]
	}
	if m.Kind == proxy.Event || m.IsWrite() && succeeded(m) {
		l.track(m, namespace)
	}
}

func (l *ledger) track(m *proxy.Message, namespace string) {
	if m.Name == "" || m.Resource == "" || m.Resource == "events" || strings.HasSuffix(m.Resource, "reviews") {
		return
	}
	key := refOf(m)
	key.resource.Version = ""
	object := l.byKey[key]
	if object == nil {
		object = &trackedObject{}
		l.byKey[key] = object
		l.objects = append(l.objects, object)
	}
	object.ref = refOf(m)
	created := m.Status == http.StatusCreated && m.Subresource == "" && m.Resource != "namespaces"
	appeared := m.Event == "ADDED" && m.Namespace == namespace
	if created || appeared {
		object.creations++
	}
}

// tracked returns the objects in the order in which they were first seen.
func (l *ledger) tracked() []trackedObject {
	l.mu.Lock()
	defer l.mu.Unlock()
	objects := make([]trackedObject, len(l.objects))
	for i, object := range l.objects {
		objects[i] = *object
	}
	return objects
}

// Writes returns the latest answers to the trial's writes, oldest first. Events and Leases are left out.
func (s *Stage) Writes() []*proxy.Message {
	s.ledger.mu.Lock()
	defer s.ledger.mu.Unlock()
	return slices.Clone(s.ledger.writes)
}

// HasHeard reports whether a client has had any traffic in this trial.
func (s *Stage) HasHeard(client string) bool {
	s.ledger.mu.Lock()
	defer s.ledger.mu.Unlock()
	return s.ledger.clients[client]
}

// ChangesState reports whether a message is about a write other than routine bookkeeping.
func ChangesState(m *proxy.Message) bool {
	return m.IsWrite() && m.Resource != "events" && m.Resource != "leases"
}

func succeeded(m *proxy.Message) bool {
	return m.Kind == proxy.Response && m.Status >= http.StatusOK && m.Status < http.StatusMultipleChoices
}
