package lane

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
	"github.com/wedge-k8s/wedge/reports/record"
)

const (
	terminating = "terminating "
	// endlessFailures is how often in a row a write must have been refused to count as failing for ever.
	endlessFailures = 5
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

// inspect applies the oracles that know nothing of any bug, if the schedule asks for them.
func (t *trial) inspect(ctx context.Context, sight harness.Sight) error {
	switch {
	case !sight.IsThrough():
		return nil
	case t.spec.Linger:
		return t.linger(ctx)
	case t.spec.Schedule == nil || t.spec.Schedule.Undisturbed == nil:
		return nil
	}
	amiss, err := t.aftermath(ctx, t.spec.Schedule.Undisturbed)
	if amiss != "" {
		t.stage.Timeline().Say(record.Note, "stuck shape: "+amiss)
		t.result.Outcome, t.result.Reason = record.Stuck, amiss
	}
	return err
}

// aftermath returns what is still amiss after the whole deadline.
func (t *trial) aftermath(ctx context.Context, undisturbed *schedule.Undisturbed) (amiss string, err error) {
	for began := time.Now(); ; {
		if err := t.linger(ctx); err != nil {
			return "", err
		}
		messages := t.stage.Timeline().Messages()
		objects, err := t.stage.Objects(ctx, t.bed.dynamic)
		if err != nil {
			return "", err
		}
		if amiss = difference(undisturbed.Objects, Census(t.spec.Name, objects)); amiss == "" {
			amiss = failingWrite(messages, t.config.Scenario.Subject.Program.Name, t.deadline())
		}
		if amiss == "" || time.Since(began) > t.deadline() {
			return amiss, nil
		}
	}
}

// linger gives the subject a moment to finish what the victim did not wait for.
func (t *trial) linger(ctx context.Context) error {
	brief, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	_ = t.stage.Tap().Quiet(brief, t.config.Scenario.Subject.Program.Name, 500*time.Millisecond)
	return context.Cause(ctx)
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

// failingWrite finds a write that the subject keeps making, and the API server
// keeps refusing. One that it has given up, or that has since worked, is none.
func failingWrite(messages []*proxy.Message, subject string, deadline time.Duration) string {
	type write struct{ verb, resource, subresource, name string }
	failures := map[write][]*proxy.Message{}
	for _, m := range messages {
		if m.Kind != proxy.Response || !m.IsWrite() || m.Client != subject || m.Resource == "events" {
			continue
		}
		if w := (write{m.Verb, m.Resource, m.Subresource, m.Name}); m.Status < http.StatusBadRequest {
			delete(failures, w)
		} else {
			failures[w] = append(failures[w], m)
		}
	}
	var found []string
	for w, refusals := range failures {
		// A back-off that doubles has tried within the second half of any wait.
		if last := refusals[len(refusals)-1]; len(refusals) >= endlessFailures && time.Since(last.Time) < deadline*2/3 {
			found = append(found, fmt.Sprintf("%s's %s of %s fails for ever, with %d", subject, w.verb, w.resource, last.Status))
		}
	}
	if len(found) == 0 {
		return ""
	}
	return slices.Min(found)
}
