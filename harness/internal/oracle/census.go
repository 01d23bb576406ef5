package oracle

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/wedge-k8s/wedge/harness/internal/fact"
	"github.com/wedge-k8s/wedge/harness/schedule"
)

const (
	// An object that is being deleted counts as a kind of its own, whose name begins so.
	terminatingPrefix = "terminating "
	// otherKinds stands for the kinds that are not listed.
	otherKinds = "*"
)

// census counts a trial's own objects.
type census struct {
	// kinds counts all of them, and orphans those whose owners are gone. An orphan is a
	// garbage collector's to remove, and many test beds run none.
	kinds, orphans map[string]int
	// states counts the others by kind and state, as in "Job Complete=True".
	states map[string]int
}

func takeCensus(trial string, objects []unstructured.Unstructured) census {
	c := census{kinds: map[string]int{}, orphans: map[string]int{}, states: map[string]int{}}
	exists := map[types.UID]bool{}
	for _, object := range objects {
		exists[object.GetUID()] = true
	}
	for _, object := range objects {
		if !strings.Contains(fmt.Sprint(object.GetNamespace(), object.GetName(), object.GetLabels()), trial) {
			continue
		}
		kind := object.GetKind()
		owners := object.GetOwnerReferences()
		switch {
		case object.GetDeletionTimestamp() != nil:
			kind = terminatingPrefix + kind
		case len(owners) > 0 && !slices.ContainsFunc(owners, func(o metav1.OwnerReference) bool { return exists[o.UID] }):
			c.orphans[kind]++
		default:
			c.countStates(object)
		}
		c.kinds[kind]++
	}
	return c
}

// countStates takes the conditions that are True, and the fields at the top of the status that are like a phase.
func (c census) countStates(object unstructured.Unstructured) {
	for f := range fact.Of(object.Object) {
		isPhase := f.Class == fact.State && f.Section == "status" && (strings.HasPrefix(f.Words, "phase=") || strings.HasPrefix(f.Words, "state="))
		if f.Class == fact.Condition || isPhase {
			c.states[object.GetKind()+" "+f.Words]++
		}
	}
}

// usual returns the counts to expect of other trials. How many orphans there are depends on timing alone.
func (c census) usual() map[string]int {
	counts := maps.Clone(c.kinds)
	for kind := range c.orphans {
		counts[kind] = schedule.AnyNumber
	}
	return counts
}

func (c census) terminating(usual map[string]int) string {
	for _, kind := range slices.Sorted(maps.Keys(c.kinds)) {
		if name, ok := strings.CutPrefix(kind, terminatingPrefix); ok && usual[kind] != schedule.AnyNumber && c.kinds[kind] > usual[kind] {
			return fmt.Sprintf("a %s terminates for ever", name)
		}
	}
	return ""
}

func (c census) leftOver(usual map[string]int) string {
	for _, kind := range slices.Sorted(maps.Keys(c.kinds)) {
		if isCounted(usual, kind) && c.kinds[kind]-c.orphans[kind] > usual[kind] {
			return fmt.Sprintf("a %s is left over: there are %d, and undisturbed %d", kind, c.kinds[kind], usual[kind])
		}
	}
	return ""
}

func (c census) missing(usual map[string]int) string {
	for _, kind := range slices.Sorted(maps.Keys(usual)) {
		if isCounted(usual, kind) && c.kinds[kind] < usual[kind] {
			return fmt.Sprintf("a %s is missing: there are %d, and undisturbed %d", kind, c.kinds[kind], usual[kind])
		}
	}
	return ""
}

func isCounted(usual map[string]int, kind string) bool {
	n, isListed := usual[kind]
	if !isListed {
		n = usual[otherKinds]
	}
	return n != schedule.AnyNumber && kind != otherKinds && !strings.HasPrefix(kind, terminatingPrefix)
}

// ForOtherVersions returns counts that are fair to a version of the subject which makes
// or watches other kinds. Only the kinds that keep accepts are counted, and what terminates.
func ForOtherVersions(usual map[string]int, keep func(kind string) bool) map[string]int {
	counts := maps.Clone(usual)
	maps.DeleteFunc(counts, func(kind string, _ int) bool { return !keep(kind) && !strings.HasPrefix(kind, terminatingPrefix) })
	counts[otherKinds] = schedule.AnyNumber
	return counts
}

func (c census) otherState(usual map[string]int) string {
	for _, state := range slices.Sorted(maps.Keys(usual)) {
		if c.states[state] < usual[state] {
			kind, words, _ := strings.Cut(state, " ")
			return fmt.Sprintf("a %s lacks %s: %d have it, and undisturbed %d", kind, words, c.states[state], usual[state])
		}
	}
	return ""
}
