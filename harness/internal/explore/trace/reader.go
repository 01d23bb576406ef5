package trace

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/wedge-k8s/wedge/harness/internal/fact"
	"github.com/wedge-k8s/wedge/harness/schedule"
)

const (
	trialWord = "{{trial}}"
	// A matcher's condition is one of the most telling changes, this many.
	tellingChanges = 4
	// An undisturbed trial ends only after a longer silence than this, if the subject is ever silent.
	rest = 2 * time.Second
)

// Reader makes traces. From undisturbed trials it knows which names, facts and moments every trial has.
type Reader struct {
	// subjects are the main subject and its companions.
	subjects []string
	words    map[string]bool
	facts    map[fact.Fact]bool
	usual    map[string]bool
	restless bool
	// Undisturbed holds the traces of those trials.
	Undisturbed []*Trace
}

// NewReader learns from undisturbed trials. The main subject comes first.
func NewReader(subjects []string, undisturbed []Recording) *Reader {
	r := &Reader{subjects: subjects, words: inAll(undisturbed, wordsOf), facts: inAll(undisturbed, factsOf)}
	r.restless = slices.ContainsFunc(undisturbed, r.endsRestless)
	r.usual = inAll(undisturbed, func(recording Recording) map[string]bool {
		ids := map[string]bool{}
		for _, m := range r.Read(recording).Moments {
			ids[m.ID] = true
		}
		return ids
	})
	for _, recording := range undisturbed {
		r.Undisturbed = append(r.Undisturbed, r.Read(recording))
	}
	return r
}

func (r *Reader) endsRestless(recording Recording) bool {
	return len(recording.Messages) == maxMessages || slices.ContainsFunc(recording.Messages, func(m Message) bool {
		return m.Client == r.subjects[0] && recording.Ended.Sub(m.Time) < rest
	})
}

func inAll[T comparable](recordings []Recording, setOf func(Recording) map[T]bool) map[T]bool {
	common := setOf(recordings[0])
	for _, recording := range recordings[1:] {
		set := setOf(recording)
		maps.DeleteFunc(common, func(element T, _ bool) bool { return !set[element] })
	}
	return common
}

func wordsOf(r Recording) map[string]bool {
	words := map[string]bool{}
	for _, m := range r.Messages {
		for word := range strings.SplitSeq(m.Name, "-") {
			words[word] = true
		}
	}
	return words
}

func factsOf(r Recording) map[fact.Fact]bool {
	facts := map[fact.Fact]bool{}
	for _, m := range r.Messages {
		maps.Copy(facts, m.After)
	}
	return facts
}

// Read reduces a recording to its moments.
func (r *Reader) Read(recording Recording) *Trace {
	t := &Trace{Subject: r.subjects[0], Course: recording.Course, Restless: r.restless}
	roles := r.roles(recording)
	roots := rootsOf(recording)
	// earlier holds all that a matcher's skip must count, whether or not it is a moment.
	var earlier []*Moment
	occurrences := map[string]int{}
	for _, message := range recording.Messages {
		m := &Moment{Message: message, Role: roles[message.Client], Root: roots[message.Object()], Changes: r.changes(message), index: len(t.Moments)}
		m.Sent = m.Time.Add(-m.Held)
		if !m.IsEvent() {
			m.Sent = m.Request.Time
		}
		if (m.IsEvent() || m.IsRead()) && !m.OfSubjects() {
			continue
		}
		r.identify(m, recording.Name, earlier)
		if isMoment(m, earlier) {
			m.Signature = m.String()
			kind := m.Signature
			if m.Refused() {
				kind += fmt.Sprint(" refused with ", m.Status)
			}
			occurrences[kind]++
			m.ID = fmt.Sprint(kind, " #", occurrences[kind])
			m.Usual = r.usual[m.ID]
			t.Moments = append(t.Moments, m)
		}
		if !m.Refused() {
			earlier = append(earlier, m)
		}
	}
	t.findWaitsOver()
	return t
}

