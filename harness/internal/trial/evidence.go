package trial

import (
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/reports/record"
)

// saveObjects saves the traffic and the objects as they are now. They are
// evidence and decide nothing, so a failure to read is only noted.
func (t *trial) saveObjects(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	t.result.Messages = t.stage.Timeline().Messages()
	var err error
	if t.result.Objects, err = t.stage.Objects(ctx); err != nil {
		t.stage.Timeline().Say(record.Note, "the saved objects are incomplete: "+err.Error())
	}
	// A fake that watches all nodes also hears of the other trials on a shared lane.
	t.result.Objects = slices.DeleteFunc(t.result.Objects, func(o unstructured.Unstructured) bool {
		return t.lane.IsOfAnotherTrial(t.spec.Name, o.GetNamespace(), o.GetName())
	})
}

// saveEvidence fixes what the records hold. Rendering the bulky ones is left for the few trials that are kept.
func (t *trial) saveEvidence(ctx context.Context) {
	t.result.Fired = t.playback.fired()
	t.result.Witness = t.playback.witnessed
	t.saveCourse()
	if t.result.Messages == nil && t.facts.laneFailure == nil && !t.facts.interrupted {
		t.saveObjects(ctx)
	}
	artifacts := record.Artifacts{Name: t.spec.Name}
	if t.loan != nil {
		artifacts.Log = t.logs()
		artifacts.Configuration = t.loan.Subject().Configuration()
	}
	timeline := t.stage.Timeline().Copy()
	t.result.Artifacts = func() *record.Artifacts {
		list := unstructured.UnstructuredList{Object: map[string]any{"apiVersion": "v1", "kind": "List"}, Items: t.result.Objects}
		artifacts.Objects, _ = yaml.Marshal(list.UnstructuredContent()) // It came from JSON.
		artifacts.Timeline = timeline.Events(t.playback.witness, t.fatal())
		return &artifacts
	}
}

// logs returns the subject's log, after those of its companions: readers show a log's end.
func (t *trial) logs() (text []byte) {
	if len(t.lane.Companions()) == 0 {
		return t.loan.Subject().Log()
	}
	for _, subject := range slices.Backward(t.subjects()) {
		text = fmt.Appendf(text, "==> %s <==\n%s\n", subject.Name, subject.Log())
	}
	return text
}

// fatal returns the message that the schedule blames, if the trial got stuck.
func (t *trial) fatal() *proxy.Message {
	if t.result.Outcome != record.Stuck && t.result.Outcome != record.Healed {
		return nil
	}
	for _, m := range slices.Backward(t.result.Messages) {
		if m.Kind != proxy.Request && t.playback.blames(m) {
			return m
		}
	}
	return nil
}
