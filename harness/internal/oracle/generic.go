package oracle

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/harness/schedule"
)

// The generic oracles know nothing of any bug. They compare a trial with an undisturbed one.

const (
	terminating = "terminating "
	// endlessFailures is how often in a row a write must have been refused to count as failing for ever.
	endlessFailures = 5
	// minFinalQuiet outlasts the first retry of common controllers, which comes after at most a second.
	minFinalQuiet = 2500 * time.Millisecond
)

// Census counts a trial's own objects by kind. Those that are being deleted count as a kind of their own.
func Census(trial string, objects []unstructured.Unstructured) map[string]int {
	census := map[string]int{}
	for _, object := range objects {
		if !strings.Contains(fmt.Sprint(object.GetNamespace(), object.GetName(), object.GetLabels()), trial) {
			continue
		}
		if object.GetDeletionTimestamp() != nil {
			census[terminating+object.GetKind()]++
		} else {
			census[object.GetKind()]++
		}
	}
	return census
}

// WaitForRetries lets the subjects finish what the victim did not wait for, their retries included.
func (j *Judge) WaitForRetries(ctx context.Context) error {
	quiet := max(minFinalQuiet, nextRetry(refusedWrites(j.Stage.Writes(), j.Subjects), time.Now()))
	return j.waitForQuiet(ctx, min(quiet, j.Oracle.Deadline))
}

// awaitUsualEnd returns once the trial has come to rest as an undisturbed one does, or with what is still amiss after the limit.
func (j *Judge) awaitUsualEnd(ctx context.Context, limit time.Duration) (sight harness.Sight, err error) {
	err = j.Stage.Poll(ctx, limit, func(overdue bool) (bool, error) {
		if err := j.WaitForRetries(ctx); err != nil {
			return false, err
		}
		sight, err = j.Look(ctx)
		return sight.IsThrough() || overdue, err
	})
	if err == nil {
		j.note(sight)
	}
	return sight, err
}

// genericSymptom says how the trial now differs from an undisturbed one, if it does.
func (j *Judge) genericSymptom(ctx context.Context) (string, error) {
	objects, err := j.Stage.Objects(ctx)
	if err != nil {
		return "", err
	}
	if symptom := difference(j.Undisturbed.Objects, Census(j.Stage.Name(), objects)); symptom != "" {
		return symptom, nil
	}
	return failingWrite(refusedWrites(j.Stage.Writes(), j.Subjects), j.Oracle.Deadline), nil
}

func difference(usual, now map[string]int) string {
	kinds := slices.Concat(slices.Sorted(maps.Keys(now)), slices.Sorted(maps.Keys(usual)))
	for _, kind := range kinds {
		if name, ok := strings.CutPrefix(kind, terminating); ok && usual[kind] != schedule.AnyNumber && now[kind] > usual[kind] {
			return fmt.Sprintf("a %s terminates for ever", name)
		}
	}
	for _, kind := range kinds {
		switch {
		case usual[kind] == schedule.AnyNumber || strings.HasPrefix(kind, terminating):
		case now[kind] > usual[kind]:
			return fmt.Sprintf("a %s is left over: there are %d, and undisturbed %d", kind, now[kind], usual[kind])
		case now[kind] < usual[kind]:
			return fmt.Sprintf("a %s is missing: there are %d, and undisturbed %d", kind, now[kind], usual[kind])
		}
	}
	return ""
}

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
	if len(found) == 0 {
		return ""
	}
	return slices.Min(found)
}
