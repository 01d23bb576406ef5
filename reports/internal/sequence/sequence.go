// Package sequence boils a trial's timeline down to the rows of a sequence
// diagram: who wrote what, what it changed, and what the schedule kept back.
// It knows Kubernetes' conventions, and no subject.
package sequence

import (
	"fmt"
	"slices"
	"time"
)

// Kind says what a [Row] shows.
type Kind string

// The kinds of row.
const (
	// Call is a request with its answer, placed where it was answered.
	Call Kind = "call"
	// Sent is a request that the schedule kept back, placed where it was sent.
	Sent Kind = "sent"
	// Delivery is a watch event reaching a client.
	Delivery Kind = "delivery"
	// Act is something done outside the API server.
	Act  Kind = "act"
	Step Kind = "step"
	Note Kind = "note"
)

// Row is one arrow or remark of a diagram.
type Row struct {
	Kind   Kind
	At     time.Duration
	Client string
	// Manager is the field manager, where it tells a client's controllers apart.
	Manager string
	// Verb is a request's verb or a watch event's type, and Object is as in "Workload train".
	Verb, Object, Subresource string
	// Revision numbers the state of the object that the row made or delivered.
	Revision int
	// Changes are what the write did or, if it is held or refused, what it asks for.
	Changes []Change
	Status  int
	Refused bool
	// Text is a step's or a note's words, or the reason for a refusal.
	Text string
	// Stale explains a write that was made from an old state of its object.
	Stale string
	Held  time.Duration
	Fault string
	// Fatal and Witness are as the timeline marked them.
	Fatal, Witness bool
	// Times counts the alike rows that this one stands for.
	Times int
	// OtherReplicas counts the other replicas to which the same was done, sooner or later.
	OtherReplicas int

	// topic is the same for rows of two trials that do the same to the same object.
	topic    string
	resource string
	// family is the prefix that the object's name shares with the other replicas.
	family string
	// request is the Seq that a Sent row shares with its Call and its Hold.
	request int
}

// Marked says whether the schedule had a hand in the row, or points at it.
func (r Row) Marked() bool { return r.Fatal || r.Witness || r.Held > 0 || r.Fault != "" }

// Title says what the row does, without its details.
func (r Row) Title() string {
	switch {
	case r.Kind == Step || r.Kind == Note:
		return r.Text
	case r.Verb == "act":
		return r.Client + ": " + r.Object
	case r.Kind == Delivery && r.Fault == "expired":
		return fmt.Sprintf("watch of %s expires with 410", r.resource)
	case r.Kind == Delivery:
		return fmt.Sprintf("watch event: %s %s", r.Object, r.Verb)
	case r.Subresource != "":
		return fmt.Sprintf("%s %s of %s", r.Verb, r.Subresource, r.Object)
	}
	return r.Verb + " " + r.Object
}

// Hold is a time during which the schedule kept back a client's request or watch.
type Hold struct {
	Client   string
	Watch    bool
	From, To time.Duration

	request int
}

// Diagram is one trial's rows, in order.
type Diagram struct {
	Rows  []Row
	Holds []Hold
}

// Clients lists those that appear in any of the diagrams, in order of
// appearance, but with the subject last, beside the API server.
func Clients(subject string, diagrams ...*Diagram) []string {
	var clients []string
	for _, d := range diagrams {
		for _, r := range d.Rows {
			if r.Client != "" && !slices.Contains(clients, r.Client) {
				clients = append(clients, r.Client)
			}
		}
	}
	if i := slices.Index(clients, subject); i >= 0 {
		clients = append(slices.Delete(clients, i, i+1), subject)
	}
	return clients
}

// Shorten keeps about limit rows: the marked ones, and those nearest to them
// or to the trial's end. A note stands for each stretch that is left out.
func (d *Diagram) Shorten(limit int) {
	if len(d.Rows) <= limit {
		return
	}
	distance := make([]int, len(d.Rows))
	for i := range distance {
		distance[i] = min(i+limit/8, len(d.Rows)-1-i) + 1
	}
	for i, r := range d.Rows {
		if r.Fatal || r.Witness {
			distance[i] = -2
		} else if r.Marked() || r.Kind == Step || r.Kind == Note {
			distance[i] = min(distance[i], 0)
		}
		if i > 0 {
			distance[i] = min(distance[i], distance[i-1]+1)
		}
	}
	order := make([]int, len(d.Rows))
	for i := len(d.Rows) - 1; i >= 0; i-- {
		order[i] = i
		if i+1 < len(d.Rows) {
			distance[i] = min(distance[i], distance[i+1]+1)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return distance[a] - distance[b] })
	kept := order[:limit]
	slices.Sort(kept)
	var rows []Row
	next := 0
	for _, i := range append(kept, len(d.Rows)) {
		if i > next {
			rows = append(rows, Row{Kind: Note, At: d.Rows[next].At, Times: 1, Text: fmt.Sprintf("%d left out here; the timeline has everything", i-next)})
		}
		next = i + 1
		if i < len(d.Rows) {
			rows = append(rows, d.Rows[i])
		}
	}
	d.Rows = rows
}

// Opening is the index of the first row worth showing: shortly before the
// schedule first has a hand in the trial, or 0 if it has none.
func (d *Diagram) Opening() int {
	first := slices.IndexFunc(d.Rows, func(r Row) bool { return r.Marked() || r.Kind == Step })
	// The last thing that somebody else did is what set the subject off.
	for i := first - 1; i >= max(first-4, 0); i-- {
		if d.Rows[i].Client != "" && d.Rows[i].Client != d.Rows[first].Client {
			return i
		}
	}
	return max(first-1, 0)
}
