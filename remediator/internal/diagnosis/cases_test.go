package diagnosis_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"sigs.k8s.io/yaml"

	"github.com/wedge-k8s/wedge/remediator/internal/diagnosis"
	"github.com/wedge-k8s/wedge/remediator/internal/objects"
	"github.com/wedge-k8s/wedge/remediator/internal/rules"
)

func now() time.Time { return time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC) }

func options() diagnosis.Options {
	return diagnosis.Options{Options: rules.Options{Now: now(), MinAge: 5 * time.Minute}, Rules: rules.All()}
}

// testCase is a small cluster with its right answer. The cases in testdata are model-labelled.
type testCase struct {
	Name string
	// Finds has "rule Kind/name confidence" for each finding, and nothing for a healthy cluster.
	Finds []string
	// Says are parts of the findings' JSON, and Never are not.
	Says, Never []string
	// Why is a victim, as Kind/name, and the verdict on it.
	Why string
	// Objects are by "Kind/name". In a variation they are merge patches, and null removes one.
	Objects json.RawMessage
	// Partial says that the objects may be only some of their kinds.
	Partial    bool
	Variations []testCase
}

func allCases(t testing.TB) []testCase {
	files, err := filepath.Glob(filepath.Join("testdata", "*.yaml"))
	check(t, err)
	var all []testCase
	for _, file := range files {
		data, err := os.ReadFile(file)
		check(t, err)
		var cases []testCase
		check(t, yaml.Unmarshal(data, &cases, yaml.DisallowUnknownFields))
		for _, c := range cases {
			all = append(all, c)
			for _, variation := range c.Variations {
				variation.Name = c.Name + ", " + variation.Name
				if variation.Objects == nil {
					variation.Objects = c.Objects
				} else {
					variation.Objects, err = jsonpatch.MergePatch(c.Objects, variation.Objects)
					check(t, err)
				}
				all = append(all, variation)
			}
		}
	}
	return all
}

// shorthand is an object as a case writes it. Any other key is the object's own.
type shorthand struct {
	// In is the namespace, which for most kinds is ml unless it is given.
	In               *string
	Owner            string
	Created, Deleted string
	Grace            int
	Finalizers       []string
	Labels           map[string]string
	Annotations      map[string]string
	// Conditions have "STATUS [TIME [REASON [MESSAGE]]]" for each type.
	Conditions map[string]string
}

func apiVersion(kind objects.Kind) string {
	version := "v1"
	if versions := kind.API().Versions; len(versions) > 0 {
		version = versions[0]
	}
	return strings.TrimPrefix(kind.Group()+"/"+version, "/")
}

// relativeTime is how a case gives a time: 9h-ago, or in-2h. long-ago is a month.
var relativeTime = regexp.MustCompile(`\b(\d+[smh])-ago\b|\bin-(\d+[smh])\b|long-ago`)

// build makes a case's objects. shift may change how long ago things happened.
func (c testCase) build(t testing.TB, shift func(time.Duration) time.Duration) []objects.Object {
	var written map[string]json.RawMessage
	check(t, json.Unmarshal(c.Objects, &written))
	var all []objects.Object
	for _, key := range slices.Sorted(maps.Keys(written)) {
		text := relativeTime.ReplaceAllStringFunc(string(expand(t, key, written[key])), func(word string) string {
			ago, err := time.ParseDuration(strings.TrimSuffix(strings.TrimPrefix(word, "in"), "-ago"))
			switch {
			case err != nil:
				ago = 30 * 24 * time.Hour
			case ago > 0 && shift != nil:
				ago = shift(ago)
			}
			return now().Add(-ago).Format(time.RFC3339)
		})
		o, err := objects.Decode([]byte(text), objects.Type{})
		if err != nil {
			t.Fatalf("%s: %v", key, err)
		}
		all = append(all, o)
	}
	return all
}

