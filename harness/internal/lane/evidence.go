package lane

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/reports/record"
)

// snapshot saves the traffic and the objects as they are now. It is evidence,
// not judgement, so a failure to read is only noted.
func (t *trial) snapshot(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	t.result.Messages = t.stage.Timeline().Messages()
	var err error
	if t.result.Objects, err = t.stage.Objects(ctx, t.bed.dynamic); err != nil {
		t.stage.Timeline().Say(record.Note, "the saved objects are incomplete: "+err.Error())
	}
}

// artifacts fixes what the bulky records hold. Rendering them is left for the few trials that are kept.
func (t *trial) artifacts() func() *record.Artifacts {
	log, timeline := t.stage.Log(), t.stage.Timeline().Copy()
	return func() *record.Artifacts {
		list := unstructured.UnstructuredList{Object: map[string]any{"apiVersion": "v1", "kind": "List"}, Items: t.result.Objects}
		objects, _ := yaml.Marshal(list.UnstructuredContent()) // It came from JSON.
		return &record.Artifacts{Name: t.spec.Name, Timeline: timeline.Events(t.witness, t.fatal()), Objects: objects, Log: log}
	}
}

// fatal returns the message that the schedule blames, if the trial got stuck.
func (t *trial) fatal() *proxy.Message {
	if t.player == nil || t.result.Outcome != record.Stuck && t.result.Outcome != record.Healed {
		return nil
	}
	for _, m := range slices.Backward(t.result.Messages) {
		if m.Kind != proxy.Request && t.player.Blames(m) {
			return m
		}
	}
	return nil
}
