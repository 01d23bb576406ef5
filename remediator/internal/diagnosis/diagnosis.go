// Package diagnosis says what has waited too long, and follows the chain of
// objects to what holds it. It only advises. Each diagnosis explains one
// object by one step, and asks the walk to explain what that object waits for.
package diagnosis

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

// Diagnosis explains one way in which an object can wait.
type Diagnosis struct {
	Name string
	// Title says what is stuck, in a line.
	Title string
	// Finds and LeftAlone are the text of `unwedge explain`.
	Finds     string
	LeftAlone []string
	// Subject is the kind that it explains, or "" for many kinds.
	Subject objects.Kind
	// Reads are the other kinds that it consults by name.
	Reads []objects.Kind

	// explain returns nil if the object does not wait in this way.
	explain func(*walk, objects.Object) *Step
}

// All returns every diagnosis. An object gets the first that has something to
// say about it, so a cause comes before the symptoms that it would also show.
func All() []Diagnosis {
	return []Diagnosis{
		terminatingPod(),
		overdueDeletion(),
		deadAPIService(),

		endedPod(),
		extraPod(),
		gatedPod(),
		unscheduledPod(),
		unhealthyDevice(),
		unstartedPod(),

		deadNode(),
		driverUpgrade(),
		migChange(),
		missingDevices(),
		missingSlice(),
		noGPUs(),
		refusingNode(),
		unclaimedNode(),
		blockedDrain(),
		unfitNode(),

		unusableNodeClaim(),
		heldDevice(),
		unallocatedClaim(),
		incompletePool(),
		unboundVolume(),
		unreclaimedVolume(),
		failedAttachment(),
		failedSnapshot(),

		idleQuota(),
		pendingWorkload(),
		inactiveQueue(),
		pendingPodGroup(),

		failedCreate(),
		blockedOwner(),
		falseCondition(),
	}
}

// Names returns the name of every diagnosis.
func Names() []string {
	var names []string
	for _, d := range All() {
		names = append(names, d.Name)
	}
	return names
}

// Kinds returns the kinds that the diagnosis reads by name, each once.
func (d Diagnosis) Kinds() []objects.Kind {
	kinds := slices.Clone(d.Reads)
	if d.Subject != "" {
		kinds = append(kinds, d.Subject)
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// Reads returns the kinds that any diagnosis reads by name, each once.
func Reads() []objects.Kind {
	var kinds []objects.Kind
	for _, d := range All() {
		kinds = append(kinds, d.Kinds()...)
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// Rights returns the rights to read those kinds, one rule for each API group.
func Rights() []rbacv1.PolicyRule {
	var rights []rbacv1.PolicyRule
	for _, kind := range Reads() {
		api := kind.API()
		i := slices.IndexFunc(rights, func(r rbacv1.PolicyRule) bool { return r.APIGroups[0] == api.Group })
		if i < 0 {
			i = len(rights)
			rights = append(rights, rbacv1.PolicyRule{APIGroups: []string{api.Group}, Verbs: []string{"get", "list"}})
		}
		rights[i].Resources = append(rights[i].Resources, api.Resource)
	}
	return rights
}

// on adapts an explainer of one type. Objects of other types get no step from it.
func on[T objects.Object](explain func(*walk, T) *Step) func(*walk, objects.Object) *Step {
	return func(w *walk, o objects.Object) *Step {
		if typed, ok := o.(T); ok {
			return explain(w, typed)
		}
		return nil
	}
}
