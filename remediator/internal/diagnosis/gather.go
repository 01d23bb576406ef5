package diagnosis

import (
	"cmp"
	"slices"

	"github.com/wedge-k8s/wedge/remediator/internal/rules"
)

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
	for len(s.next) > 0 && len(c) < maxDepth {
		if s.overdue && s.next[0].leftover {
			break
		}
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
