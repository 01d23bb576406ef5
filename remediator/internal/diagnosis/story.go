package diagnosis

import (
	"slices"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

// A chain is shown to this depth, with this many causes of each step, and this many steps in all.
const (
	maxDepth  = 16
	maxCauses = 5
	maxLinks  = 40
	maxAdvice = 4
)

// Link is a step of a chain, as it is shown.
type Link struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	// Says completes a sentence that begins with the object's name.
	Says      string `json:"says"`
	BlockedBy []Link `json:"blockedBy,omitempty"`
	// More counts the causes that are left out of BlockedBy.
	More int `json:"more,omitempty"`
}

// Sentence is the link in words.
func (l Link) Sentence() string {
	return Ref{objects.Kind(l.Kind), l.Namespace, l.Name}.String() + " " + l.Says
}

func (l Link) sentences() []string {
	all := []string{l.Sentence()}
	for _, cause := range l.BlockedBy {
		all = append(all, cause.sentences()...)
	}
	return all
}

// Story is a chain with the advice that follows from it.
type Story struct {
	Chain Link     `json:"chain"`
	Do    []string `json:"do,omitempty"`
	DoNot []string `json:"doNot,omitempty"`
	// Fetch are commands that would get what the chain ends at.
	Fetch []string `json:"fetch,omitempty"`

	shown  map[*Step]bool
	unread []objects.Kind
}

func tell(s *Step) *Story {
	story := &Story{shown: map[*Step]bool{}}
	story.Chain, _ = story.link(s, 1)
	story.Fetch = GetCommands(story.unread)
	return story
}

// link shows a step and its causes, and reports whether any of them gave advice.
func (t *Story) link(s *Step, depth int) (link Link, advised bool) {
	link = Link{Kind: s.ref.Kind.Name(), Namespace: s.ref.Namespace, Name: s.ref.Name, Says: s.says}
	if t.shown[s] {
		link.Says = "is described above"
		return link, true
	}
	t.shown[s] = true
	link.More = s.dropped
	t.unread = append(t.unread, s.unread...)
	t.DoNot = appendNew(t.DoNot, s.warning)
	for i, n := range s.next {
		if i == maxCauses || depth == maxDepth || len(t.shown) >= maxLinks {
			link.More += len(s.next) - i
			break
		}
		cause, causeAdvised := t.link(n, depth+1)
		link.BlockedBy = append(link.BlockedBy, cause)
		advised = advised || causeAdvised
	}
	advice := s.advice
	if s.known != nil && s.known.Remedy != "" {
		advice = "`unwedge fix` plans the repair: " + s.known.Remedy
	}
	// The deepest step knows best, unless the way to it is a guess.
	if advice != "" && (!advised || s.guessed) {
		t.Do = appendNew(t.Do, advice)
		advised = true
	}
	return link, advised
}

func appendNew(all []string, text string) []string {
	if text == "" || len(all) == maxAdvice || slices.Contains(all, text) {
		return all
	}
	return append(all, text)
}

func (t *Story) advice() string {
	if len(t.Do) == 0 && len(t.Fetch) > 0 {
		return "Scan again with what is missing: " + strings.Join(t.Fetch, "; ")
	}
	return strings.Join(t.Do, " ")
}

// GetCommands returns kubectl commands that dump the kinds. kubectl prints
// nothing if one kind of a command is not installed, so each API that may not
// be has a command of its own.
func GetCommands(kinds []objects.Kind) []string {
	everywhere := []string{"", "apps", "batch", "policy", "storage.k8s.io", "discovery.k8s.io", "apiregistration.k8s.io", "apiextensions.k8s.io", "admissionregistration.k8s.io"}
	resources := map[string][]string{}
	var groups []string
	for _, kind := range slices.Compact(slices.Sorted(slices.Values(kinds))) {
		group, resource := kind.Group(), kind.Resource()
		if slices.Contains(everywhere, group) {
			group = ""
			resource, _, _ = strings.Cut(resource, ".")
		}
		groups = append(groups, group)
		resources[group] = append(resources[group], resource)
	}
	slices.Sort(groups)
	var commands []string
	for _, group := range slices.Compact(groups) {
		commands = append(commands, "kubectl get "+shellescape.Quote(strings.Join(resources[group], ","))+" -A -o yaml")
	}
	return commands
}

// Verdict is the answer to "is this object stuck?".
type Verdict string

// The verdicts.
const (
	Stuck Verdict = "stuck"
	// TooYoung is for a state that is wrong if it lasts.
	TooYoung Verdict = "too-young"
	// Waiting is for a wait in which nothing is known to be wrong.
	Waiting Verdict = "waiting"
	// Undecided is for a chain that ends at what was not read.
	Undecided Verdict = "undecided"
	// Clear is for an object that shows no wait.
	Clear Verdict = "clear"
)

// Answer is why one object waits.
type Answer struct {
	Verdict Verdict `json:"verdict"`
	// Due is when a state that is too young will count as stuck.
	Due time.Time `json:"due,omitzero"`
	*Story
	// Finding is set if the object is stuck.
	Finding *Finding `json:"-"`
}

// Why follows the chain from one object.
func Why(source Source, victim objects.Object, o Options) Answer {
	s := newWalk(source, o).explain(victim)
	if s == nil {
		return Answer{Verdict: Clear, Story: tell(fact(victim, "is not being deleted, and shows no sign of waiting for anything"))}
	}
	answer := Answer{Verdict: Waiting, Story: tell(s)}
	c := s.mainChain()
	if i := slices.IndexFunc(c, func(s *Step) bool { return s.overdue }); i >= 0 {
		answer.Verdict = Stuck
		answer.Finding = newFinding(s, c[i], s)
		if s.known != nil {
			answer.Finding.Finding = s.known.Finding
		}
		return answer
	}
	// Advice is for what is stuck. Following it now could disturb what is going well.
	answer.Do = nil
	for young := range answer.shown {
		if young.fault && (answer.Due.IsZero() || young.due.Before(answer.Due)) {
			answer.Verdict = TooYoung
			answer.Due = young.due.UTC()
		}
	}
	if answer.Verdict == Waiting && len(answer.Fetch) > 0 && !s.inLine {
		answer.Verdict = Undecided
	}
	return answer
}
