package stage

import (
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/reports/record"
)

// maxEntries bounds the memory of a trial whose subject is in a hot loop.
const maxEntries = 20_000

// Timeline is what happened in a trial, in order.
type Timeline struct {
	began time.Time

	mu      sync.Mutex
	entries []entry
	full    bool
	changed chan struct{}
	// changedAt is the time of the last write or act.
	changedAt time.Time
}

// entry is a message, or else a step or a note.
type entry struct {
	message *proxy.Message
	kind    record.EventKind
	text    string
	at      time.Time
}

func newTimeline() *Timeline {
	return &Timeline{began: time.Now(), changedAt: time.Now(), changed: make(chan struct{})}
}

func (t *Timeline) add(m *proxy.Message) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case len(t.entries) < maxEntries:
		t.entries = append(t.entries, entry{message: m, at: time.Now()})
	case !t.full:
		t.full = true
		t.entries = append(t.entries, entry{kind: record.Note, text: "the timeline is full: no more traffic is recorded", at: time.Now()})
	}
	if succeeded(m) && (ChangesState(m) || m.Verb == "act") {
		close(t.changed)
		t.changed = make(chan struct{})
		t.changedAt = time.Now()
	}
}

// Say adds a step or a note.
func (t *Timeline) Say(kind record.EventKind, text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.entries = append(t.entries, entry{kind: kind, text: text, at: time.Now()})
}

// Changed is closed at the next write or act.
func (t *Timeline) Changed() <-chan struct{} {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.changed
}

func (t *Timeline) quietFor() time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	return time.Since(t.changedAt)
}

// Messages returns the traffic so far.
func (t *Timeline) Messages() []*proxy.Message {
	t.mu.Lock()
	defer t.mu.Unlock()
	messages := make([]*proxy.Message, 0, len(t.entries))
	for _, e := range t.entries {
		if e.message != nil {
			messages = append(messages, e.message)
		}
	}
	return messages
}

// Steps returns when each step of the schedule fired or timed out.
func (t *Timeline) Steps() (times []time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, e := range t.entries {
		if e.kind == record.Step {
			times = append(times, e.at)
		}
	}
	return times
}

// Past is a timeline that no longer grows.
type Past struct {
	began   time.Time
	entries []entry
}

// Copy returns the timeline so far.
func (t *Timeline) Copy() Past {
	t.mu.Lock()
	defer t.mu.Unlock()
	return Past{t.began, slices.Clone(t.entries)}
}

// Events returns the timeline as it is stored, with the given messages marked.
func (p Past) Events(witness []*proxy.Message, fatal *proxy.Message) []record.Event {
	events := make([]record.Event, len(p.entries))
	requests := map[*proxy.Message]int{}
	for i, e := range p.entries {
		events[i] = record.Event{Kind: e.kind, Text: e.text}
		if m := e.message; m != nil {
			requests[m] = i + 1
			events[i] = eventOf(m)
			events[i].Request = requests[m.Request]
			events[i].Witness = slices.Contains(witness, m)
			events[i].Fatal = m == fatal
		}
		events[i].Seq = i + 1
		events[i].At = e.at.Sub(p.began)
	}
	return events
}

func eventOf(m *proxy.Message) record.Event {
	event := record.Event{
		Kind: record.EventKind(m.Kind), Client: m.Client, Verb: m.Verb, Group: m.Group, Resource: m.Resource,
		Subresource: m.Subresource, Namespace: m.Namespace, Name: m.Name, FieldManager: m.FieldManager,
		Type: m.Event, Status: m.Status, Held: m.Held, Fault: string(m.Fault),
	}
	switch {
	case m.Kind == proxy.Response && m.Status == 0:
		event.Text = "never answered"
	case confidential(m.Resource, m.Subresource):
	case m.Kind == proxy.Response && !succeeded(m):
		var refusal struct{ Message string }
		_ = json.Unmarshal(m.JSON(), &refusal)
		event.Text = refusal.Message
	default:
		event.Object = withoutManagedFields(m.JSON())
	}
	return event
}

// confidential reports whether bodies of this resource may hold credentials.
func confidential(resource, subresource string) bool {
	return subresource == "token" || slices.Contains([]string{"secrets", "tokenreviews", "certificatesigningrequests"}, resource)
}

func withoutManagedFields(raw []byte) json.RawMessage {
	var object, metadata map[string]json.RawMessage
	if json.Unmarshal(raw, &object) != nil || json.Unmarshal(object["metadata"], &metadata) != nil || metadata["managedFields"] == nil {
		return raw
	}
	delete(metadata, "managedFields")
	object["metadata"], _ = json.Marshal(metadata)
	trimmed, _ := json.Marshal(object)
	return trimmed
}
