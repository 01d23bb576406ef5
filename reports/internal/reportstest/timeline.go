package reportstest

import (
	"fmt"
	"time"

	"github.com/wedge-k8s/wedge/reports/record"
)

// Timeline is a trial's traffic being made up. It is all about one Widget.
type Timeline struct {
	record.Artifacts
	version int
}

// Add appends an event a millisecond after the last, and returns it to be changed until the next call.
func (t *Timeline) Add(e record.Event) *record.Event {
	e.Seq = len(t.Timeline) + 1
	e.At = time.Duration(e.Seq) * time.Millisecond
	if e.Client != "" && e.Resource == "" && e.Verb != "act" {
		e.Resource = "widgets"
		e.Name = "w"
	}
	t.Timeline = append(t.Timeline, e)
	return &t.Timeline[e.Seq-1]
}

// Widget is the object at a resource version, or with none for 0. Fields is JSON without its braces.
func Widget(version int, fields string) []byte {
	metadata := `"name":"w"`
	if version > 0 {
		metadata += fmt.Sprintf(`,"resourceVersion":"%d"`, 100+version)
	}
	return fmt.Appendf(nil, `{"apiVersion":"v1","kind":"Widget","metadata":{%s},%s}`, metadata, fields)
}

// Send records a patch's request, based on a version or on none, and returns its Seq.
func (t *Timeline) Send(client string, version int, fields string) int {
	return t.Add(record.Event{Kind: record.Request, Client: client, Verb: "patch", Object: Widget(version, fields)}).Seq
}

// Accept answers a request with the object's next version.
func (t *Timeline) Accept(request int, fields string) *record.Event {
	t.version++
	return t.Add(record.Event{Kind: record.Response, Request: request, Client: t.Timeline[request-1].Client, Verb: "patch", Status: 200, Object: Widget(t.version, fields)})
}

// Write records a patch that is accepted at once.
func (t *Timeline) Write(client, fields string) *record.Event {
	return t.Accept(t.Send(client, 0, fields), fields)
}

// Race is a trial in which kueue's late write undoes a reset or, if guarded, is refused.
func Race(guarded bool) *record.Artifacts {
	state := func(s string) string { return fmt.Sprintf(`"status":{"state":%q}`, s) }
	t := &Timeline{Artifacts: record.Artifacts{Name: "trial-1", Objects: []byte("kind: List\n"), Log: []byte("a log line\n")}}
	t.Write("user", state("New"))
	t.Write("autoscaler", state("Failed"))
	t.Add(record.Event{Kind: record.Watch, Client: "kueue", Verb: "watch", Type: "MODIFIED", Object: Widget(2, state("Failed"))})
	based := 0
	if guarded {
		based = 2
	}
	late := t.Send("kueue", based, state("Retry"))
	t.Add(record.Event{Kind: record.Step, Text: "step 1: hold write"})
	t.Write("kueue", state("Pending"))
	if guarded {
		t.Add(record.Event{Kind: record.Response, Request: late, Client: "kueue", Verb: "patch", Status: 409, Text: "conflict", Held: 4 * time.Millisecond, Witness: true})
		t.Write("kueue", state("Ready"))
	} else {
		e := t.Accept(late, state("Retry"))
		e.Held = 4 * time.Millisecond
		e.Fatal = true
	}
	t.Add(record.Event{Kind: record.Step, Text: "step 2: release write"})
	return &t.Artifacts
}
