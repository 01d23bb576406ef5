package proxy

import (
	"cmp"
	"path"
)

// CoreGroup is how a [Match] names the API group of pods and nodes, which has no name of its own.
const CoreGroup = "core"

// Match selects messages. An empty field selects all, with one exception:
// watches are selected only by the verb "watch".
type Match struct {
	Client string
	// Verb is one of a [Message]'s verbs, "write" for all that change the cluster,
	// or "change" for update, patch and apply. "list" selects streamed lists too.
	Verb string
	// Group is an API group, such as "batch" or [CoreGroup]. It may be a pattern.
	Group string
	// Resource is a plural, such as "pods".
	Resource    string
	Subresource string
	// Namespace and Name may be patterns, as in [path.Match]. A Namespace that
	// is no pattern is looked for even outside the tap's scope.
	Namespace    string
	Name         string
	FieldManager string
	// Event is a watch event's type, or "*" for any. A watch match with no more
	// than Client, Group and Resource stands for the stream as a whole.
	Event string
	// Status selects responses by their HTTP status.
	Status int
	// When is given a request or a watch event, and for [Tap.Await] also the
	// response in place of its request. It must not call the tap.
	When func(*Message) bool
	// After arms the trap only once a request that it selects has been sent on
	// (answered, if it names a status), or such an event has been delivered.
	After *Match
	// Skip is the number of selected messages to let pass first.
	Skip int
}

// Selects reports whether the message fits. It disregards After and Skip,
// which depend on what came before.
func (s *Match) Selects(m *Message) bool {
	return s.selectsTarget(m) &&
		(s.Verb == "watch") == (m.Kind == Event) &&
		(s.Subresource == "" || s.Subresource == m.Subresource) &&
		(s.FieldManager == "" || s.FieldManager == m.FieldManager) &&
		(s.Event == "" || s.Event == "*" || s.Event == m.Event) &&
		(s.Status == 0 || s.Status == m.Status) &&
		(s.Namespace == "" || m.Namespace != "" && fitsPattern(s.Namespace, m.Namespace)) &&
		(s.Name == "" || fitsPattern(s.Name, m.Name)) &&
		(s.When == nil || s.When(m))
}

func (s *Match) selectsTarget(m *Message) bool {
	return (s.Client == "" || s.Client == m.Client) &&
		(s.Group == "" || m.Resource != "" && fitsPattern(s.Group, cmp.Or(m.Group, CoreGroup))) &&
		(s.Resource == "" || s.Resource == m.Resource) &&
		s.selectsVerb(m)
}

func (s *Match) selectsVerb(m *Message) bool {
	switch s.Verb {
	case "":
		return m.Verb != "watch"
	case "write":
		return m.IsWrite()
	case "change":
		return m.Verb == "update" || m.Verb == "patch" || m.Verb == "apply"
	case "list":
		return m.isList()
	}
	return s.Verb == m.Verb
}

func fitsPattern(pattern, name string) bool {
	ok, _ := path.Match(pattern, name)
	return ok
}

// asksFor reports whether the match is explicit enough to select a message
// from outside its tap's scope: a list of all namespaces, or one namespace by name.
func (s *Match) asksFor(m *Message) bool {
	if m.Namespace == "" {
		return s.Verb == "list"
	}
	return s.Namespace == m.Namespace
}

// IsStream reports whether the match stands for whole watches, not for one event.
func (s *Match) IsStream() bool {
	return s.Verb == "watch" && s.Event == "" && s.When == nil && s.Namespace == "" && s.Name == "" && s.After == nil && s.Skip == 0
}
