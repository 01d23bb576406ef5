package rules

import (
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

// waiters are the objects that a finding holds up. Many findings may share them.
type waiters struct {
	// names are as in Finding.Waiting, in order.
	names []string
}

const podPrefix = "Pod "

// waitingForDevices names the unscheduled pods with an unallocated claim for a
// device class that match accepts. Whether the stuck device would suit them is
// the scheduler's to say.
func (in *inspection) waitingForDevices(match func(class string) bool) *waiters {
	if in.podsByClass == nil {
		in.podsByClass = unscheduledByClass(in)
	}
	var classes []string
	for class := range in.podsByClass {
		if match(class) {
			classes = append(classes, class)
		}
	}
	key := strings.Join(sortedSet(classes), "\x00")
	if in.waiters[key] == nil {
		var pods []string
		for _, class := range classes {
			pods = append(pods, in.podsByClass[class]...)
		}
		in.waiters[key] = &waiters{names: sortedSet(pods)}
	}
	return in.waiters[key]
}

func unscheduledByClass(v objects.View) map[string][]string {
	pods := map[string][]string{}
	for _, pod := range objects.OnNode[*objects.Pod](v, "") {
		if pod.Deleting() || pod.Finished() {
			continue
		}
		for _, name := range pod.Claims() {
			claim, presence := objects.Get[*objects.Claim](v, pod.Namespace, name)
			if presence != objects.Present || claim.Status.Allocation != nil {
				continue
			}
			for _, class := range claim.Classes() {
				pods[class] = append(pods[class], podPrefix+pod.Path())
			}
		}
	}
	return pods
}

func sortedSet(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}
