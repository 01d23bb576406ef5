package trace

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/wedge-k8s/wedge/harness/internal/fact"
	"github.com/wedge-k8s/wedge/harness/internal/history"
	"github.com/wedge-k8s/wedge/harness/internal/trial"
	"github.com/wedge-k8s/wedge/harness/proxy"
)

// maxMessages bounds the work on a trial whose subject is in a hot loop.
const maxMessages = 1500

// Recording is one trial's traffic, with its bodies taken apart.
type Recording struct {
	// Name is the word that the trial's objects have in their names.
	Name string
	// Messages are the answers and the watch events, in order.
	Messages []Message
	Course   trial.Course
	Ended    time.Time
}

// Message is an answer or a watch event.
type Message struct {
	*proxy.Message
	// Before and After are a matcher's oldObject and newObject. Each is nil if there is none, or it is not known.
	Before, After fact.Set
	// Blind marks a write that does not say which version of the object its writer saw.
	Blind      bool
	UID, Owner types.UID
}

// Record reads a trial's result.
func Record(name string, result trial.Result) Recording {
	r := Recording{Name: name, Course: result.Course, Ended: result.Started.Add(result.Took)}
	past := history.New()
	past.Follow("")
	for _, m := range result.Messages {
		if isRoutine(m) || len(r.Messages) == maxMessages {
			continue
		}
		past.Record(m)
		if m.Kind != proxy.Request {
			r.Messages = append(r.Messages, takeApart(m, past))
		}
	}
	return r
}

func isRoutine(m *proxy.Message) bool {
	return slices.Contains([]string{"events", "leases"}, m.Resource) || strings.HasSuffix(m.Resource, "reviews") || m.Subresource == "token"
}

func takeApart(m *proxy.Message, past *history.History) Message {
	var object metav1.PartialObjectMetadata
	_ = json.Unmarshal(m.JSON(), &object) // A body that is no object has no identity.
	message := Message{Message: m, UID: object.UID}
	if len(object.OwnerReferences) > 0 {
		message.Owner = object.OwnerReferences[0].UID
	}
	sent := m
	if m.Kind == proxy.Response {
		sent = m.Request
		message.Blind = m.IsWrite() && m.Verb != "create" && !bytes.Contains(sent.JSON(), []byte(`esourceVersion"`))
	}
	// Facts go into schedules, which people share.
	if m.Resource == "secrets" || object.Kind == "PartialObjectMetadata" {
		return message
	}
	// A state that is not known has no bytes, and so no facts.
	before, _ := past.Before(sent)
	after, _ := past.After(sent)
	message.Before = fact.OfJSON(before)
	message.After = fact.OfJSON(after)
	return message
}
