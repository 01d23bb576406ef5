package proxy

import "path"

// Match selects messages. An empty field selects all, with one exception:
// watches are selected only by the verb "watch".
type Match struct {
	Client string
	// Verb is one of a [Message]'s verbs, or "write" for all that change the cluster.
	Verb string
	// Resource is a plural, such as "pods".
	Resource    string
	Subresource string
	// Name may be a pattern, as in [path.Match].
	Name         string
	FieldManager string
	// Event is a watch event's type, or "*" for any. A watch match without
	// Event and When stands for the stream as a whole.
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
		s.selectsName(m.Name) &&
		(s.When == nil || s.When(m))
}

func (s *Match) selectsTarget(m *Message) bool {
	return (s.Client == "" || s.Client == m.Client) &&
		(s.Resource == "" || s.Resource == m.Resource) &&
		(s.Verb == m.Verb || s.Verb == "" && m.Verb != "watch" || s.Verb == "write" && m.IsWrite())
}

func (s *Match) selectsName(name string) bool {
	if s.Name == "" {
		return true
	}
	ok, _ := path.Match(s.Name, name)
	return ok
}

// IsStream reports whether the match stands for whole watches, not for one event.
func (s *Match) IsStream() bool {
	return s.Verb == "watch" && s.Event == "" && s.When == nil && s.Name == "" && s.After == nil && s.Skip == 0
}
