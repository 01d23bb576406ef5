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

// gather makes one finding of each cause, and names its victims in it. A cause
// that is among the rules' findings gets no second one.
func gather(steps []*Step, ofRules []*Finding) []*Finding {
	reported := map[*Finding]bool{}
	for _, f := range ofRules {
		reported[f] = true
	}
	var findings []*Finding
	findingOf := map[*Step]*Finding{}
	for _, group := range byCause(outermost(steps)) {
		f := group[0].known
		if last := group[0].mainChain().last(); last.known != nil && last.ref == group[0].end(map[*Step]Ref{}) {
			f = last.known
		}
		if f == nil {
			f = describe(group)
		}
		if !reported[f] {
			reported[f] = true
			findings = append(findings, f)
		}
		for _, head := range group {
			head.head = true
			findingOf[head] = f
			for _, cause := range head.causes() {
				cause.visit(func(s *Step) bool {
					first := findingOf[s] == nil
					if first {
						findingOf[s] = f
					}
					return first
				})
			}
		}
	}
	addVictims(steps, findingOf)

	order := Names()
	slices.SortStableFunc(findings, func(a, b *Finding) int {
		return cmp.Or(slices.Index(order, a.Rule)-slices.Index(order, b.Rule), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return findings
}

// outermost returns the overdue steps that no other overdue step comes from, oldest first.
func outermost(steps []*Step) []*Step {
	var heads []*Step
	visited := map[*Step]bool{}
	for _, s := range steps {
		s.visit(func(s *Step) bool {
			if visited[s] || !s.blocked {
				return false
			}
			visited[s] = true
			if s.overdue {
				heads = append(heads, s)
			}
			return !s.overdue
		})
	}
	inner := map[*Step]bool{}
	for _, head := range heads {
		for _, n := range head.causes() {
			n.visit(func(s *Step) bool {
				first := !inner[s]
				inner[s] = true
				return first
			})
		}
	}
	heads = slices.DeleteFunc(heads, func(s *Step) bool { return inner[s] })
	slices.SortStableFunc(heads, func(a, b *Step) int { return a.since.Compare(b.since) })
	return heads
}

// causes returns the next steps, without the leftovers, which cause nothing.
func (s *Step) causes() []*Step {
	return slices.DeleteFunc(slices.Clone(s.next), func(n *Step) bool { return n.leftover })
}

// visit calls enter for the step, and goes on to the next steps if it returns true.
func (s *Step) visit(enter func(*Step) bool) {
	if enter(s) {
		for _, n := range s.next {
			n.visit(enter)
		}
	}
}

// byCause groups the steps whose chains all end at the same object.
func byCause(heads []*Step) [][]*Step {
	ends := map[*Step]Ref{}
	var groups [][]*Step
	index := map[Ref]int{}
	for _, head := range heads {
		end := head.end(ends)
		i, ok := index[end]
		if !ok {
			i = len(groups)
			index[end] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], head)
	}
	return groups
}

// end returns the object at which the step's chain ends, or that at which it forks for good.
func (s *Step) end(ends map[*Step]Ref) Ref {
	if end, ok := ends[s]; ok {
		return end
	}
	end := cmp.Or(s.common, s.ref)
	if causes := s.causes(); len(causes) > 0 && !s.guessed {
		first := causes[0].end(ends)
		if !slices.ContainsFunc(causes, func(n *Step) bool { return n.end(ends) != first }) {
			end = first
		}
	}
	ends[s] = end
	return end
}

// chain is steps of which each comes from the next.
type chain []*Step

// mainChain follows each step's first cause.
func (s *Step) mainChain() chain {
	c := chain{s}
	for len(s.next) > 0 && len(c) < maxDepth && !(s.overdue && s.next[0].leftover) {
		s = s.next[0]
		c = append(c, s)
	}
	return c
}

func (c chain) last() *Step { return c[len(c)-1] }

// confidence is that of the chain's last overdue step, unless a step after it is in doubt.
func (c chain) confidence() rules.Confidence {
	suspected := false
	for _, s := range c {
		if s.guessed {
			return rules.Suspected
		}
		suspected = s.suspected || suspected && !s.overdue
	}
	if suspected {
		return rules.Suspected
	}
	return rules.Confirmed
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

// addVictims names in each finding the objects that wait because of it.
func addVictims(steps []*Step, findingOf map[*Step]*Finding) {
	const most = 10
	for _, s := range steps {
		c := s.mainChain()
		cause := slices.IndexFunc(c, func(s *Step) bool { return s.overdue })
		if cause < 0 || cause > 0 && c[cause].leftover {
			continue
		}
		f := findingOf[c[cause]]
		// A rule has named those that merely wait for its object.
		if f == nil || f.Chain == nil && !s.overdue {
			continue
		}
		isNamed := func(s *Step) bool {
			return s.ref.Name == f.Name && s.ref.Namespace == f.Namespace && s.ref.Kind.Name() == f.Kind.Name()
		}
		// What the finding's own object comes from is a cause, and no victim.
		isCause := findingOf[s] == f && !slices.ContainsFunc(c[1:], isNamed) && !s.head
		isCause = isCause || !s.overdue && slices.ContainsFunc(c[1:], func(later *Step) bool { return later.ref == s.ref })
		if isNamed(s) || isCause || slices.Contains(f.Waiting, s.ref.String()) {
			continue
		}
		f.WaitingCount++
		if len(f.Waiting) < most {
			f.Waiting = append(f.Waiting, s.ref.String())
		}
	}
}
