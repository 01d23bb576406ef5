package rules

import (
	"errors"
	"fmt"
	"strings"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

// Verifier judges repaired findings on one view.
type Verifier struct{ in *inspection }

// NewVerifier returns a Verifier of what the view shows.
func NewVerifier(v objects.View, o Options) Verifier {
	o.MinAge = 0 // the repair itself makes the state look young
	o.Young = nil
	return Verifier{newInspection(v, o)}
}

// Gone reports whether a finding's state is gone, whoever ended it.
func (v Verifier) Gone(f *Finding) bool {
	if f.rule.gone != nil {
		return f.rule.gone(v.in, f)
	}
	return f.Recheck(v.in.View, v.in.Options) == nil
}

// Worked returns nil if a repair has worked, and else what is missing.
func (v Verifier) Worked(f *Finding) error {
	switch {
	case !v.Gone(f):
		return errors.New("the state is still there")
	case f.rule.answered != nil:
		return f.rule.answered(v.in, f)
	}
	return nil
}

// Recovery is how the victim of a repaired state has fared.
type Recovery struct {
	Recovered bool
	// Says is a sentence that names no object, so that results group by it.
	Says string
	// Final says that waiting would not change the answer.
	Final bool
}

// Recovery says whether the victim of a repaired finding has recovered.
func (v Verifier) Recovery(f *Finding) Recovery { return f.rule.recovery(v.in, f) }

func recovered(says string) Recovery { return Recovery{Recovered: true, Says: says, Final: true} }

// objectWent is the recovery of an object that was waiting to be deleted.
func objectWent(in *inspection, f *Finding, subject string) Recovery {
	o, presence := in.Get(f.Kind, f.Namespace, f.Name)
	switch {
	case presence != objects.Present || o.Metadata().UID != f.UID:
		return recovered(subject + " is gone.")
	case len(o.Metadata().Finalizers) > 0:
		return Recovery{Says: fmt.Sprintf("%s is still held by the finalizer %s.", subject, strings.Join(o.Metadata().Finalizers, ", "))}
	}
	return Recovery{Says: subject + " is still being deleted."}
}

// podsScheduled is the recovery of pods that waited for a device. One is enough: so many devices were freed.
func podsScheduled(in *inspection, f *Finding) Recovery {
	if f.WaitingCount == 0 {
		return recovered("No pod was waiting for such a device.")
	}
	if known, ok := in.scheduled[f.waiters]; ok {
		return known
	}
	unscheduled := map[string]bool{}
	for _, pod := range in.OnNode(objects.KindPod, "") {
		unscheduled[podPrefix+pod.Metadata().Path()] = true
	}
	answer := Recovery{Says: "The pods that were waiting for such a device have been deleted.", Final: true}
	for _, name := range f.waiters.names {
		if unscheduled[name] {
			answer = Recovery{Says: "No waiting pod has been scheduled yet. The device may not suit them."}
			continue
		}
		namespace, name, _ := strings.Cut(strings.TrimPrefix(name, podPrefix), "/")
		if pod, presence := objects.Get[*objects.Pod](in, namespace, name); presence == objects.Present && pod.Spec.NodeName != "" {
			answer = recovered("A pod that was waiting for such a device has been scheduled.")
			break
		}
	}
	in.scheduled[f.waiters] = answer
	return answer
}
