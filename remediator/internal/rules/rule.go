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
	// Irreversible says that the repair cannot be undone, and Undo then says what is lost.
	Irreversible bool
	// Transient says that a healthy cluster shows the shape for a moment, and
	// that the object does not always tell how long it has had it.
	Transient bool

	writes []rbacv1.PolicyRule
	judge  func(*inspection, objects.Object) *Finding
	// waiting, which is optional, may read far more than judge: it is not asked before a repair.
	waiting func(*inspection, objects.Object) *waiters
	// gone, which is optional, replaces "judge finds nothing" as proof that the state is gone.
	gone func(*inspection, *Finding) bool
	// answered, which is optional, fails until the object's own controller has acted on a repair.
	answered func(*inspection, *Finding) error
	// recovery says whether whatever the state held up has moved on.
	recovery func(*inspection, *Finding) Recovery
}

// Upstream is the bug behind a rule.
type Upstream struct {
	URL     string `json:"url"`
	FixedIn string `json:"fixedIn"`
	// Reproduce is the wedge command that shows the bug.
	Reproduce string `json:"reproduce"`
}

// All returns the rules that run by default. The one about pods is last, so
// that a live scan lists pods after the objects that point at them.
func All() []Rule {
	return []Rule{staleRetry(), zombieClaim(), stuckNodeClaim(), emptySlice(), ghostPod()}
}

// Optional returns the rules that run only when they are named. A rule that is
// added goes here, so that an upgrade repairs nothing new and needs no new right.
func Optional() []Rule { return []Rule{stuckClusterQueue()} }

// Known returns the optional rules and the others.
func Known() []Rule { return slices.Concat(Optional(), All()) }

// Names returns the names of the rules that run by default.
func Names() []string { return namesOf(All()) }

func namesOf(rules []Rule) []string {
	var names []string
	for _, r := range rules {
		names = append(names, r.Name)
	}
	return names
}

// Select returns the named rules, in the order of Known.
func Select(names ...string) ([]Rule, error) {
	known := slices.Concat(Names(), namesOf(Optional()))
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("unknown rule %q: the rules are %s", name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(Known(), func(r Rule) bool { return !slices.Contains(names, r.Name) }), nil
}

// Kinds returns every kind that the rules read, each once.
func Kinds(rules ...Rule) []objects.Kind {
	var kinds []objects.Kind
	for _, r := range rules {
		kinds = append(kinds, r.Subject)
		kinds = append(kinds, r.Reads...)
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
	return p.Deleting() || rejected(p) || o.IsPlugin(p) || len(p.Spec.Images) > 0 ||
		len(p.Spec.ResourceClaims) > 0 && (p.Spec.NodeName == "" || p.Finished())
}

// inspection is one judging of one view.
type inspection struct {
	objects.View
	Options
	// These keep a scan linear when thousands of findings share their evidence.
	lastRejected map[string]*objects.Pod
	newestPods   map[string]map[string]time.Time
	podsByClass  map[string][]string
	waiters      map[string]*waiters
	attempts     map[string]map[string]int
	queuesInUse  map[string]bool
	karpenter    *release
	scheduled    map[*waiters]Recovery
}

func newInspection(v objects.View, o Options) *inspection {
	if o.Now.IsZero() {
		o.Now = time.Now()
	}
	return &inspection{
		View: v, Options: o, lastRejected: map[string]*objects.Pod{}, newestPods: map[string]map[string]time.Time{},
		waiters: map[string]*waiters{}, attempts: map[string]map[string]int{}, scheduled: map[*waiters]Recovery{},
	}
}

// young reports whether something that began then is too recent to be stuck.
// Without a minimum age nothing is, whatever the skew between clocks.
func (in *inspection) young(since time.Time) bool {
	return in.MinAge > 0 && in.Now.Sub(since) < in.MinAge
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
	in := newInspection(v, o)
	var findings []Finding
	for i, r := range rules {
		for _, subject := range subjects[i] {
			f := r.find(in, subject)
			if f == nil {
				continue
			}
			if r.waiting != nil {
				f.setWaiting(r.waiting(in, subject))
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
	in := newInspection(v, o)
	in.karpenter = f.karpenter // finding it takes a list of pods, which is too much for each repair
	again := f.rule.find(in, subject)
	if again != nil {
		again.setWaiting(f.waiters)
	}
	return again
}

func (r *Rule) find(in *inspection, subject objects.Object) *Finding {
	f := r.judge(in, subject)
	if f == nil {
		return nil
	}
	if in.young(f.Since) {
		if in.Young != nil {
			in.Young(r.Name, subject, f.Since)
		}
		return nil
	}
	m := subject.Metadata()
	f.rule = r
	f.Rule = r.Name
	f.Upstream = r.Upstream
	f.Since = f.Since.UTC()
	f.Kind = subject.Kind()
	f.Namespace, f.Name = m.Namespace, m.Name
	f.UID, f.ResourceVersion = m.UID, m.ResourceVersion
	if f.Plan != nil {
		f.Plan.Irreversible, f.Plan.Undo = r.Irreversible, r.Undo
		if who := optedOut(in, subject, f.Plan.Target, f.Plan.Counted); who != "" {
			f.note("%s has the annotation %s", who, objects.SkipAnnotation)
			f.withhold("It is opted out of repairs. Remove the annotation to allow one.")
		}
	}
	return f
}

// optedOut names the first of the objects, or of their namespaces, that opts out.
func optedOut(in *inspection, touched ...objects.Object) string {
	for _, o := range touched {
		m := o.Metadata()
		if m.Skipped() {
			return fmt.Sprintf("%s %s", o.Kind(), m.Path())
		}
		if m.Namespace == "" {
			continue
		}
		if ns, presence := objects.Get[*objects.Namespace](in, "", m.Namespace); presence == objects.Present && ns.Skipped() {
			return "Namespace " + ns.Name
		}
	}
	return ""
}
