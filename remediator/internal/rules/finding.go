package rules

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

// Confidence says how far a finding is proven.
type Confidence string

// Only a confirmed finding is ever acted on.
const (
	Confirmed Confidence = "confirmed"
	Suspected Confidence = "suspected"
)

// Finding is one stuck object, in the form of unwedge.findings/v1.
type Finding struct {
	Rule       string       `json:"rule"`
	Kind       objects.Kind `json:"kind"`
	Namespace  string       `json:"namespace"`
	Name       string       `json:"name"`
	UID        string       `json:"uid,omitempty"`
	Confidence Confidence   `json:"confidence"`
	Since      time.Time    `json:"since,omitzero"`
	Evidence   []string     `json:"evidence"`
	// Waiting names the first few of WaitingCount objects that this one holds up.
	Waiting      []string `json:"waiting,omitempty"`
	WaitingCount int      `json:"waitingCount,omitempty"`
	// Remedy is empty when nothing safe can be done, and Advice then says what
	// a person should do. Neither names an object, so that findings group by them.
	Remedy   string   `json:"remedy"`
	Advice   string   `json:"advice,omitempty"`
	Upstream Upstream `json:"upstream,omitzero"`

	ResourceVersion string `json:"-"`
	// Plan is the remedy as writes, or nil.
	Plan *Plan `json:"-"`
	rule *Rule
	// waiters are all that Waiting is the start of.
	waiters *waiters
	// karpenter is the release that the scan found running, for a NodeClaim.
	karpenter *release
}

// Plan is a repair: writes to one object, in order. A rule must find the
// object again after any of them but the last, so that a repair can be resumed.
type Plan struct {
	Target objects.Object
	Writes []Write
	// Counted is the object whose repairs the breaker counts.
	Counted objects.Object
	// Pause is the least time between two repairs of Counted.
	Pause time.Duration
	// Irreversible and Undo are the rule's.
	Irreversible bool
	Undo         string
}

// Write is a JSON patch, some annotations, or without either a deletion. Whoever sends it adds the
// preconditions on UID and resourceVersion.
type Write struct {
	Subresource string
	Patch       []Op
	Annotations map[string]string
	// AnyVersion allows trying the other served API versions if validation refuses it.
	AnyVersion bool
	// Done says what the write did, for when a later one fails. The last needs none.
	Done string
}

// Op is one operation of a JSON patch.
type Op struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value,omitempty"`
}

// Title says what kind of stuck state this is, in a line.
func (f *Finding) Title() string { return f.rule.Title }

// Object names the finding's object as `unwedge fix` accepts it.
func (f *Finding) Object() string {
	if f.Namespace == "" {
		return fmt.Sprintf("%s/%s", f.Kind, f.Name)
	}
	return fmt.Sprintf("%s/%s -n %s", f.Kind, f.Name, f.Namespace)
}

func (f *Finding) note(format string, args ...any) {
	f.Evidence = append(f.Evidence, fmt.Sprintf(format, args...))
}

// suspect ends a judgement that lacks proof.
func (f *Finding) suspect(advice string) *Finding {
	f.withhold(advice)
	f.Confidence = Suspected
	return f
}

// withhold ends a judgement that is proven, but has no safe repair.
func (f *Finding) withhold(advice string) *Finding {
	f.Confidence = Confirmed
	f.Advice = advice
	f.Remedy, f.Plan = "", nil
	return f
}

// repair ends a judgement that is proven and can be acted on.
func (f *Finding) repair(remedy string, target objects.Object, writes ...Write) *Finding {
	f.Confidence = Confirmed
	f.Remedy = remedy
	f.Plan = &Plan{Target: target, Counted: target, Writes: writes}
	return f
}

func (f *Finding) setWaiting(w *waiters) {
	const most = 10
	if w == nil {
		return
	}
	f.waiters = w
	f.Waiting = slices.Clone(w.names[:min(len(w.names), most)])
	f.WaitingCount = len(w.names)
}

// removeFinalizer removes that one finalizer, which the object must have.
func removeFinalizer(m *objects.Meta, finalizer string) Write {
	path := fmt.Sprintf("/metadata/finalizers/%d", slices.Index(m.Finalizers, finalizer))
	return Write{Patch: []Op{{"test", path, finalizer}, {Op: "remove", Path: path}}}
}

// toProve is the advice for a finding that rests on objects that were not seen.
func toProve(question string, kinds ...objects.Kind) string {
	var resources []string
	for _, kind := range kinds {
		resources = append(resources, kind.API().String())
	}
	return fmt.Sprintf("Check %s: kubectl get %s -A -o yaml. With all of those in the files, pass --complete.",
		question, strings.Join(resources, ","))
}

func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }
