package trace

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/wedge-k8s/wedge/harness/internal/fact"
	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/harness/schedule"
)

// Role is the part that a client plays in a trial.
type Role int

// The roles.
const (
	// Subject is the main subject, and Companion any further one.
	Subject Role = iota
	Companion
	// Workload is an actor of the workload, such as the user.
	Workload
	// World is whoever else reacts to what it sees: a fake, or a supporting part of Kubernetes.
	World
	// Schedule is the schedule's own client.
	Schedule
)

// Moment is a write or an act, or else a subject's read or a watch event that it was sent.
type Moment struct {
	Message
	Role Role
	// Sent is when it reached the proxy.
	Sent time.Time
	// Changes are what it did to its object, the most telling first.
	Changes []fact.Change
	// Matcher picks the same moment out of another trial.
	Matcher schedule.Matcher
	// Signature is the same for moments that do the same, in any trial. ID also counts which of them this is.
	Signature, ID string
	// Usual says that every undisturbed trial has it.
	Usual bool
	// Root is the object that owns this one's, in the end, or else that itself.
	Root Object

	index int
}

// Object is the address of an object.
type Object struct{ Resource, Namespace, Name string }

// Object returns the object that the message is about.
func (m Message) Object() Object { return Object{m.Resource, m.Namespace, m.Name} }

// IsEvent reports whether the message is a watch event.
func (m Message) IsEvent() bool { return m.Kind == proxy.Event }

// IsRead reports whether the message answers a get or a list.
func (m Message) IsRead() bool { return m.Verb == "get" || m.Verb == "list" }

// IsChange reports whether the message answers an update, a patch or an apply.
func (m Message) IsChange() bool {
	return slices.Contains([]string{"update", "patch", "apply"}, m.Verb)
}

// Refused reports whether a write or an act had no effect.
func (m Message) Refused() bool {
	return !m.IsEvent() && !m.IsRead() && (m.Status < http.StatusOK || m.Status >= http.StatusMultipleChoices)
}

// OfSubjects reports whether the moment is that of the subject or a companion.
func (m *Moment) OfSubjects() bool { return m.Role == Subject || m.Role == Companion }

// IsProgress reports whether the moment is a write of a subject that changed something.
func (m *Moment) IsProgress() bool {
	return m.OfSubjects() && m.IsWrite() && !m.Refused() && (!m.IsChange() || len(m.Changes) > 0)
}

// Deletes reports whether the moment asks for its object's deletion, or tells of it.
func (m *Moment) Deletes() bool {
	return m.Verb == "delete" || m.Event == "DELETED" || len(m.Changes) > 0 && m.Changes[0].Class == fact.Deleting
}

// Undoes reports whether the moment takes back something that an earlier one did.
func (m *Moment) Undoes(earlier *Moment) bool {
	return slices.ContainsFunc(earlier.Changes, func(c fact.Change) bool { return slices.Contains(m.Changes, c.Opposite()) })
}

// Answered returns a matcher for a step that waits until the moment is over, as it was in this trial.
func (m *Moment) Answered() schedule.Matcher {
	matcher := m.Matcher
	if !m.IsEvent() {
		matcher.Status = m.Status
	}
	if m.Refused() {
		matcher.Skip = 0 // It counts those that were accepted.
	}
	return matcher
}

// String describes the moment for a person.
func (m *Moment) String() string {
	what := strings.Trim(m.Resource+"/"+m.Subresource, "/") + " " + strings.ReplaceAll(m.Matcher.Name, trialWord, "<trial>")
	what = strings.TrimSpace(what)
	if len(m.Changes) > 0 {
		what += " (" + m.Changes[0].String() + ")"
	}
	switch {
	case m.IsEvent():
		return fmt.Sprintf("%s's %s event of %s", m.Client, m.Event, what)
	case m.Verb == "act":
		return fmt.Sprintf("%s's %s", m.Client, m.Name)
	}
	return fmt.Sprintf("%s's %s of %s", m.Client, m.Matcher.Verb, what)
}

// Label is a name for the moment's matcher.
func (m *Moment) Label() string {
	switch {
	case m.IsEvent():
		return m.Resource + "-" + strings.ToLower(m.Event)
	case m.Verb == "act":
		return m.Name
	}
	return m.Matcher.Verb + "-" + m.Resource
}
