package schedule

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/wedge-k8s/wedge/harness/proxy"
)

// Sentences says each step in plain words, such as "Wait until kueue has made no
// request for 500ms". subject is the name that the word "subject" stands for.
func (s *Schedule) Sentences(subject string) []string {
	var sentences []string
	// lasting holds, by matcher, the steps whose effect goes on, oldest first.
	lasting := map[string][]Step{}
	for _, step := range s.Steps {
		a := step.action()
		var ended Step
		if earlier := lasting[a.target]; len(earlier) > 0 && (a.verb == release || a.verb == expire) {
			ended = earlier[0]
			lasting[a.target] = earlier[1:]
		}
		if step.lasts() {
			lasting[a.target] = append(lasting[a.target], step)
		}
		sentences = append(sentences, s.sentence(step, ended, subject))
	}
	return sentences
}

// sentence says a step, which may end an earlier one.
func (s *Schedule) sentence(step, ended Step, subject string) string {
	a := step.action()
	who := a.target
	if who == mainSubject {
		who = cmp.Or(subject, "the subject")
	}
	switch a.verb {
	case quiet:
		return fmt.Sprintf("Wait until %s has made no request for %s", a.target, cmp.Or(step.For, defaultQuiet))
	case wait:
		return "Wait for " + a.target
	case stop:
		return "Kill " + who
	case start:
		return "Start " + who + " again"
	case restart:
		return "Kill " + who + " and start it again"
	case failover:
		return "Kill the leader of " + who + ", so that its other replica takes over"
	}
	return s.trafficSentence(step, ended)
}

func (s *Schedule) trafficSentence(step, ended Step) string {
	a := step.action()
	m, what := s.Matchers[a.target], s.phrase(a.target)
	isEvent := m.Verb == "watch" && !m.isStream()
	switch a.verb {
	case hold:
		if isEvent {
			return "Hold back " + what + ", and every event behind it"
		}
		return "Hold back " + what
	case holdResponse:
		return "Let " + what + " reach the API server, and hold back the answer"
	case loseResponse:
		return "Let " + what + " reach the API server, and lose the answer"
	case fail:
		return "Answer " + what + " with " + failure(step)
	case delay:
		return fmt.Sprintf("Delay %s by %s", what, step.For)
	case lag:
		return "Serve " + what + " from an API server that has seen nothing since " + s.phrase(step.AsOf)
	case release:
		if step.Status != 0 && ended.HoldResponse != "" {
			return "Replace the answer to " + what + " with " + failure(step)
		}
		if step.Status != 0 {
			return "End the hold of " + what + " by answering with " + failure(step)
		}
		return releaseSentence(ended, what)
	case expire:
		if isEvent {
			return "End the watch with 410 Gone in place of " + what + ", so that its client lists again"
		}
		return "End " + what + " with 410 Gone, so that its client lists again and misses the events in between"
	case await:
		if m.isStream() {
			return "Wait for an event on " + what
		}
		return "Wait for " + what
	case touch:
		return "Add an annotation to the object of " + what + ", which wakes whoever watches it"
	case recreate:
		return "Delete the object of " + what + ", and create it again under the same name"
	}
	return step.String()
}

func failure(step Step) string {
	text := strings.TrimSpace(fmt.Sprintf("%d %s", step.failStatus(), http.StatusText(step.failStatus())))
	switch {
	case step.Times > 1 && step.UntilReleased:
		return fmt.Sprintf("%s, %d times and then from there on", text, step.Times)
	case step.Times > 1:
		return fmt.Sprintf("%s, %d times in a row", text, step.Times)
	case step.UntilReleased:
		return text + ", every time from now on"
	}
	return text
}

func releaseSentence(ended Step, what string) string {
	switch ended.action().verb {
	case holdResponse:
		return "Deliver the answer to " + what
	case fail:
		return "Stop refusing " + what
	case lag:
		return "Let the API server that serves " + what + " catch up"
	}
	return "Release " + what
}

// phrase returns what a matcher selects, as a noun. Where the words alone do
// not tell it from its like, its name follows them.
func (s *Schedule) phrase(name string) string {
	m := s.Matchers[name]
	if m.Says != "" {
		return strings.Join(strings.Fields(m.Says), " ")
	}
	var notes []string
	if m.When != "" || m.After != "" || m.Skip != 0 || m.FieldManager != "" {
		notes = append(notes, strconv.Quote(name))
	}
	if m.Status != 0 {
		notes = append(notes, fmt.Sprintf("answered with %d", m.Status))
	}
	if len(notes) == 0 {
		return m.traffic()
	}
	return m.traffic() + " (" + strings.Join(notes, ", ") + ")"
}

func (m Matcher) traffic() string {
	whose := "a client's"
	if m.Client != "" {
		whose = m.Client + "'s"
	}
	switch {
	case m.Verb == "act":
		return strings.TrimSpace(whose + " action " + m.Name)
	case m.isStream():
		return whose + " watch of " + m.objects()
	case m.Verb == "watch":
		news := map[string]string{"ADDED": "the creation of", "DELETED": "the deletion of", "ERROR": "an error in watching"}
		return fmt.Sprintf("the event that tells %s of %s %s", cmp.Or(m.Client, "a client"), cmp.Or(news[m.Event], "a change to"), m.objects())
	}
	requests := map[string]string{
		"": "request for", "get": "read of", "list": "list of", "create": "creation of", "update": "update of", "patch": "patch of",
		"delete": "deletion of", "deletecollection": "deletion of all",
	}
	return whose + " " + cmp.Or(requests[m.Verb], "write to") + " " + m.objects()
}

// objects names a matcher's objects as kubectl would, as in "jobs.batch/status named a-*".
func (m Matcher) objects() string {
	text := cmp.Or(m.Resource, "objects")
	if m.Group != "" && m.Group != proxy.CoreGroup {
		text += "." + m.Group
	}
	if m.Subresource != "" {
		text += "/" + m.Subresource
	}
	if m.Name != "" {
		text += " named " + m.Name
	}
	if m.Namespace != "" && m.Namespace != trialWord {
		text += " in the namespace " + m.Namespace
	}
	return strings.ReplaceAll(text, trialWord, "<trial>")
}
