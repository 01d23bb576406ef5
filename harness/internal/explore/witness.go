package explore

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/wedge-k8s/wedge/harness/internal/explore/idea"
	"github.com/wedge-k8s/wedge/harness/internal/explore/trace"
	"github.com/wedge-k8s/wedge/harness/schedule"
)

// leavesAnObject holds for a write that is accepted and is no deletion.
const leavesAnObject = "has(response.metadata.uid) && newObject != null"

// witnessing gives a schedule its witness, from a trial in which it struck.
type witnessing struct {
	schedule.Schedule
	hit *trace.Trace
	// since names the matcher after which the fault has had its effect. It may be empty.
	since string
}

// withWitness returns the schedule with a witness of two parts: that the fault
// took its place in the traffic, and that afterwards the subjects did what they never do when stuck.
func (s *search) withWitness(candidate schedule.Schedule, hit *trace.Trace) schedule.Schedule {
	w := &witnessing{Schedule: withSteps(candidate, candidate.Steps), hit: hit}
	w.witnessFault()
	w.witnessNewLists(s.Subjects[0])
	w.witnessRecovery(s.reader.Undisturbed[0])
	if len(w.Witness) == 0 && w.since != "" {
		w.Witness = []string{w.since}
	}
	return w.Schedule
}

func (w *witnessing) add(label string, matcher schedule.Matcher) string {
	name := idea.Declare(&w.Schedule, label, matcher)
	w.Witness = append(w.Witness, name)
	return name
}

// witnessFault looks at the last step that steers the fatal matcher, or else at the last that steers any.
func (w *witnessing) witnessFault() {
	at := -1
	for i, st := range w.Steps {
		target := steered(st)
		if target != "" && !isWholeWatch(w.Matchers[target]) && (at < 0 || target == w.Fatal || steered(w.Steps[at]) != w.Fatal) {
			at = i
		}
	}
	if at < 0 {
		if first := slices.IndexFunc(w.Steps, func(st step) bool { return st.Await != "" }); first >= 0 {
			w.since = w.Steps[first].Await
		}
		return
	}
	st, name := w.Steps[at], steered(w.Steps[at])
	again := w.Matchers[name]
	again.Skip = 0
	again.Says = ""
	end := at + slices.IndexFunc(w.Steps[at:], func(later step) bool { return later.Release == name })
	switch {
	case st.Fail != "":
		again.Status = cmp.Or(st.Status, http.StatusInternalServerError)
		w.since = w.add("refused", again)
	case st.Hold == "":
		w.since = name
	case end < at || slices.ContainsFunc(w.Steps[at:end], func(between step) bool { return between.Restart+between.Failover != "" }):
		// What was held may never be passed on.
	default:
		w.since = name
		if again.After = w.overtaker(at, end); again.After != "" {
			w.since = again.After
			w.add("too-late", again)
		}
	}
}

func isWholeWatch(m schedule.Matcher) bool {
	return m == schedule.Matcher{Client: m.Client, Verb: "watch", Group: m.Group, Resource: m.Resource, Says: m.Says}
}

// overtaker names something that happened between two steps, and that any version of the subject should see happen there.
func (w *witnessing) overtaker(hold, release int) string {
	for _, st := range slices.Backward(w.Steps[hold:release]) {
		if st.Await != "" {
			return st.Await
		}
	}
	if release > len(w.hit.Steps) {
		return ""
	}
	between := trace.Where(w.hit.Moments, func(m *trace.Moment) bool {
		return m.Usual && !m.Refused() && !m.IsRead() && m.Time.After(w.hit.Steps[hold]) && m.Time.Before(w.hit.Steps[release-1])
	})
	m := cmp.Or(trace.Last(between, func(m *trace.Moment) bool { return m.Role == trace.Workload }), trace.First(between, func(*trace.Moment) bool { return true }))
	if m == nil {
		return ""
	}
	return idea.Declare(&w.Schedule, m.Label(), idea.Said(m, m.Answered()))
}

// witnessNewLists shows that whoever was restarted, or lost a watch, has read the cluster again.
func (w *witnessing) witnessNewLists(subject string) {
	for _, st := range w.Steps {
		list := schedule.Matcher{Client: st.Restart + st.Start, Verb: "list", After: w.since}
		if st.Expire != "" {
			list.Client = w.Matchers[st.Expire].Client
			list.Resource = w.Matchers[st.Expire].Resource
		}
		if list.Client == "subject" {
			list.Client = subject
		}
		if list.Client != "" {
			name := w.add("listed-again", list)
			w.since = cmp.Or(w.since, name)
			return
		}
	}
}

// witnessRecovery asks for one of the last writes before the victim gets through, which the stuck trial lacks.
// It says only who writes to what, since another version may write other things.
func (w *witnessing) witnessRecovery(undisturbed *trace.Trace) {
	const lastWrites = 3
	progress := trace.Where(undisturbed.Moments, func(m *trace.Moment) bool { return m.IsProgress() && m.Sent.Before(undisturbed.Through) })
	lacking := w.hit.Lacks(undisturbed)
	m := trace.Last(progress[max(len(progress)-lastWrites, 0):], func(m *trace.Moment) bool { return slices.Contains(lacking, m) })
	if m == nil {
		return
	}
	recovery := schedule.Matcher{Client: m.Client, Verb: m.Matcher.Verb, Resource: m.Resource, Name: m.Matcher.Name, Status: m.Status, After: w.since}
	switch {
	case m.Verb == "create" && m.Subresource == "":
		// A fix may take over the object that is there, in place of making another.
		recovery.Verb = "write"
		recovery.Status = 0
		recovery.When = leavesAnObject
	case !m.IsChange():
		recovery.Subresource = m.Subresource
	}
	w.add("recovered", recovery)
}
