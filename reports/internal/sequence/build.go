package sequence

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/reports/record"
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
	// objects counts those of each resource.
	objects map[string]int
	// steered says that a schedule ran, and so marked the rows that matter.
	steered bool
}

// Build makes the diagram of a trial. It leaves out reads, events, leases,
// prompt watch events and writes that changed nothing, unless they are marked.
func Build(a *record.Artifacts) *Diagram {
	b := &builder{
		name: a.Name, events: a.Timeline, bodies: make([]object, len(a.Timeline)), histories: histories{},
		requests: map[int]int{}, answers: map[int]int{}, written: map[uint64]bool{}, ordinals: map[string][]objectKey{},
		objects: map[string]int{},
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
	for key := range b.histories {
		b.objects[key.resource]++
	}
	b.events = slices.Clone(b.events)
	for _, i := range b.order() {
		switch e := b.events[i]; e.Kind {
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

// order lists the events by when they took effect. A write's watch event, and
// what a client does about it, can cross the proxy before the write's answer:
// such an answer moves up to that watch event, and takes its time.
func (b *builder) order() []int {
	order := make([]int, len(b.events))
	// place is twice an event's index, which leaves room for another just before it.
	place := make([]int, len(b.events))
	bySeq := map[int]int{}
	for i, e := range b.events {
		order[i] = i
		place[i] = 2 * i
		bySeq[e.Seq] = i
		if h := b.histories[keyOf(e, b.bodies[i])]; h != nil && e.Kind == record.Response {
			first := h.firstSeen[versionOf(b.bodies[i])]
			if watch, ok := bySeq[first]; ok && first > e.Request && b.events[watch].Kind == record.Watch {
				place[i] = 2*watch - 1
				b.events[i].At = b.events[watch].At
			}
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return place[a] - place[b] })
	return order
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
		c.Path = strings.TrimPrefix(c.Path, "metadata.")
		if r.Subresource == "status" || r.Kind == Delivery {
			c.Path = strings.TrimPrefix(c.Path, "status.")
		}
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
		Object: cmp.Or(h.kind, e.Resource), resource: e.Resource, request: e.Request,
		family: text(h.state(h.api(nil), len(h.versions)), "metadata", "generateName"),
		Held:   e.Held, Fault: e.Fault, Fatal: e.Fatal, Witness: e.Witness,
	}
	// The only object of its kind needs no name.
	if h.kind == "" || b.objects[e.Resource] > 1 {
		r.Object = strings.TrimSpace(r.Object + " " + key.name)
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

func (b *builder) watch(i int) {
	e := b.events[i]
	if e.Held == 0 && e.Fault == "" && !e.Fatal && !e.Witness || e.Type == "BOOKMARK" {
		return
	}
	r, h := b.row(Delivery, i)
	r.Verb = e.Type
	r.Revision = h.revision(versionOf(b.bodies[i]))
	if before := h.state(text(b.bodies[i], "apiVersion"), r.Revision-1); before != nil && e.Type == "MODIFIED" {
		r.Changes = diff(before, b.bodies[i], false)
	}
	// A client with two watches of a resource gets each event twice.
	if twin := slices.IndexFunc(b.Rows, func(o Row) bool {
		return r.Fault == "" && o.Kind == Delivery && o.topic == r.topic && o.Verb == r.Verb && o.Revision == r.Revision
	}); twin >= 0 {
		first := &b.Rows[twin]
		first.Fatal = first.Fatal || r.Fatal
		first.Witness = first.Witness || r.Witness
		return
	}
	b.add(r)
	if e.Held > 0 {
		b.Holds = append(b.Holds, Hold{Client: r.Client, Watch: true, From: e.At - e.Held, To: e.At})
	}
}

// incidental says whether writes to a resource only report or authorise the others.
func incidental(resource string) bool {
	return slices.Contains([]string{"events", "leases", "secrets", "serviceaccounts"}, resource) || strings.HasSuffix(resource, "reviews")
}
