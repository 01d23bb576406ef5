package rules_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"pgregory.net/rapid"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
	"github.com/wedge-k8s/wedge/remediator/internal/rules"
	"github.com/wedge-k8s/wedge/remediator/internal/rules/rulestest"
)

func options() rules.Options {
	return rules.Options{Now: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC), MinAge: 5 * time.Minute}
}

// build returns a case's objects, made long ago but for the late one.
func build(t *testing.T, c rulestest.Case, id string) []objects.Object {
	old, late := c.Objects(t, id)
	for _, o := range old {
		o.SetCreationTimestamp(metav1.Date(2019, 1, 1, 0, 0, 0, 0, time.UTC))
	}
	moment := metav1.NewTime(options().Now.Add(-time.Minute))
	for _, o := range late {
		o.SetCreationTimestamp(moment)
		if o.GetDeletionTimestamp() != nil {
			o.SetDeletionTimestamp(&moment)
		}
	}
	return decode(t, slices.Concat(old, late)...)
}

func decode(t *testing.T, all ...*unstructured.Unstructured) []objects.Object {
	var decoded []objects.Object
	for _, u := range all {
		data, err := u.MarshalJSON()
		if err != nil {
			t.Fatal(err)
		}
		o, err := objects.Decode(data, objects.Type{})
		if err != nil {
			t.Fatal(err)
		}
		decoded = append(decoded, o)
	}
	return decoded
}

func scan(all []objects.Object, complete bool, o rules.Options) []rules.Finding {
	snapshot := objects.NewSnapshot(o.Wanted)
	for _, object := range all {
		snapshot.Add(object)
	}
	if complete {
		snapshot.MarkComplete(rules.Kinds(rules.Known()...)...)
	}
	return rules.Scan(snapshot, rules.Known(), "", o)
}

func TestCases(t *testing.T) {
	for _, rule := range rules.Known() {
		for _, c := range rulestest.Cases(t, rule.Name) {
			t.Run(rule.Name+"/"+c.Name, func(t *testing.T) { c.Check(t, scan(build(t, c, "x"), true, options())) })
		}
	}
}

func TestAnObjectAloneIsOnlySuspected(t *testing.T) {
	for _, rule := range rules.Known() {
		t.Run(rule.Name, func(t *testing.T) {
			alone := slices.DeleteFunc(build(t, rulestest.Named(t, rule.Name, "stuck"), "x"), func(o objects.Object) bool { return o.Kind() != rule.Subject })
			rulestest.Case{Want: rulestest.Suspected, Says: "kubectl get"}.Check(t, scan(alone, false, options()))
		})
	}
}

func TestV1beta1NeedsNoGroup(t *testing.T) {
	all := build(t, rulestest.Named(t, "stuck-nodeclaim", "legacy"), "x")
	all[0].(*objects.NodeClaim).APIVersion = "karpenter.sh/v1beta1"
	rulestest.Case{Want: rulestest.Suspected, Says: "nodeclaims.v1."}.Check(t, scan(all, true, options()))
}

