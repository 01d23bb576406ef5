package sequence

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/internal/reports/record"
)

// TrialName stands in a diagram for the name that all of a trial's objects share.
const TrialName = "‹trial›"

type builder struct {
	Diagram
	name      string
	events    []record.Event
	bodies    []object
	histories histories
	// requests and answers give a request's index and its response's, by the request's Seq.
	requests, answers map[int]int
	// written has the resource versions that a write has been credited with.
	written map[uint64]bool
	// ordinals tell objects of one resource apart without their random names.
	ordinals map[string][]objectKey
	// steered says that a schedule ran, and so marks the rows that matter.
	steered bool
}

// Build makes the diagram of a trial. It leaves out reads, events, leases,
// prompt watch events and writes that changed nothing, unless they are marked.
func Build(a *record.Artifacts) *Diagram {
	b := &builder{
		name: a.Name, events: a.Timeline, bodies: make([]object, len(a.Timeline)), histories: histories{},
		requests: map[int]int{}, answers: map[int]int{}, written: map[uint64]bool{}, ordinals: map[string][]objectKey{},
	}
	for i, e := range b.events {
		if e.Resource != "secrets" {
			b.bodies[i] = decode(e.Object)
		}
		b.histories.add(e, b.bodies[i])
		switch e.Kind {
		case record.Request:
			b.requests[e.Seq] = i
		case record.Response:
			b.answers[e.Request] = i
		case record.Step:
			b.steered = true
		}
	}
	for i, e := range b.events {
		switch e.Kind {
		case record.Step:
			b.add(Row{Kind: Step, At: e.At, Text: e.Text, topic: e.Text})
		case record.Note:
			b.add(Row{Kind: Note, At: e.At, Text: e.Text, topic: e.Text})
		case record.Request:
			b.request(i)
		case record.Response:
			b.response(i)
		case record.Watch:
			b.watch(i)
		}
	}
	return &b.Diagram
}

// add tidies a row, and counts it with the one before if it repeats that.
func (b *builder) add(r Row) {
	tidy := func(s *string, limit int) {
		if b.name != "" {
			*s = strings.ReplaceAll(*s, b.name, TrialName)
		}
		*s = shorten(*s, limit)
	}
	for _, s := range []*string{&r.Client, &r.Manager, &r.Verb, &r.Object, &r.Subresource, &r.Fault} {
		tidy(s, 120)
	}
	tidy(&r.Text, 400)
	const maxChanges = 24
	r.Changes = r.Changes[:min(len(r.Changes), maxChanges)]
	for i := range r.Changes {
		c := &r.Changes[i]
		c.Path = strings.TrimPrefix(strings.TrimPrefix(c.Path, "metadata."), cmp.Or(r.Subresource, "metadata")+".")
		for _, s := range []*string{&c.Path, &c.From, &c.To} {
			tidy(s, 120)
		}
	}
	r.Times = 1
	if n := len(b.Rows); n > 0 && !r.Marked() {
		last := &b.Rows[n-1]
		if !last.Marked() && last.Kind == r.Kind && last.topic == r.topic && last.Status == r.Status && slices.Equal(last.Changes, r.Changes) {
			last.Times++
			return
		}
	}
	b.Rows = append(b.Rows, r)
}

// row starts the row of an event, and finds its object's history, which may be empty.
func (b *builder) row(kind Kind, i int) (Row, *history) {
	e := b.events[i]
	key := keyOf(e, b.bodies[i])
	h := cmp.Or(b.histories[key], &history{})
	r := Row{
		Kind: kind, At: e.At, Client: e.Client, Verb: e.Verb, Subresource: e.Subresource,
		Object: strings.TrimSpace(cmp.Or(h.kind, e.Resource) + " " + key.name),
		Held:   e.Held, Fault: e.Fault, Fatal: e.Fatal, Witness: e.Witness,
	}
	if e.Verb == "apply" && e.FieldManager != e.Client {
		r.Manager = e.FieldManager
	}
	if e.Verb == "act" {
		r.topic = strings.ReplaceAll(e.Client+" "+e.Name, b.name, "")
		return r, h
	}
	if !slices.Contains(b.ordinals[e.Resource], key) {
		b.ordinals[e.Resource] = append(b.ordinals[e.Resource], key)
	}
	r.topic = fmt.Sprintln(e.Client, r.Manager, e.Verb == "create", e.Verb == "delete", e.Resource, e.Subresource, slices.Index(b.ordinals[e.Resource], key))
	return r, h
}

