package diagnosis

import (
	"cmp"
	"slices"
	"time"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
	"github.com/wedge-k8s/wedge/remediator/internal/rules"
)

// Finding is a rule's finding or a diagnosis's, in the form of unwedge.findings/v1.
type Finding struct {
	rules.Finding
	Title string `json:"title"`
	// Group is the API group of the object's kind.
	Group     string   `json:"group,omitempty"`
	BlockedBy []Link   `json:"blockedBy,omitempty"`
	DoNot     []string `json:"doNot,omitempty"`
	// Fetch are commands that would get what the chain ends at.
	Fetch []string `json:"fetch,omitempty"`

	// Chain leads from a victim to the cause. It is nil for a rule's finding.
	Chain *Link `json:"-"`
	// Cause is the same for findings whose chains end in the same way.
	Cause string `json:"-"`
	// Do is Advice, one piece for each cause.
	Do []string `json:"-"`
}

// Young is a state that would be a finding if it lasted.
type Young struct {
	Rule      string `json:"rule"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

// Result is what a scan found.
type Result struct {
	// Findings are the rules', and then the diagnoses'.
	Findings []Finding
	Young    []Young
	// Errors are the rules' failed reads. What only diagnoses read is never an error.
	Errors []error
}

// Scan runs the rules and the named diagnoses over a namespace, or everywhere
// for "". A cause that lies outside the namespace is still followed.
func Scan(source Source, names []string, namespace string, o Options) Result {
	w := newWalk(source, o)
	var result Result
	young := map[Ref]bool{}
	counting := w.Options.Options
	counting.Young = func(rule string, o objects.Object, _ time.Time) {
		young[refOf(o)] = true
		result.Young = append(result.Young, Young{rule, o.Kind().Name(), o.Metadata().Namespace, o.Metadata().Name})
	}
	findings, errs := w.judge(o.Rules, namespace, counting)
	result.Errors = errs
	if len(names) > 0 {
		var blocked []*Step
		for _, o := range w.subjects(namespace) {
			switch s := w.explain(o); {
			case s == nil:
			case s.blocked:
				blocked = append(blocked, s)
			case s.fault && !young[s.ref] && slices.Contains(names, s.diagnosis.Name):
				result.Young = append(result.Young, Young{s.diagnosis.Name, s.ref.Kind.Name(), s.ref.Namespace, s.ref.Name})
			}
		}
		diagnosed := slices.DeleteFunc(gather(blocked, findings), func(f *Finding) bool {
			return f.Chain != nil && !slices.Contains(names, f.Rule)
		})
		findings = append(findings, diagnosed...)
	}
	result.Findings = slices.Grow(result.Findings, len(findings))
	for _, f := range findings {
		f.Group = cmp.Or(f.Group, f.Kind.Group())
		result.Findings = append(result.Findings, *f)
	}
	return result
}

// subjects returns the objects of a namespace, itself included, or all for "".
func (w *walk) subjects(namespace string) []objects.Object {
	var all []objects.Object
	if namespace != "" {
		if o, presence := w.Get(objects.KindNamespace, "", namespace); presence == objects.Present {
			all = append(all, o)
		}
	}
	for _, kind := range w.Kinds(namespace) {
		if kind != objects.KindEvent {
			all = append(all, w.List(kind, namespace)...)
		}
	}
	return all
}

// describe makes the finding of overdue steps that have one cause. It names
// the oldest or, of several, the first overdue step that they share.
func describe(group []*Step) *Finding {
	oldest := group[0]
	named := oldest
	if len(group) > 1 {
		sharers := map[*Step]int{}
		for _, head := range group {
			for _, s := range head.mainChain() {
				sharers[s]++
			}
		}
		steps := oldest.mainChain()
		if i := slices.IndexFunc(steps, func(s *Step) bool { return s.overdue && s.diagnosis != nil && sharers[s] == len(group) }); i >= 0 {
			named = steps[i]
		}
	}
	return newFinding(named, named, oldest)
}

// newFinding makes a finding that names one step's object, takes its rule from another, and shows the chain of a third.
func newFinding(named, diagnosed, shown *Step) *Finding {
	story := tell(shown)
	f := &Finding{
		Group: named.ref.Kind.Group(), BlockedBy: story.Chain.BlockedBy,
		DoNot: story.DoNot, Fetch: story.Fetch, Chain: new(story.Chain), Do: story.Do,
	}
	if named != shown {
		f.BlockedBy = tell(named).Chain.BlockedBy
	}
	f.Kind = objects.Kind(named.ref.Kind.Name())
	f.Namespace = named.ref.Namespace
	f.Name = named.ref.Name
	f.UID = named.uid
	f.Since = diagnosed.since.UTC()
	f.Confidence = shown.mainChain().confidence()
	f.Cause = shown.mainChain().last().form
	f.Evidence = story.Chain.sentences()
	f.Advice = story.advice()
	if known := diagnosed.known; known != nil {
		f.Rule = known.Rule
		f.Title = known.Title
		f.Upstream = known.Upstream
	} else {
		f.Rule = diagnosed.diagnosis.Name
		f.Title = diagnosed.diagnosis.Title
	}
	return f
}
