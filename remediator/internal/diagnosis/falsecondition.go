package diagnosis

import (
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

func falseCondition() Diagnosis {
	return Diagnosis{
		Name:      "false-condition",
		Title:     "Object has long not been ready",
		Finds:     "An object of any kind whose condition Ready, Available, Synced, Healthy or Established has long been false, Ready unknown, or Stalled or Degraded true.",
		LeftAlone: []string{"an object that is finished, suspended or scaled to zero", "a condition that gives no time"},
		Reads:     append(webhookReads(), objects.KindNodePool, objects.KindDefinition),
		explain:   explainFalseCondition,
	}
}

func explainFalseCondition(w *walk, o objects.Object) *Step {
	switch o.(type) {
	case *objects.Other, *objects.NodePool, *objects.Definition:
	default:
		return nil
	}
	c, failing := failingCondition(o)
	if !failing {
		return nil
	}
	s := w.falseSince(o, c)
	if pool, ok := o.(*objects.NodePool); ok {
		s.because(w.nodeClassOf(pool.Spec.Template.Spec.NodeClassRef))
	}
	// Its pods may only be waiting their turn.
	if other, ok := o.(*objects.Other); ok && (other.Wanted > 0 || runsBatchWork(o)) {
		s.lacks(w.unseen(other.Namespace, objects.KindPod)...)
	}
	return s
}

// failingCondition returns the condition that says that the object does not work, if one does.
func failingCondition(o objects.Object) (objects.Condition, bool) {
	if other, ok := o.(*objects.Other); ok && (other.Suspended || other.ScaledToZero || finished(o)) {
		return objects.Condition{}, false
	}
	for _, c := range objects.ConditionsOf(o) {
		good := slices.Contains([]string{"Ready", "Available", "Synced", "Healthy", "Established", "HeadPodReady"}, c.Type)
		// Elsewhere, Active is false for what is merely idle.
		good = good || c.Type == "Active" && o.Kind().Name() == "MultiKueueCluster"
		bad := c.Type == "Stalled" || c.Type == "Degraded"
		meant := containsAny(strings.ToLower(c.Reason), "complete", "succeeded", "finished", "suspend", "paused", "stopped", "disabled", "hibernat", "scaledtozero", "notexists")
		failing := good && (c.Status == "False" || c.Type == "Ready" && c.Status == "Unknown") && !meant || bad && c.Status == "True" || c.Reason == "ProgressDeadlineExceeded"
		if failing && !c.LastTransitionTime.IsZero() {
			return c, true
		}
	}
	return objects.Condition{}, false
}

func (w *walk) falseSince(o objects.Object, c objects.Condition) *Step {
	s := w.fault(o, c.LastTransitionTime, slower, "has had %s=%s for %s%s", c.Type, c.Status, w.age(c.LastTransitionTime), telling(c.Reason, c.Message))
	// Ready often only sums up other conditions, of which one has the cause.
	var detail objects.Condition
	for _, other := range objects.ConditionsOf(o) {
		if isFailure(other) && len(other.Message) > len(detail.Message) && !strings.Contains(c.Message, other.Message) {
			detail = other
		}
	}
	if detail.Type != "" {
		s.adds("; it also has %s", describeCondition(detail))
	}
	return s.suspect().because(w.causeIn(c.Message+" "+detail.Message)).do("Mend what the condition reports. Its Events and its controller's log say more: %s", kubectl("describe", o))
}