// isMoment leaves out the opening of watches, lists that fill caches, and events that bring no news.
func isMoment(m *Moment, earlier []*Moment) bool {
	switch {
	case m.Event == "MODIFIED":
		return len(m.Changes) > 0
	case m.IsEvent():
		// A subject may watch one resource twice.
		return m.Event != "ERROR" && !slices.ContainsFunc(earlier, func(e *Moment) bool {
			return e.Client == m.Client && e.Event == m.Event && e.Object() == m.Object() && e.UID == m.UID
		})
	case m.Verb == "list":
		return m.Namespace != ""
	}
	return m.Verb != "watch"
}

// roles takes a client that watches nothing for an actor of the workload.
func (r *Reader) roles(recording Recording) map[string]Role {
	roles := map[string]Role{}
	for _, m := range recording.Messages {
		if m.Verb == "watch" {
			roles[m.Client] = World
		} else if roles[m.Client] != World {
			roles[m.Client] = Workload
		}
	}
	roles["schedule"] = Schedule
	for _, name := range r.subjects {
		roles[name] = Companion
	}
	roles[r.subjects[0]] = Subject
	return roles
}

func rootsOf(recording Recording) map[Object]Object {
	objects := map[types.UID]Object{}
	owners := map[Object]types.UID{}
	for _, m := range recording.Messages {
		if m.UID != "" {
			objects[m.UID] = m.Object()
		}
		if m.Owner != "" {
			owners[m.Object()] = m.Owner
		}
	}
	roots := map[Object]Object{}
	for _, m := range recording.Messages {
		root := m.Object()
		// Owners may form a circle.
		for range len(owners) {
			owner, known := objects[owners[root]]
			if !known {
				break
			}
			root = owner
		}
		roots[m.Object()] = root
	}
	return roots
}

// changes leaves out what may be spelt otherwise in another trial, such as a generated name.
func (r *Reader) changes(m Message) []fact.Change {
	if m.Before == nil || m.After == nil {
		return nil
	}
	return slices.DeleteFunc(fact.Changes(m.Before, m.After), func(c fact.Change) bool { return c.Class > fact.State && !r.facts[c.Fact] })
}

// identify gives a moment its matcher. That says what changes, and not how it is sent, so that it fits other versions of the subject.
func (r *Reader) identify(m *Moment, trial string, earlier []*Moment) {
	name := m.Name
	if m.Verb == "create" {
		name = m.Request.Name
	}
	m.Matcher = schedule.Matcher{Client: m.Client, Verb: m.Verb, Resource: m.Resource, Subresource: m.Subresource, Event: m.Event, Name: r.pattern(name, trial)}
	if m.IsChange() {
		m.Matcher.Verb = "change"
	}
	glob := strings.ReplaceAll(m.Matcher.Name, trialWord, trial)
	var alike []*Moment
	for _, e := range earlier {
		other := e.Matcher
		if other.Client != m.Client || other.Verb != m.Matcher.Verb || other.Resource != m.Resource || other.Event != m.Event {
			continue
		}
		if fits, _ := path.Match(glob, e.Name); (fits || glob == "") && (m.Subresource == "" || m.Subresource == e.Subresource) {
			alike = append(alike, e)
		}
	}
	m.Matcher.Skip = len(alike)
	for i, change := range m.Changes[:min(len(m.Changes), tellingChanges)] {
		same := len(Where(alike, func(e *Moment) bool { return slices.Contains(e.Changes, change) }))
		if i == 0 || same < m.Matcher.Skip {
			m.Matcher.When = change.When()
			m.Matcher.Skip = same
		}
	}
}

// pattern returns a glob for what is called the same in another trial.
func (r *Reader) pattern(name, trial string) string {
	words := strings.Split(name, "-")
	for i, word := range words {
		switch {
		case word == trial:
			words[i] = trialWord
		case word == "" || !r.words[word] || strings.ContainsAny(word, `*?[\`):
			words[i] = "*"
		}
	}
	words = slices.CompactFunc(words, func(a, b string) bool { return a == "*" && b == "*" })
	if glob := strings.Join(words, "-"); glob != "*" {
		return glob
	}
	return ""
}
