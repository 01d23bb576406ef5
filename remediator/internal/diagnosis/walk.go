package diagnosis

import (
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
	"github.com/wedge-k8s/wedge/remediator/internal/rules"
)

// Options say how to judge.
type Options struct {
	rules.Options
	// Rules are those whose findings end a chain.
	Rules []rules.Rule
}

// walk explains objects, each once.
type walk struct {
	Source
	Options
	diagnoses []Diagnosis
	steps     map[objects.Object]*Step
	// open are the objects that are being explained, to which a chain may come back.
	open  map[objects.Object]bool
	cache map[any]any

	known  map[Ref]*Finding
	judged map[ruleScope]bool
}

// ruleScope is a rule's run over a namespace, or over all for "".
type ruleScope struct{ rule, namespace string }

func newWalk(source Source, o Options) *walk {
	if o.Now.IsZero() {
		o.Now = time.Now()
	}
	return &walk{
		Source: source, Options: o, diagnoses: All(),
		steps: map[objects.Object]*Step{}, open: map[objects.Object]bool{}, cache: map[any]any{},
		known: map[Ref]*Finding{}, judged: map[ruleScope]bool{},
	}
}

// explain returns the step for an object, or nil if it waits for nothing.
func (w *walk) explain(o objects.Object) *Step {
	if s, done := w.steps[o]; done {
		return s
	}
	if w.open[o] {
		if !o.Metadata().Deleting() {
			return nil
		}
		return fact(o, "waits in turn for the objects above, so none of them can go first")
	}
	w.open[o] = true
	s := w.firstStep(o)
	delete(w.open, o)
	if s != nil {
		w.settle(s)
	}
	// Pods that are not stuck are many, and quick to look at again.
	if s != nil && s.blocked || o.Kind() != objects.KindPod {
		w.steps[o] = s
	}
	return s
}

func (w *walk) firstStep(o objects.Object) *Step {
	if f := w.knownFinding(o); f != nil {
		return knownStep(o, f)
	}
	kind := o.Kind()
	for i := range w.diagnoses {
		d := &w.diagnoses[i]
		if d.Subject != "" && d.Subject != kind {
			continue
		}
		if s := d.explain(w, o); s != nil {
			s.diagnosis = d
			return s
		}
	}
	return nil
}

// settle works out what follows from a finished step, and puts its overdue causes first.
func (w *walk) settle(s *Step) {
	for _, n := range s.next {
		if !n.settled {
			w.settle(n)
		}
	}
	slices.SortStableFunc(s.next, func(a, b *Step) int { return a.rank() - b.rank() })
	s.overdue = s.fault && !s.due.After(w.Now)
	s.blocked = s.overdue || len(s.next) > 0 && s.next[0].blocked
	if !s.blocked && len(s.next) > maxCauses {
		s.dropped = len(s.next) - maxCauses
		s.next = slices.Clone(s.next[:maxCauses])
	}
	s.settled = true
}

func (s *Step) rank() int {
	switch {
	case s.leftover:
		return 1
	case s.blocked:
		return 0
	}
	return 2
}

// explainAll returns the steps of those objects that wait for something.
func explainAll[T objects.Object](w *walk, all []T) []*Step {
	var steps []*Step
	for _, o := range all {
		if s := w.explain(o); s != nil {
			steps = append(steps, s)
		}
	}
	return steps
}

// blockedOnly keeps the steps that are overdue, or come from one that is.
func blockedOnly(steps []*Step) []*Step {
	return slices.DeleteFunc(steps, func(s *Step) bool { return s == nil || !s.blocked || s.leftover })
}

// firstFew bounds a list of causes that many victims share, which keeps a scan linear.
func firstFew(steps []*Step) []*Step { return slices.Clip(steps[:min(len(steps), 5)]) }

// fault is a step whose state, which began at since, is wrong once it has outlasted the patience.
func (w *walk) fault(o objects.Object, since time.Time, p patience, format string, args ...any) *Step {
	s := fact(o, format, args...)
	s.fault = true
	s.since = since
	s.due = w.after(since, p)
	return s
}

// after returns when the patience with a state that began at since runs out.
// Without a minimum age it has, whatever the skew between clocks.
func (w *walk) after(since time.Time, p patience) time.Time {
	if w.MinAge == 0 {
		return time.Time{}
	}
	const century = 100 * 365 * 24 * time.Hour
	return since.Add(min(w.MinAge, century/time.Duration(p)) * time.Duration(p))
}

// age says how long ago something was, to follow "for".
func (w *walk) age(since time.Time) string {
	if since.IsZero() {
		return "an unknown time"
	}
	return duration.HumanDuration(max(w.Now.Sub(since), 0))
}

// judge runs rules over a namespace, and remembers what they find.
func (w *walk) judge(selected []rules.Rule, namespace string, o rules.Options) ([]*Finding, []error) {
	for _, r := range selected {
		if namespace == "" || r.Subject.API().Namespaced {
			w.judged[ruleScope{r.Name, namespace}] = true
		}
	}
	var findings []*Finding
	all, errs := w.Judge(selected, namespace, o)
	for _, found := range all {
		f := &Finding{Finding: found, Title: found.Title()}
		w.known[Ref{f.Kind, f.Namespace, f.Name}] = f
		findings = append(findings, f)
	}
	return findings, errs
}

// knownFinding returns a rule's finding about the object, or nil.
func (w *walk) knownFinding(o objects.Object) *Finding {
	ref := refOf(o)
	for i := range w.Rules {
		r := &w.Rules[i]
		if r.Subject == ref.Kind && !w.judged[ruleScope{r.Name, ""}] && !w.judged[ruleScope{r.Name, ref.Namespace}] {
			// What cannot be read here is the source's to list as not examined.
			_, _ = w.judge(w.Rules[i:i+1], ref.Namespace, w.Options.Options)
		}
	}
	return w.known[ref]
}

func knownStep(o objects.Object, f *Finding) *Step {
	s := fact(o, "matches the rule %s: %s", f.Rule, strings.Join(f.Evidence, "; "))
	s.fault = true
	s.since = f.Since
	s.known = f
	s.suspected = f.Confidence == rules.Suspected
	s.advice = f.Advice
	if pod, ok := o.(*objects.Pod); ok {
		s.leftover = pod.Finished()
	}
	return s
}
