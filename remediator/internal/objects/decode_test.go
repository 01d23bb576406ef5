package objects_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

func decode[T objects.Object](t *testing.T, text string) T {
	t.Helper()
	o, err := objects.Decode([]byte(text), objects.Type{})
	if err != nil {
		t.Fatal(err)
	}
	return o.(T)
}

func TestKindsOfOneNameStayApart(t *testing.T) {
	for apiVersion, want := range map[string]objects.Kind{"batch/v1": objects.KindJob, "": objects.KindJob, "batch.volcano.sh/v1alpha1": "Job.batch.volcano.sh"} {
		got := decode[*objects.Other](t, fmt.Sprintf(`{"metadata": {"name": "a"}, "kind": "Job", "apiVersion": %q}`, apiVersion)).Kind()
		if got != want || got.Name() != "Job" || objects.KindOf(got.Group(), got.Name()) != got {
			t.Errorf("%q gives %s, want %s", apiVersion, got, want)
		}
	}
}

func TestAnUnknownKindMayHaveAnyShape(t *testing.T) {
	for rest, phase := range map[string]string{
		`"spec": 3, "status": "fine"`: "",
		`"spec": {"replicas": {"min": 1}, "suspend": []}, "status": {"conditions": {"a": 1}, "state": "ready"}`:                       "ready",
		`"status": {"state": {"phase": "Pending"}, "conditions": [1, {"type": "Ready", "status": false, "lastTransitionTime": "?"}]}`: "Pending",
	} {
		if o := decode[*objects.Other](t, `{"apiVersion": "example.com/v1", "kind": "AllowList", "metadata": {"name": "a"}, `+rest+`}`); o.Phase != phase {
			t.Errorf("%s has the phase %q, want %q", rest, o.Phase, phase)
		}
	}
}

func TestASecretsDataIsNotKept(t *testing.T) {
	secret := decode[*objects.Other](t, `{"apiVersion": "v1", "kind": "Secret", "data": {"a": "canary"}, "stringData": {"a": "canary"},
		"metadata": {"name": "a", "annotations": {"kubectl.kubernetes.io/last-applied-configuration": "canary"}}}`)
	if text := fmt.Sprintf("%+v", *secret); strings.Contains(text, "canary") {
		t.Error(text)
	}
}

func TestLabels(t *testing.T) {
	labels := decode[*objects.Node](t, `{"kind": "Node", "metadata": {"name": "a", "labels": {"ab": "", "b": "a\u00fe\"", "n": 8}}}`).Labels
	if want := map[string]string{"ab": "", "b": "aþ\"", "n": "8"}; !maps.Equal(maps.Collect(labels.All()), want) {
		t.Errorf("got %v, want %v", maps.Collect(labels.All()), want)
	}
	if !labels.Has("ab") || labels.Has("a") || labels.Get("b") != "aþ\"" || labels.Amount("n") != 8 {
		t.Errorf("a key is looked up wrongly in %q", labels)
	}
}

func TestAPodsReferences(t *testing.T) {
	pod := decode[*objects.Pod](t, `{"kind": "Pod", "metadata": {"name": "p"},
		"spec": {"volumes": [{"name": "tmp", "ephemeral": {}}, {"persistentVolumeClaim": {"claimName": "data"}}, {"emptyDir": {}}],
			"resourceClaims": [{"name": "own", "resourceClaimName": "shared"}, {"name": "gpu", "resourceClaimTemplateName": "one"}]},
		"status": {"resourceClaimStatuses": [{"name": "gpu", "resourceClaimName": "p-gpu-x"}]}}`)
	if !slices.Equal(pod.Spec.VolumeClaims, []string{"p-tmp", "data"}) || !slices.Equal(pod.Claims(), []string{"shared", "p-gpu-x"}) {
		t.Errorf("got %q and %q", pod.Spec.VolumeClaims, pod.Claims())
	}
}

func TestBothFormsOfAnEventReadTheSame(t *testing.T) {
	const common = `"kind": "Event", "metadata": {"name": "e"}, "type": "Warning", "reason": "Failed"`
	core := decode[*objects.Event](t, `{"apiVersion": "v1", `+common+`, "involvedObject": {"name": "p"}, "message": "no",
		"firstTimestamp": "2026-01-01T00:00:00Z", "lastTimestamp": "2026-01-02T00:00:00Z", "eventTime": null}`)
	newer := decode[*objects.Event](t, `{"apiVersion": "events.k8s.io/v1", `+common+`, "regarding": {"name": "p"}, "note": "no",
		"eventTime": "2026-01-01T00:00:00.000000Z", "series": {"lastObservedTime": "2026-01-02T00:00:00.000000Z"}}`)
	if a, b := fmt.Sprint(*core), fmt.Sprint(*newer); a != b || core.Last.Day() != 2 {
		t.Errorf("%s\n%s", a, b)
	}
}

func TestWhatIsNoObject(t *testing.T) {
	for text, want := range map[string]error{
		`[]`:                                objects.ErrNotObject,
		`{"kind": "PodList", "items": []}`:  objects.ErrNotObject,
		`{"metadata": {"name": "a"}}`:       objects.ErrNoKind,
		`{"kind": "Config", "users": null}`: objects.ErrNotStored,
	} {
		if _, err := objects.Decode([]byte(text), objects.Type{}); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", text, err, want)
		}
	}
	const damaged = `{"kind": "Pod", "metadata": {"name": a}}`
	_, err := objects.Decode([]byte(damaged), objects.Type{})
	if bad, ok := errors.AsType[*objects.SyntaxError](err); !ok || damaged[bad.Offset:] != "a}}" {
		t.Errorf("got %v", err)
	}
}
