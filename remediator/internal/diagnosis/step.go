package diagnosis

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

// Ref names an object, which need not exist.
type Ref struct {
	Kind            objects.Kind
	Namespace, Name string
}

func refOf(o objects.Object) Ref {
	return Ref{o.Kind(), o.Metadata().Namespace, o.Metadata().Name}
}

func (r Ref) String() string {
	return r.Kind.Name() + " " + strings.TrimPrefix(r.Namespace+"/"+r.Name, "/")
}

// kubectl returns a command about the object that is safe to paste into a shell.
func (r Ref) kubectl(verb string, more ...string) string {
	words := append(strings.Fields(verb), r.Kind.Resource()+"/"+r.Name)
	if r.Namespace != "" {
		words = append(words, "-n", r.Namespace)
	}
	return "kubectl " + shellescape.QuoteCommand(append(words, more...))
}

func kubectl(verb string, o objects.Object, more ...string) string {
	return refOf(o).kubectl(verb, more...)
}

// Step is one link of a chain: what is so of one object, and what that comes from.
type Step struct {
	ref Ref
	uid string
	// says completes a sentence that begins with the object's name.
	says string
	// form is says without its particulars.
	form string
	next []*Step
	// dropped counts the next steps that were not kept, since none of them is stuck.
	dropped int

	// fault says that the state is wrong if it lasts. Any other step is a
	// finding's victim or its evidence, and no finding itself.
	fault bool
	since time.Time
	// due is when the state will have lasted too long.
	due time.Time
	// overdue is set for a fault that is past due.
	overdue bool
	// blocked is set if this step, or one that it comes from, is overdue.
	blocked bool
	// head is set for an overdue step that no other overdue step comes from.
	head    bool
	settled bool

	// suspected says that a healthy cluster could look the same.
	suspected bool
	// proven says that the object itself reports what holds it.
	proven bool
	// guessed says that nothing proves the link to the next steps.
	guessed bool
	// inLine says that the object waits its turn, or was stopped on purpose.
	inLine bool
	// leftover says that the object is in nothing's way.
	leftover bool

	// common stands for the cause, if that is no object but is the same for all pods of this owner.
	common Ref

	advice, warning string
	// unread are the kinds that would take the chain further.
	unread []objects.Kind

	diagnosis *Diagnosis
	// known is set in place of diagnosis if a rule has found the object.
	known *Finding
}

// patience is how long a state may last, in multiples of the minimum age.
type patience int

// With the default minimum age, these are 5, 15 and 30 minutes, 1 hour and 6 hours.
const (
	prompt   patience = 1  // a controller's next step
	slow     patience = 3  // a machine's start, or a driver's
	slower   patience = 6  // a large image, a GPU machine's shutdown, a driver's upgrade
	lengthy  patience = 12 // other people's work
	unending patience = 72 // a cloud's capacity
)

// fact is a step that finds no fault with its object.
func fact(o objects.Object, format string, args ...any) *Step {
	s := factAbout(refOf(o), format, args...)
	s.uid = o.Metadata().UID
	return s
}

func factAbout(ref Ref, format string, args ...any) *Step {
	return &Step{ref: ref, says: fmt.Sprintf(format, args...), form: format}
}

// unread is the end of a chain at an object that was not read.
func unread(ref Ref) *Step {
	return factAbout(ref, "is not in what was read").lacks(ref.Kind)
}

// because adds the steps that this one comes from, leaving out nil.
func (s *Step) because(next ...*Step) *Step {
	for _, n := range next {
		if n != nil {
			s.next = append(s.next, n)
		}
	}
	return s
}

// adds goes on with the step's sentence.
func (s *Step) adds(format string, args ...any) *Step {
	s.says += fmt.Sprintf(format, args...)
	s.form += format
	return s
}

// do says what a person should do, if no later step knows better.
func (s *Step) do(format string, args ...any) *Step {
	s.advice = fmt.Sprintf(format, args...)
	return s
}

// dont says what not to do, and why. It completes "Don't".
func (s *Step) dont(warning string) *Step {
	s.warning = warning
	return s
}

func (s *Step) suspect() *Step { return s.suspectIf(true) }

func (s *Step) suspectIf(doubt bool) *Step {
	s.suspected = s.suspected || doubt
	return s
}

func (s *Step) ordinary() *Step {
	s.inLine = true
	return s
}

// lacks says which kinds were needed and not read.
func (s *Step) lacks(kinds ...objects.Kind) *Step {
	s.unread = append(s.unread, kinds...)
	return s.suspectIf(len(kinds) > 0)
}

// sharedWithSiblings makes one finding of the pods of an owner that have this fault, since their template causes it.
func (s *Step) sharedWithSiblings(pod *objects.Pod) *Step {
	if ref := pod.Controller(); ref.Name != "" && !ref.Is("apps", "DaemonSet") {
		s.common = Ref{ref.Resolve(), pod.Namespace, ref.Name + " " + s.form}
	}
	return s
}

// allowUntil keeps the step from being overdue before then.
func (s *Step) allowUntil(due time.Time) *Step {
	s.due = objects.Latest(s.due, due)
	return s
}

// allowAsLongAsNext keeps the step from being overdue while all that it waits for is still in time.
func (s *Step) allowAsLongAsNext() *Step {
	if len(s.next) == 0 {
		return s
	}
	return s.allowUntil(slices.MinFunc(s.next, func(a, b *Step) int { return a.due.Compare(b.due) }).due)
}

// quote gives an object's own words, on one line and cut to a length that can be read.
func quote(message string) string {
	const longest = 500
	text := []rune(strings.Join(strings.Fields(message), " "))
	if len(text) > longest {
		text = append(text[:longest], '…')
	}
	return `"` + string(text) + `"`
}

// telling gives a reason and a message to follow a statement, or "" if there is neither.
func telling(reason, message string) string {
	switch {
	case message == "" && reason == "":
		return ""
	case message == "" || message == reason:
		return " (" + reason + ")"
	case reason == "":
		return ": " + quote(message)
	}
	return " (" + reason + "): " + quote(message)
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// asEvidence makes a step, which may be nil, support another's finding without being one itself.
func (s *Step) asEvidence() *Step {
	if s != nil {
		s.fault = false
	}
	return s
}

// waitsFor is because, for a step whose wait is ordinary if all of theirs are.
func (s *Step) waitsFor(next ...*Step) *Step {
	s.because(next...)
	s.inLine = len(s.next) > 0 && !slices.ContainsFunc(s.next, func(n *Step) bool { return !n.inLine && !n.leftover })
	return s
}
