// Package history remembers the versions of objects that pass a tap. From them
// it tells what an object was before a write or a watch event and what it is
// after, whether the write is an update, a patch or an apply.
package history

import (
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/wedge-k8s/wedge/harness/proxy"
)

// maxMessages bounds the memory of a proxy that serves for long. The oldest are forgotten.
const maxMessages = 20_000

var errUnknown = errors.New("the proxy has not seen this object")

// History is safe for concurrent use.
type History struct {
	mu sync.Mutex
	// resources are those that are followed. The empty name stands for all.
	resources map[string]bool
	// states holds messages that carry a whole object.
	states map[view]*proxy.Message
	// before holds, for a write or an event, the state that it started from, or nil if none was known.
	before map[*proxy.Message]*proxy.Message
	kept   []entry
}

// view is a way to look up an object's state: by its version, as a client's
// watch last showed it, or with neither, the newest.
type view struct {
	group, apiVersion, resource, namespace, name string
	version, watcher                             string
}

// entry is a message with the views under which it was stored.
type entry struct {
	message *proxy.Message
	views   []view
}

func views(m *proxy.Message) (newest, watched, exact view) {
	newest = view{group: m.Group, apiVersion: m.Version, resource: m.Resource, namespace: m.Namespace, name: m.Name}
	watched, exact = newest, newest
	watched.watcher = m.Client
	exact.version = VersionOf(m)
	return newest, watched, exact
}

// New returns a history that follows nothing.
func New() *History {
	return &History{resources: map[string]bool{}, states: map[view]*proxy.Message{}, before: map[*proxy.Message]*proxy.Message{}}
}

// Follow adds a resource, or every resource for the empty name.
func (h *History) Follow(resource string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.resources[resource] = true
}

// Record takes the tap's next message.
func (h *History) Record(m *proxy.Message) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !h.resources[m.Resource] && !h.resources[""] || m.Name == "" || m.Kind != proxy.Event && !m.IsWrite() {
		return
	}
	if m.Kind != proxy.Response {
		h.before[m] = h.startOf(m)
	}
	e := entry{message: m}
	if carriesObject(m) {
		e.views = h.store(m)
	}
	h.kept = append(h.kept, e)
	if len(h.kept) > maxMessages {
		h.forgetOldest()
	}
}

func (h *History) store(m *proxy.Message) []view {
	newest, watched, exact := views(m)
	under := []view{exact}
	if m.Kind == proxy.Event {
		under = append(under, watched)
	}
	if known := h.states[newest]; known == nil || number(known) <= number(m) {
		under = append(under, newest)
	}
	for _, v := range under {
		h.states[v] = m
	}
	return under
}

func (h *History) forgetOldest() {
	oldest := h.kept[0]
	h.kept[0] = entry{}
	h.kept = h.kept[1:]
	delete(h.before, oldest.message)
	for _, v := range oldest.views {
		if h.states[v] == oldest.message {
			delete(h.states, v)
		}
	}
}

// startOf returns the state that a write or an event starts from, as its client knows it.
func (h *History) startOf(m *proxy.Message) *proxy.Message {
	newest, watched, exact := views(m)
	switch {
	case m.Kind == proxy.Event:
		return h.states[watched]
	case exact.version != "" && h.states[exact] != nil:
		return h.states[exact]
	case h.states[watched] != nil && h.states[watched].Event != "DELETED":
		return h.states[watched]
	}
	return h.states[newest]
}

// Before returns the object as it was before a write or an event, or no bytes if that creates it.
//
// For a write that is the version that the write names, or else the last that
// the writer's watch showed it, or else the newest. So it is what a controller
// with a stale cache believed. For an event it is the last that the same client was shown.
func (h *History) Before(m *proxy.Message) ([]byte, error) {
	if m.Event == "ADDED" || m.Verb == "create" && m.Subresource == "" {
		return nil, nil
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	start, recorded := h.before[m]
	if !recorded {
		// An event is offered to traps before it is delivered and recorded.
		start = h.startOf(m)
	}
	if start == nil {
		return nil, errUnknown
	}
	return start.JSON(), nil
}

// After returns the whole object as an event shows it or as a write would leave it, or no bytes if that deletes it.
func (h *History) After(m *proxy.Message) ([]byte, error) {
	after, err := h.asWritten(m)
	if err != nil || m.Subresource != "status" {
		return after, err
	}
	// The API server ignores the spec in a write of the status.
	if before, err := h.Before(m); err == nil {
		return withSpecOf(before, after)
	}
	return after, nil
}

// withSpecOf returns an object with the spec of its earlier version.
func withSpecOf(earlier, object []byte) ([]byte, error) {
	var from, to map[string]json.RawMessage
	if err := errors.Join(json.Unmarshal(earlier, &from), json.Unmarshal(object, &to)); err != nil {
		return nil, err
	}
	delete(to, "spec")
	if spec, ok := from["spec"]; ok && to != nil {
		to["spec"] = spec
	}
	return json.Marshal(to)
}

// asWritten is After for an API server that takes every field of a write.
func (h *History) asWritten(m *proxy.Message) ([]byte, error) {
	switch {
	case m.Verb == "delete" || m.Event == "DELETED":
		return nil, nil
	case m.Kind != proxy.Event && (!m.IsWrite() || !wholeObject(m.Subresource)):
		return nil, errors.New("the request does not write an object")
	case m.PatchType == "":
		return m.JSON(), nil
	}
	before, err := h.Before(m)
	if err != nil && m.Verb == "apply" {
		return m.JSON(), nil // It may be creating the object.
	}
	if err != nil {
		return nil, err
	}
	return patched(before, m)
}

// wholeObject reports whether a subresource reads and writes its object, as status does and scale does not.
func wholeObject(subresource string) bool { return subresource == "" || subresource == "status" }

func carriesObject(m *proxy.Message) bool {
	stored := m.Kind == proxy.Response && m.Status < http.StatusMultipleChoices && wholeObject(m.Subresource)
	if !stored && m.Kind != proxy.Event {
		return false
	}
	object := metadataOf(m.JSON())
	return object.ResourceVersion != "" && object.Kind != "PartialObjectMetadata"
}

// VersionOf returns the resource version in a message's body, or "".
func VersionOf(m *proxy.Message) string { return metadataOf(m.JSON()).ResourceVersion }

func number(m *proxy.Message) uint64 {
	n, _ := strconv.ParseUint(VersionOf(m), 10, 64)
	return n
}

// metadataOf is empty for a body that is no object, such as a JSON patch.
func metadataOf(object []byte) (metadata metav1.PartialObjectMetadata) {
	_ = json.Unmarshal(object, &metadata)
	return metadata
}