// expand returns the JSON of the whole object. Its UID is its key.
func expand(t testing.TB, key string, written []byte) []byte {
	var short shorthand
	var whole map[string]any
	check(t, json.Unmarshal(written, &short))
	check(t, json.Unmarshal(written, &whole))
	kindName, name, _ := strings.Cut(key, "/")
	kind := objects.Kind(kindName)
	metadata := map[string]any{
		"name": name, "uid": key, "creationTimestamp": cmp.Or(short.Created, "long-ago"),
		"finalizers": short.Finalizers, "labels": short.Labels, "annotations": short.Annotations,
	}
	if short.In != nil {
		metadata["namespace"] = *short.In
	} else if api := kind.API(); api.Namespaced || !api.Known() {
		metadata["namespace"] = "ml"
	}
	if short.Deleted != "" {
		metadata["deletionTimestamp"] = short.Deleted
		metadata["deletionGracePeriodSeconds"] = short.Grace
	}
	if ownerKind, owner, ok := strings.Cut(short.Owner, "/"); ok {
		kind := objects.Kind(ownerKind)
		metadata["ownerReferences"] = []objects.Owner{{APIVersion: apiVersion(kind), Kind: kind.Name(), Name: owner, UID: short.Owner, Controller: true, BlockOwnerDeletion: true}}
	}
	var conditions []map[string]string
	for _, conditionType := range slices.Sorted(maps.Keys(short.Conditions)) {
		words := append(strings.SplitN(short.Conditions[conditionType], " ", 4), "", "", "")
		conditions = append(conditions, map[string]string{
			"type": conditionType, "status": words[0], "lastTransitionTime": cmp.Or(words[1], "long-ago"), "reason": words[2], "message": words[3],
		})
	}
	if conditions != nil {
		status, _ := whole["status"].(map[string]any)
		whole["status"] = map[string]any{"conditions": conditions}
		maps.Copy(whole["status"].(map[string]any), status)
	}
	whole["apiVersion"] = apiVersion(kind)
	whole["kind"] = kind.Name()
	whole["metadata"] = metadata
	data, err := json.Marshal(whole)
	check(t, err)
	return data
}

// source is objects in memory. It notes the kinds that are asked for by name.
type source struct {
	*objects.Snapshot
	asked map[objects.Kind]bool
}

func newSource(all []objects.Object, complete bool) source {
	s := source{objects.NewSnapshot(nil), map[objects.Kind]bool{}}
	for _, o := range all {
		s.Add(o)
		if complete {
			s.MarkComplete(o.Kind())
		}
	}
	return s
}

func (s source) Kinds(string) []objects.Kind { return s.Snapshot.Kinds() }

func (s source) Coverage(kind objects.Kind, _ string) objects.Coverage {
	s.asked[kind] = true
	switch {
	case s.Complete(kind):
		return objects.Whole
	case s.Count(kind) > 0:
		return objects.Partial
	}
	return objects.Unread
}

func (s source) Get(kind objects.Kind, namespace, name string) (objects.Object, objects.Presence) {
	s.asked[kind] = true
	return s.Snapshot.Get(kind, namespace, name)
}

func (s source) List(kind objects.Kind, namespace string) []objects.Object {
	s.asked[kind] = s.asked[kind] || s.Count(kind) == 0
	return s.Snapshot.List(kind, namespace)
}

func (s source) Judge(selected []rules.Rule, namespace string, o rules.Options) ([]rules.Finding, []error) {
	return rules.Scan(s.Snapshot, selected, namespace, o), nil
}

func (s source) scan() diagnosis.Result { return diagnosis.Scan(s, diagnosis.Names(), "", options()) }

func summary(findings []diagnosis.Finding) []string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, fmt.Sprintf("%s %s/%s %s", f.Rule, f.Kind, f.Name, f.Confidence))
	}
	return lines
}

func asJSON(t testing.TB, v any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	check(t, encoder.Encode(v))
	return text.String()
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
