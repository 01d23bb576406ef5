package oracle

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/wedge-k8s/wedge/harness/proxy"
)

const (
	// endlessFailures is how often in a row a write must have been refused to count as failing for ever.
	endlessFailures = 5
	// A write has not died down while it is made endlessWrites times within endlessWindow.
	endlessWrites = 5
	endlessWindow = 10 * time.Second
)

// write is a request that a subject may repeat.
type write struct{ client, verb, resource, subresource, name string }

// refusedWrites returns, for each write of the subjects, the refusals since it last worked.
func refusedWrites(answers []*proxy.Message, subjects []string) map[write][]*proxy.Message {
	refused := map[write][]*proxy.Message{}
	for _, m := range answers {
		w := write{m.Client, m.Verb, m.Resource, m.Subresource, m.Name}
		switch {
		case !slices.Contains(subjects, m.Client):
		case m.Status < http.StatusBadRequest:
			delete(refused, w)
		default:
			refused[w] = append(refused[w], m)
		}
	}
	return refused
}

// nextRetry returns how long from now a back-off that doubles may take to try a refused write again.
func nextRetry(refused map[write][]*proxy.Message, now time.Time) (longest time.Duration) {
	for _, refusals := range refused {
		if len(refusals) < 2 {
			continue
		}
		last := refusals[len(refusals)-1].Time
		gap := last.Sub(refusals[len(refusals)-2].Time)
		// Three times the gap leaves room for jitter.
		longest = max(longest, last.Add(3*gap).Sub(now))
	}
	return longest
}

// failingWrite finds a write that a subject keeps making, and the API server
// keeps refusing. One that it has given up, or that has since worked, is none.
func failingWrite(refused map[write][]*proxy.Message, deadline time.Duration) string {
	var found []string
	for w, refusals := range refused {
		last := refusals[len(refusals)-1]
		// A back-off that doubles has tried within the second half of any wait.
		if len(refusals) >= endlessFailures && time.Since(last.Time) < deadline*2/3 {
			found = append(found, fmt.Sprintf("%s's %s of %s fails for ever, with %d", w.client, w.verb, w.resource, last.Status))
		}
	}
	return first(found)
}

func hasFallenQuiet(answers []*proxy.Message, subjects []string, now time.Time) bool {
	return !slices.ContainsFunc(answers, func(m *proxy.Message) bool {
		return slices.Contains(subjects, m.Client) && now.Sub(m.Time) < minFinalQuiet
	})
}

// endlessWrite finds a write that a subject is still making again and again, whether or not it is accepted.
func endlessWrite(answers []*proxy.Message, subjects []string, now time.Time) string {
	recent := map[write]int{}
	var found []string
	for _, m := range answers {
		age := now.Sub(m.Time)
		if !slices.Contains(subjects, m.Client) || age > endlessWindow {
			continue
		}
		// A subject that creates and deletes in a loop writes to new names.
		w := write{client: m.Client, verb: m.Verb, resource: m.Resource}
		recent[w]++
		if recent[w] >= endlessWrites && age < minFinalQuiet {
			found = append(found, fmt.Sprintf("%s's %s of %s never dies down", w.client, w.verb, w.resource))
		}
	}
	return first(found)
}

// deletions counts by resource what the subjects have deleted. Every resource that was written has an entry.
func deletions(answers []*proxy.Message, subjects []string) map[string]int {
	counts := map[string]int{}
	deleted := map[[3]string]bool{}
	for _, m := range answers {
		counts[m.Resource] += 0
		object := [3]string{m.Resource, m.Namespace, m.Name}
		switch {
		case m.Status == http.StatusCreated && m.Subresource == "":
			delete(deleted, object)
		case m.Verb == "delete" && accepted(m) && slices.Contains(subjects, m.Client) && !deleted[object]:
			deleted[object] = true
			counts[m.Resource]++
		}
	}
	return counts
}

func needlessDeletion(usual, now map[string]int) string {
	for _, resource := range slices.Sorted(maps.Keys(usual)) {
		if now[resource] > usual[resource] {
			return fmt.Sprintf("too many %s were deleted: %d, and undisturbed at most %d", resource, now[resource], usual[resource])
		}
	}
	return ""
}

func accepted(m *proxy.Message) bool {
	return m.Status >= http.StatusOK && m.Status < http.StatusMultipleChoices
}