// request shows a request where it was sent, if it was then kept back.
func (b *builder) request(i int) {
	e := b.events[i]
	answer, ok := b.answers[e.Seq]
	if !ok || b.events[answer].Held == 0 {
		return
	}
	r, h := b.row(Sent, i)
	r.Held = b.events[answer].Held
	if e.Verb != "create" && e.Verb != "delete" {
		// Against what the client knew, the write shows what it meant to do.
		r.Changes = b.asked(i, h, cmp.Or(h.watched(e.Client, e.Seq), h.current(e.Seq)))
	}
	if seen, now := h.watched(e.Client, e.Seq), h.current(e.Seq); seen > 0 && seen < now {
		r.Stale = fmt.Sprintf("From a stale cache: its watch has shown rev %d, but the object is at rev %d.", seen, now)
	}
	b.add(r)
	b.Holds = append(b.Holds, Hold{Client: r.Client, From: e.At, To: b.events[answer].At})
}

// asked is what a request's body would change in a revision.
func (b *builder) asked(i int, h *history, revision int) []Change {
	body := b.bodies[i]
	if body == nil {
		return nil
	}
	changes := diff(h.state(h.api(body), revision), body, b.events[i].Verb != "update")
	return slices.DeleteFunc(changes, func(c Change) bool {
		return c.Path == "metadata.name" || c.Path == "metadata.namespace" ||
			b.events[i].Subresource == "status" && !strings.HasPrefix(c.Path, "status.")
	})
}

func (b *builder) response(i int) {
	e := b.events[i]
	marked := e.Fatal || e.Witness || e.Held > 0 || e.Fault != ""
	if !marked && (chatter(e.Resource) || slices.Contains([]string{"get", "list", "watch"}, e.Verb)) {
		return
	}
	r, h := b.row(Call, i)
	r.Status, r.Text = e.Status, e.Text
	r.Refused = e.Status >= 400 || e.Status == 0 && e.Text != ""
	sent, hasRequest := b.requests[e.Request]
	version, landedOn := versionOf(b.bodies[i]), h.current(e.Seq)
	switch {
	case e.Verb == "act":
		r.Kind = Act
	case r.Refused:
		if hasRequest && marked && e.Verb != "create" && e.Verb != "delete" {
			r.Changes = b.asked(sent, h, landedOn)
		}
	case e.Verb == "update" || e.Verb == "patch" || e.Verb == "apply" || e.Verb == "delete":
		// An answer with a version that is already known means that nothing was written.
		if fresh := version != 0 && !b.written[version] && (!hasRequest || h.firstSeen[version] > e.Request); fresh {
			r.Revision = h.revision(version)
			landedOn = r.Revision - 1
			if before := h.state(text(b.bodies[i], "apiVersion"), landedOn); before != nil {
				r.Changes = diff(before, b.bodies[i], false)
			} else if hasRequest && e.Verb != "delete" {
				r.Changes = b.asked(sent, h, 0)
			}
			b.written[version] = true
		} else if version == 0 && hasRequest && e.Verb != "delete" {
			r.Changes = b.asked(sent, h, landedOn)
		}
		if len(r.Changes) == 0 && e.Verb != "delete" {
			if !marked {
				return
			}
			r.Text = "changed nothing"
		}
	case e.Verb == "create" && version != 0:
		r.Revision, b.written[version] = h.revision(version), true
	}
	if hasRequest && (marked || !b.steered && !r.Refused) {
		r.Stale = b.staleness(sent, h, landedOn, r.Refused)
	}
	b.add(r)
}

// staleness explains a write whose object moved on from what the client had been shown.
func (b *builder) staleness(sent int, h *history, landedOn int, refused bool) string {
	e := b.events[sent]
	based, seen := h.revision(versionOf(b.bodies[sent])), h.watched(e.Client, e.Seq)
	guarded := bytes.Contains(e.Object, []byte(`resourceVersion"`)) && !bytes.Contains(e.Object, []byte(`"resourceVersion":""`))
	switch {
	case refused && based > 0 && based < landedOn:
		return fmt.Sprintf("It carries the resourceVersion of rev %d, and the object is at rev %d.", based, landedOn)
	case !refused && !guarded && len(e.Object) > 0 && seen > 0 && seen < landedOn:
		return fmt.Sprintf("Sent having watched up to rev %d, it lands on rev %d: it carries no resourceVersion.", seen, landedOn)
	}
	return ""
}

func (b *builder) watch(i int) {
	e := b.events[i]
	if e.Held == 0 && !e.Fatal && !e.Witness || e.Type == "BOOKMARK" {
		return
	}
	r, h := b.row(Delivery, i)
	r.Verb, r.Revision = e.Type, h.revision(versionOf(b.bodies[i]))
	if before := h.state(text(b.bodies[i], "apiVersion"), r.Revision-1); before != nil && e.Type == "MODIFIED" {
		r.Changes = diff(before, b.bodies[i], false)
	}
	b.add(r)
	if e.Held > 0 {
		b.Holds = append(b.Holds, Hold{Client: r.Client, Watch: true, From: e.At - e.Held, To: e.At})
	}
}

// chatter says whether writes to a resource only report or authorise the others.
func chatter(resource string) bool {
	return slices.Contains([]string{"events", "leases", "secrets", "serviceaccounts"}, resource) || strings.HasSuffix(resource, "reviews")
}
