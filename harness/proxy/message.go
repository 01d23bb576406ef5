package proxy

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

// Kind says what a [Message] is.
type Kind string

// The kinds of message.
const (
	Request  Kind = "request"
	Response Kind = "response"
	Event    Kind = "watch"
)

// Fault says what a trap did to a response or a watch.
type Fault string

// The faults.
const (
	// Failed is the proxy's own refusal of a request that it never forwarded.
	Failed Fault = "failed"
	// Lost is an answer that the client never got.
	Lost Fault = "lost"
	// Held is an answer that the client got late.
	Held Fault = "held"
	// Stale is a list that was answered with an earlier state of the cluster.
	Stale Fault = "stale"
	// Expired is the ERROR event with which the proxy ended a watch.
	Expired Fault = "expired"
)

// Message is a request, a response or a watch event. It does not change once
// a tap has recorded it.
type Message struct {
	Kind Kind
	Time time.Time
	// Client is the sender of a request, or the receiver of anything else.
	Client string
	// Verb is get, list, watch, create, update, patch, apply, delete,
	// deletecollection, or act for a call of [Tap.Act].
	Verb                                  string
	Group, Version, Resource, Subresource string
	// Name is empty for a collection, and is the prefix in a request that lets the server pick.
	Namespace, Name string
	FieldManager    string
	// PatchType is the media type of a patch or an apply.
	PatchType string
	// StreamedList marks a watch that starts with the objects that exist, which
	// is how client-go lists from 0.35 on. The answer of a server that cannot stream lacks it.
	StreamedList bool
	// Event is a watch event's type, such as MODIFIED.
	Event string
	// Status is a response's HTTP status, or 0 if the request was never answered.
	Status int
	Fault  Fault
	// Held is how long a trap kept back this watch event, or this response's request.
	Held time.Duration
	// Request is the request that a response answers.
	Request *Message

	scope string
	body  *body
}

// JSON returns the body of a write, the answer to one, or a watch event's
// object, as JSON even if it travelled as protobuf. It is nil for anything else.
func (m *Message) JSON() []byte { return m.body.json() }

// IsWrite reports whether the message is a request that changes the cluster, or the answer to one.
func (m *Message) IsWrite() bool { return isWrite(m.Verb) }

func (m *Message) isList() bool { return m.Verb == "list" || m.StreamedList }

func isWrite(verb string) bool {
	return slices.Contains([]string{"create", "update", "patch", "apply", "delete", "deletecollection"}, verb)
}

// String names the message's client, verb and object.
func (m *Message) String() string {
	words := []string{m.Client, m.Verb, m.Event, strings.Trim(m.Resource+"/"+m.Subresource, "/"), m.Name}
	return strings.Join(slices.DeleteFunc(words, func(w string) bool { return w == "" }), " ")
}

// answer returns the response to m, not yet filled in.
func (m *Message) answer() *Message {
	response := *m
	response.Kind = Response
	response.Request = m
	response.body = nil
	return &response
}

// event returns an event of the watch that m opened, not yet filled in.
func (m *Message) event(at time.Time) *Message {
	event := *m
	event.Kind = Event
	event.Time = at
	event.StreamedList = false
	return &event
}

// describe reads a request as the API server will. It returns nil for a
// request that is not about a resource, such as discovery.
func describe(r *http.Request, client Client) *Message {
	m := &Message{Kind: Request, Client: client.Name, scope: client.Scope}
	parts := strings.Split(strings.Trim(r.URL.Path, "/"), "/")
	switch {
	case len(parts) > 2 && parts[0] == "api":
		m.Version, parts = parts[1], parts[2:]
	case len(parts) > 3 && parts[0] == "apis":
		m.Group, m.Version, parts = parts[1], parts[2], parts[3:]
	default:
		return nil
	}
	query := r.URL.Query()
	watch := isSet(query, "watch")
	if len(parts) > 1 && parts[0] == "watch" {
		watch = true
		parts = parts[1:]
	}
	if len(parts) > 2 && parts[0] == "namespaces" && parts[2] != "status" && parts[2] != "finalize" {
		m.Namespace, parts = parts[1], parts[2:]
	}
	parts = append(parts, "", "")
	m.Resource, m.Name, m.Subresource = parts[0], parts[1], parts[2]
	m.Verb = verbOf(r, m.Name, watch)
	m.StreamedList = m.Verb == "watch" && isSet(query, "sendInitialEvents")
	if m.IsWrite() {
		program, _, _ := strings.Cut(r.UserAgent(), "/")
		m.FieldManager = cmp.Or(query.Get("fieldManager"), program)
	}
	if r.Method == http.MethodPatch {
		m.PatchType, _, _ = strings.Cut(r.Header.Get("Content-Type"), ";")
	}
	return m
}

// isSet reads a boolean parameter as the API server does.
func isSet(query url.Values, name string) bool {
	return query.Has(name) && query.Get(name) != "0" && !strings.EqualFold(query.Get(name), "false")
}

func verbOf(r *http.Request, name string, watch bool) string {
	switch r.Method {
	case http.MethodPost:
		return "create"
	case http.MethodPut:
		return "update"
	case http.MethodPatch:
		if strings.HasPrefix(r.Header.Get("Content-Type"), "application/apply-patch") {
			return "apply"
		}
		return "patch"
	case http.MethodDelete:
		if name == "" {
			return "deletecollection"
		}
		return "delete"
	}
	switch {
	case watch:
		return "watch"
	case name == "":
		return "list"
	}
	return "get"
}
