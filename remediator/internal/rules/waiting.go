package rules

import (
	"slices"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

// waitingForDevices names the unscheduled pods with an unallocated claim for a
// device class that match accepts. Whether the stuck device would suit them is
// the scheduler's to say.
func (l *look) waitingForDevices(match func(class string) bool) []string {
	if l.waiters == nil {
		l.waiters = waitersByClass(l)
	}
	var lists [][]string
	for class, pods := range l.waiters {
		if match(class) {
			lists = append(lists, pods)
		}
	}
	if len(lists) == 1 {
		return lists[0]
	}
	return sortedSet(slices.Concat(lists...))
}

func waitersByClass(v objects.View) map[string][]string {
	waiters := map[string][]string{}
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
				waiters[class] = append(waiters[class], "Pod "+pod.Path())
			}
		}
	}
	for class, pods := range waiters {
		waiters[class] = sortedSet(pods)
	}
	return waiters
}

func sortedSet(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}