func object(t *testing.T, format string, args ...any) objects.Object {
	o, err := objects.Decode(fmt.Appendf(nil, format, args...), objects.Type{})
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func TestKarpentersVersion(t *testing.T) {
	const named = `"name": "k", "namespace": "kube-system", "labels": {"app.kubernetes.io/name": "karpenter", "app.kubernetes.io/version": %q}`
	pod := func(tag string) objects.Object {
		return object(t, `{"kind": "Pod", "metadata": {`+named+`}, "spec": {"containers": [{"image": "example.com:5000/karpenter/controller:%s@sha256:0"}]}}`, "", tag)
	}
	for name, c := range map[string]struct {
		fromCase, provider string
		karpenter          objects.Object
		want               rulestest.Answer
	}{
		"affected":                         {"stuck", "aws", pod("1.0.1"), rulestest.Repair},
		"fixed core":                       {"stuck", "kwok", pod("v1.0.2"), rulestest.None},
		"AWS's last with the bug":          {"stuck", "aws", pod("1.0.3"), rulestest.Repair},
		"AWS's first with the fix":         {"stuck", "aws", pod("1.0.4"), rulestest.None},
		"a tag that is no version":         {"a slow machine that never had a Node", "aws", pod("latest"), rulestest.Suspected},
		"affected, and never had a Node":   {"a slow machine that never had a Node", "aws", pod("1.0.0"), rulestest.Repair},
		"fixed, but perhaps no ratcheting": {"legacy", "aws", pod("1.0.8"), rulestest.Suspected},
		"only the Deployment":              {"stuck", "aws", object(t, `{"kind": "Deployment", "metadata": {`+named+`}}`, "1.2.0"), rulestest.None},
	} {
		t.Run(name, func(t *testing.T) {
			all := build(t, rulestest.Named(t, "stuck-nodeclaim", c.fromCase), "x")
			all[0].(*objects.NodeClaim).Status.ProviderID = c.provider + "://x"
			rulestest.Case{Want: c.want}.Check(t, scan(append(all, c.karpenter), true, options()))
		})
	}
}

func TestAnOldPodThatWasJustRefusedIsYoung(t *testing.T) {
	const owner = `"namespace": "x", "ownerReferences": [{"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "serve", "uid": "uid-serve-x", "controller": true}]`
	const ghost = `{"kind": "Pod", "metadata": {"name": "ghost", "creationTimestamp": "2019-01-01T00:00:00Z", ` + owner + `, "managedFields": [%s]},
		"status": {"phase": "Failed", "reason": "OutOfcpu", "startTime": "2019-01-01T00:00:00Z", "conditions": [%s]}}`
	for age, want := range map[time.Duration]rulestest.Answer{20 * time.Second: rulestest.None, time.Hour: rulestest.Repair} {
		then := options().Now.Add(-age).Format(time.RFC3339)
		for by, pods := range map[string][]objects.Object{
			"its managed fields": {object(t, ghost, `{"time": "`+then+`"}`, "")},
			"its conditions":     {object(t, ghost, "", `{"type": "Ready", "status": "False", "reason": "PodFailed", "lastTransitionTime": "`+then+`"}`)},
			"its replacement":    {object(t, ghost, "", ""), object(t, `{"kind": "Pod", "metadata": {"name": "new", "creationTimestamp": %q, `+owner+`}}`, then)},
		} {
			t.Run(fmt.Sprint(age, " by ", by), func(t *testing.T) {
				snapshot := objects.NewSnapshot(nil)
				for _, o := range slices.Concat(build(t, rulestest.Named(t, "ghost-pod", "stuck"), "x"), pods) {
					snapshot.Add(o)
				}
				rulestest.Case{Want: want}.Check(t, rules.Scan(snapshot, rules.All(), "", options()))
			})
		}
	}
}

func TestPluginSelectorReplacesTheDefault(t *testing.T) {
	o := options()
	o.Plugin = []labels.Selector{labels.Set{"app": "nvidia-driver-daemonset"}.AsSelector()}
	findings := scan(build(t, rulestest.Named(t, "empty-slice", "stuck"), "x"), true, o)
	if got := findings[0].Plan.Target.Metadata().Name; got != "driver" {
		t.Errorf("the plan restarts %s, want the pod that the selector matches", got)
	}
}

func TestTheLaterOfTwoCopiesCounts(t *testing.T) {
	failed := build(t, rulestest.Named(t, "ghost-pod", "stuck"), "x")
	running := build(t, rulestest.Named(t, "ghost-pod", "a running pod"), "x")
	for versions, want := range map[[2]string]int{{"9", "10"}: 0, {"10", "9"}: 1} {
		failed[2].Metadata().ResourceVersion, running[2].Metadata().ResourceVersion = versions[0], versions[1]
		for _, all := range [][]objects.Object{slices.Concat(failed, running), slices.Concat(running, failed)} {
			if got := len(scan(all, true, options())); got != want {
				t.Errorf("failed at version %s and running at %s: %d findings, want %d", versions[0], versions[1], got, want)
			}
		}
	}
}

// clusters returns a generator of clusters that hold several cases side by side.
func clusters(t *testing.T, accept func(rulestest.Answer) bool) *rapid.Generator[[]objects.Object] {
	var worlds [][]objects.Object
	for _, rule := range rules.Names() {
		for _, c := range rulestest.Cases(t, rule) {
			if accept(c.Want) {
				worlds = append(worlds, build(t, c, fmt.Sprint("case", len(worlds))))
			}
		}
	}
	return rapid.Custom(func(t *rapid.T) []objects.Object {
		picked := rapid.SliceOfNDistinct(rapid.SampledFrom(worlds), 1, 25, func(w []objects.Object) objects.Object { return w[0] })
		return slices.Concat(picked.Draw(t, "cases")...)
	})
}

func TestOrderDoesNotMatter(t *testing.T) {
	anything := clusters(t, func(rulestest.Answer) bool { return true })
	rapid.Check(t, func(t *rapid.T) {
		all, complete := anything.Draw(t, "cluster"), rapid.Bool().Draw(t, "complete")
		want, got := scan(all, complete, options()), scan(rapid.Permutation(all).Draw(t, "order"), complete, options())
		// Each scan has its own copy of the rules, so compare what is printed and what would be written.
		if !slices.EqualFunc(got, want, func(a, b rules.Finding) bool {
			x, _ := json.Marshal(a)
			y, _ := json.Marshal(b)
			return len(x) > 0 && bytes.Equal(x, y) && reflect.DeepEqual(a.Plan, b.Plan)
		}) {
			t.Fatalf("in another order:\n%+v\nwant\n%+v", got, want)
		}
	})
}

func TestHealthyCasesTogetherConfirmNothing(t *testing.T) {
	healthy := clusters(t, func(a rulestest.Answer) bool { return a == rulestest.None || a == rulestest.Suspected })
	rapid.Check(t, func(t *rapid.T) {
		for _, f := range scan(healthy.Draw(t, "cluster"), true, options()) {
			if f.Confidence == rules.Confirmed {
				t.Fatalf("confirmed in a healthy cluster: %+v", f)
			}
		}
	})
}
