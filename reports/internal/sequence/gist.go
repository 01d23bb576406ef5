package sequence

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/wedge-k8s/wedge/reports/record"
)

const digits = "0123456789"

// evident matches the steps whose effect the arrows and holds already show.
var evident = regexp.MustCompile(`^step \d+: (hold|release|await|quiet|touch|wait|delay|fail|lose)`)

// Gist is the diagram less all that is not the race. It drops the runner's
// notes and controllers' upkeep, and shows what befell several replicas once.
// If a schedule ran, it also drops the set-up, the steps that the arrows show
// anyway, and holds that nothing overtook.
func (d *Diagram) Gist(subject string) *Diagram {
	gist := &Diagram{Holds: slices.Clone(d.Holds)}
	opening := d.Opening()
	raced := map[string]bool{}
	for _, r := range d.Rows {
		if r.Marked() {
			raced[r.resource] = true
		}
	}
	for i, r := range d.Rows {
		switch {
		case i < opening && r.Kind != Act, r.Kind == Note, r.Kind == Step && evident.MatchString(r.Text):
			continue
		case r.Kind == Call && !r.Marked() && (r.heartbeat() || !raced[r.resource] && r.upkeep()):
			continue
		case r.Kind == Call && r.Verb == "create" && !r.Marked() && (r.Client != subject || raced[r.resource]):
			// A new object's content matters only where it is all that the subject shows of itself.
			r.Changes = nil
		}
		if !gist.fold(r) {
			gist.Rows = append(gist.Rows, r)
		}
	}
	// A conflict is routine, unless it keeps coming.
	const persistent = 4
	gist.Rows = slices.DeleteFunc(gist.Rows, func(r Row) bool { return r.Status == http.StatusConflict && !r.Marked() && r.Times < persistent })
	for i := len(gist.Rows) - 2; i >= 0; i-- {
		if sent, next := gist.Rows[i], &gist.Rows[i+1]; sent.Kind == Sent && next.request == sent.request && !next.Fatal && !next.Witness {
			next.Held = 0
			gist.Rows = slices.Delete(gist.Rows, i, i+1)
			gist.Holds = slices.DeleteFunc(gist.Holds, func(h Hold) bool { return h.request == sent.request })
		}
	}
	return gist
}

// heartbeat says whether a write only renews a message.
func (r Row) heartbeat() bool {
	return len(r.Changes) == 1 && strings.HasSuffix(r.Changes[0].Path, ".message") && varies(r.Changes[0].From, r.Changes[0].To)
}

// upkeep says whether a write only keeps count of other objects, or passes on their ownership.
func (r Row) upkeep() bool {
	if r.Subresource == "status" && slices.Contains([]string{"deployments", "replicasets", "daemonsets", "statefulsets"}, r.resource) {
		return true
	}
	return len(r.Changes) > 0 && !slices.ContainsFunc(r.Changes, func(c Change) bool {
		counts := r.Subresource == "status" && strings.Trim(c.From+c.To, digits) == ""
		return !counts && !strings.HasPrefix(c.Path, "ownerReferences")
	})
}

// fold counts a write with an earlier one that was refused alike, or that did the same to another replica.
func (d *Diagram) fold(r Row) bool {
	untouched := func(r Row) bool { return r.Kind == Call && r.Held == 0 && r.Fault == "" }
	for i := range d.Rows {
		first := &d.Rows[i]
		switch {
		case !untouched(r) || !untouched(*first) || first.Client != r.Client || first.Verb != r.Verb || first.Subresource != r.Subresource || first.Status != r.Status:
			continue
		case r.Refused && first.topic == r.topic && first.Text == r.Text && (r.Status != http.StatusConflict || !r.Marked() && !first.Marked()):
			first.Times += r.Times
			if first.Changes == nil {
				first.Changes = r.Changes
			}
		case r.family != "" && first.family == r.family && first.topic != r.topic && slices.EqualFunc(first.Changes, r.Changes, alike):
			first.OtherReplicas++
		default:
			continue
		}
		first.Fatal = first.Fatal || r.Fatal
		first.Witness = first.Witness || r.Witness
		return true
	}
	return false
}

func alike(a, b Change) bool { return a.Path == b.Path && (a.To == b.To || varies(a.To, b.To)) }

// varies says whether both values have digits, as times, addresses and IDs do.
func varies(a, b string) bool {
	return strings.ContainsAny(a, digits) && strings.ContainsAny(b, digits)
}

// Description is what a schedule says of itself, if anything.
func Description(s *record.Schedule) string {
	var fields struct{ Description string }
	if s == nil || yaml.Unmarshal([]byte(s.YAML), &fields) != nil {
		return ""
	}
	return fields.Description
}
