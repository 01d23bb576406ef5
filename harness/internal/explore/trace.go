package explore

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/harness/schedule"
)

// recording is the traffic of one undisturbed trial.
type recording struct {
	// name is the word that the trial's objects have in their names.
	name     string
	messages []*proxy.Message
}

// moment is a write, an act, or a watch event that the subject was sent.
type moment struct {
	*proxy.Message
	index int
	// matcher picks the same moment out of another run.
	matcher schedule.Matcher
	// state is what held of the object afterwards, and news what had not before.
	state, news facts
	since       time.Duration
}

// trace is a recording, reduced to what a schedule can act on.
type trace struct {
	subject string
	moments []*moment
}

type objectKey struct{ resource, namespace, name string }

func keyOf(m *proxy.Message) objectKey { return objectKey{m.Resource, m.Namespace, m.Name} }

// newTrace reduces the first recording. The others show which parts of names change from run to run.
func newTrace(subject string, recordings []recording) *trace {
	t := &trace{subject: subject}
	stable := stableWords(recordings)
	// These hold each object as it was last written, and as the subject was last told of it.
	written := map[objectKey]facts{}
	told := map[objectKey]facts{}
	earlier := map[schedule.Matcher][]facts{}
	for _, m := range recordings[0].messages {
		isEvent := m.Kind == proxy.Event && m.Client == subject
		isWrite := m.Kind == proxy.Response && (m.IsWrite() || m.Verb == "act")
		if !isEvent && !isWrite || m.Resource == "events" || m.Resource == "leases" {
			continue
		}
		now := &moment{Message: m, index: len(t.moments), state: factsOf(m.JSON()), since: m.Time.Sub(recordings[0].messages[0].Time)}
		now.matcher = schedule.Matcher{Client: m.Client, Verb: m.Verb, Resource: m.Resource, Subresource: m.Subresource, Event: m.Event}
		body := now.state
		states := told
		name := m.Name
		if isWrite {
			body = factsOf(m.Request.JSON())
			states = written
			name = m.Request.Name
			if m.Verb == "apply" {
				now.matcher.FieldManager = m.FieldManager
			}
		}
		now.matcher.Name = pattern(name, stable)
		now.news = now.state.without(states[keyOf(m)])
		base := now.matcher
		now.matcher.When, now.matcher.Skip = body.distinguish(now.news, earlier[base])
		earlier[base] = append(earlier[base], body)
		if isEvent || m.Status >= http.StatusOK && m.Status < http.StatusMultipleChoices {
			states[keyOf(m)] = now.state
			t.moments = append(t.moments, now)
		}
	}
	return t
}

// stableWords returns the parts of object names that every recording has.
func stableWords(recordings []recording) map[string]bool {
	counts := map[string]int{}
	for i, r := range recordings {
		for _, m := range r.messages {
			for word := range strings.SplitSeq(m.Name, "-") {
				if counts[word] == i && !strings.Contains(word, r.name) {
					counts[word]++
				}
			}
		}
	}
	stable := map[string]bool{}
	for word, n := range counts {
		stable[word] = n == len(recordings)
	}
	return stable
}

// pattern returns a glob for what is called the same in another run.
func pattern(name string, stable map[string]bool) string {
	words := strings.Split(name, "-")
	for i, word := range words {
		if word == "" || !stable[word] || strings.ContainsAny(word, `*?[\`) {
			words[i] = "*"
		}
	}
	words = slices.CompactFunc(words, func(a, b string) bool { return a == "*" && b == "*" })
	if glob := strings.Join(words, "-"); glob != "*" {
		return glob
	}
	return ""
}

func (m *moment) isEvent() bool { return m.Kind == proxy.Event }

// isWrite is true of a write to the API server, and not of an act.
func (m *moment) isWrite() bool { return m.Kind == proxy.Response && m.IsWrite() }

// isBlind reports whether a write changes an object without saying which version of it the writer saw.
func (m *moment) isBlind() bool {
	return m.isWrite() && m.Verb != "create" && !bytes.Contains(m.Request.JSON(), []byte(`esourceVersion"`))
}

func (m *moment) sameWriter(other *moment) bool {
	return m.Client == other.Client && m.FieldManager == other.FieldManager
}

func (m *moment) sameObject(other *moment) bool { return keyOf(m.Message) == keyOf(other.Message) }

// undoes reports whether m takes away something that an earlier write brought.
func (m *moment) undoes(earlier *moment) bool { return len(earlier.news.without(m.state)) > 0 }

// String describes the moment for a person.
func (m *moment) String() string {
	what := strings.TrimSpace(strings.Trim(m.Resource+"/"+m.Subresource, "/") + " " + m.matcher.Name)
	if len(m.news) > 0 && m.Event != "DELETED" {
		what += " (" + plain(m.news[0]) + ")"
	}
	switch {
	case m.isEvent():
		return fmt.Sprintf("the %s event of %s", m.Event, what)
	case m.Verb == "act":
		return fmt.Sprintf("%s's %s", m.Client, m.Name)
	}
	return fmt.Sprintf("%s's %s of %s", m.Client, m.Verb, what)
}

// label names the moment's matcher in a schedule.
func (m *moment) label() string {
	if m.isEvent() {
		return m.Resource + "-" + strings.ToLower(m.Event)
	}
	if m.Verb == "act" {
		return m.Name
	}
	return m.Verb + "-" + m.Resource
}

// where returns the moments that keep accepts.
func where(moments []*moment, keep func(*moment) bool) []*moment {
	return slices.DeleteFunc(slices.Clone(moments), func(m *moment) bool { return !keep(m) })
}

func (t *trace) after(m *moment) []*moment { return t.moments[m.index+1:] }

func (t *trace) before(m *moment) []*moment { return t.moments[:m.index] }

func (t *trace) bySubject(m *moment) bool { return m.isWrite() && m.Client == t.subject }

// watches reports whether the subject is told about a resource.
func (t *trace) watches(resource string) bool {
	return slices.ContainsFunc(t.moments, func(m *moment) bool { return m.isEvent() && m.Resource == resource })
}
