// Package rules decides what is stuck and what may safely be done about it.
// A rule is a pure function from a view of a cluster to findings: it never
// writes, and the same code judges a dump, a live scan, and the fresh reads
// that come before each repair.
package rules

import (
	"fmt"
	"slices"
	"strings"
	"time"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

// Rule recognises one stuck state.
type Rule struct {
	Name string
	// Title says what is stuck, in a line.
	Title string
	// Subject is the kind that findings name.
	Subject objects.Kind
	// Reads are the other kinds that the rule consults.
	Reads    []objects.Kind
	Upstream Upstream
	// Cause, Repair, Undo and LeftAlone are the text of `unwedge explain`.
	Cause, Repair, Undo string
	LeftAlone           []string
	// Transient says that a healthy cluster shows the shape for a moment, and
	// that the object does not always tell how long it has had it.
	Transient bool

	writes []rbacv1.PolicyRule
	judge  func(*look, objects.Object) *Finding
	// waiting, which is optional, may read far more than judge: it is not asked before a repair.
	waiting func(*look, objects.Object) []string
	// healed, which is optional, replaces "judge finds nothing" as proof of a repair.
	healed func(*look, Finding) bool
}

// Upstream is the bug behind a rule.
type Upstream struct {
	URL     string `json:"url"`
	FixedIn string `json:"fixedIn"`
	// Reproduce is the wedge command that shows the bug.
	Reproduce string `json:"reproduce"`
}

// All returns every rule. The one about pods is last, so that a live scan
// lists pods after the objects that point at them.
func All() []Rule {
	return []Rule{staleRetry(), zombieClaim(), stuckNodeClaim(), emptySlice(), ghostPod()}
}

// Names returns the name of every rule.
func Names() []string {
	var names []string
	for _, r := range All() {
		names = append(names, r.Name)
	}
	return names
}

// Select returns the named rules, in the order of All.
func Select(names ...string) ([]Rule, error) {
	for _, name := range names {
		if !slices.Contains(Names(), name) {
			return nil, fmt.Errorf("unknown rule %q: the rules are %s", name, strings.Join(Names(), ", "))
		}
	}
	return slices.DeleteFunc(All(), func(r Rule) bool { return !slices.Contains(names, r.Name) }), nil
}

// Kinds returns every kind that the rules read, each once.
func Kinds(rules ...Rule) []objects.Kind {
	var kinds []objects.Kind
	for _, r := range rules {
		kinds = append(append(kinds, r.Subject), r.Reads...)
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// Options are what a user may tune.
type Options struct {
	// Now is the moment to judge at; the zero value means the clock's.
	Now time.Time
	// MinAge is how long a state must have lasted to count as stuck.
	MinAge time.Duration
	// Plugin finds the pods of the GPU driver's DRA plugin: any one selector
	// must match. Empty means the labels of NVIDIA's charts.
	Plugin []labels.Selector
	// Young, if set, is told of each state that would be a finding but for MinAge.
	Young func(rule string, o objects.Object, since time.Time)
}

// Wanted reports whether a rule may need more of a pod than that it exists.
func (o Options) Wanted(p *objects.Pod) bool {
	return p.Deleting() || rejected(p) || o.isPlugin(p) ||
		len(p.Spec.ResourceClaims) > 0 && (p.Spec.NodeName == "" || p.Finished())
}

// look is one judging of one view.
type look struct {
	objects.View
	Options
	// These keep a scan linear when thousands of findings share their evidence.
	lastRejected map[string]*objects.Pod
	waiters      map[string][]string
	attempts     map[string]map[string]int
}

func newLook(v objects.View, o Options) *look {
	if o.Now.IsZero() {
		o.Now = time.Now()
	}
	return &look{View: v, Options: o, lastRejected: map[string]*objects.Pod{}, attempts: map[string]map[string]int{}}
}

// young reports whether something that began then is too recent to be stuck.
// Without a minimum age nothing is, whatever the skew between clocks.
func (l *look) young(since time.Time) bool {
	return l.MinAge > 0 && l.Now.Sub(since) < l.MinAge
}

// Scan returns the findings of the rules in a namespace, or everywhere for "",
// ordered by rule, namespace and name.
func Scan(v objects.View, rules []Rule, namespace string, o Options) []Finding {
	// Every subject is read before any evidence. The other way round, an object
	// made in between would seem to point at something that is gone.
	subjects := make([][]objects.Object, len(rules))
	for i, r := range rules {
		if namespace == "" || r.Subject.API().Namespaced {
			subjects[i] = v.List(r.Subject, namespace)
		}
	}
	l := newLook(v, o)
	var findings []Finding
	for i, r := range rules {
		for _, subject := range subjects[i] {
			f := r.find(l, subject)
			if f == nil {
				continue
			}
			if r.waiting != nil {
				f.setWaiting(r.waiting(l, subject))
			}
			findings = append(findings, *f)
		}
	}
	return findings
}

// Recheck judges an earlier finding's object again. It returns nil if the
// object is no longer stuck, is gone, or is another one of the same name.
func (f *Finding) Recheck(v objects.View, o Options) *Finding {
	subject, presence := v.Get(f.Kind, f.Namespace, f.Name)
	if presence != objects.Present || subject.Metadata().UID != f.UID {
		return nil
	}
	return f.rule.find(newLook(v, o), subject)
}

// Healed reports whether the state of a repaired finding is gone.
func (f *Finding) Healed(v objects.View, o Options) bool {
	o.MinAge = 0 // the repair itself makes the state look young
	if f.rule.healed != nil {
		return f.rule.healed(newLook(v, o), *f)
	}
	return f.Recheck(v, o) == nil
}

func (r *Rule) find(l *look, subject objects.Object) *Finding {
	f := r.judge(l, subject)
	if f == nil {
		return nil
	}
	if l.young(f.Since) {
		if l.Young != nil {
			l.Young(r.Name, subject, f.Since)
		}
		return nil
	}
	m := subject.Metadata()
	f.rule, f.Rule, f.Upstream, f.Since = r, r.Name, r.Upstream, f.Since.UTC()
	f.Kind, f.Namespace, f.Name, f.UID, f.ResourceVersion = subject.Kind(), m.Namespace, m.Name, m.UID, m.ResourceVersion
	if f.Plan != nil {
		if who := optedOut(l, subject, f.Plan.Target, f.Plan.Counted); who != "" {
			f.note("%s has the annotation %s", who, objects.SkipAnnotation)
			f.withhold("It is opted out of repairs. Remove the annotation to allow one.")
		}
	}
	return f
}

// optedOut names the first of the objects, or of their namespaces, that opts out.
func optedOut(l *look, touched ...objects.Object) string {
	for _, o := range touched {
		m := o.Metadata()
		if m.Skipped() {
			return fmt.Sprintf("%s %s", o.Kind(), m.Path())
		}
		if m.Namespace == "" {
			continue
		}
		if ns, presence := objects.Get[*objects.Namespace](l, "", m.Namespace); presence == objects.Present && ns.Skipped() {
			return "Namespace " + ns.Name
		}
	}
	return ""
}
