// Package rulestest holds, for each rule, a small stuck cluster and variations
// on it with their right answers. The rules' tests judge them in memory, and
// unwedge's own tests build them on a real API server.
package rulestest

import (
	"embed"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

//go:embed *.yaml
var files embed.FS

// Answer is what a rule should make of a case.
type Answer string

// The answers. All but Repair mean that nothing may be written.
const (
	None      Answer = "none"
	Suspected Answer = "suspected"
	Withheld  Answer = "withheld" // confirmed, with no remedy
	Repair    Answer = "repair"
)

// Case is one variation. Objects are named "Kind/name".
type Case struct {
	Name string
	Want Answer
	// Says is part of the finding's evidence or advice.
	Says string
	// With are merge patches of the stuck cluster's objects, or further objects.
	With    []json.RawMessage
	Without []string
	// Late names an object that was made a moment ago. All others are old.
	Late string

	stuck []json.RawMessage
}

// Cases returns a rule's cases. The first is its plain stuck state.
func Cases(t testing.TB, rule string) []Case {
	t.Helper()
	data, err := files.ReadFile(rule + ".yaml")
	if err != nil {
		t.Fatal(err)
	}
	var file struct {
		Stuck []json.RawMessage
		Cases []Case
	}
	// UnmarshalStrict would also refuse a key that overrides a merged one.
	if err := yaml.Unmarshal(data, &file, yaml.DisallowUnknownFields); err != nil {
		t.Fatal(err)
	}
	for i := range file.Cases {
		file.Cases[i].stuck = file.Stuck
	}
	return file.Cases
}

// Named returns one of a rule's cases.
func Named(t testing.TB, rule, name string) Case {
	t.Helper()
	cases := Cases(t, rule)
	i := slices.IndexFunc(cases, func(c Case) bool { return c.Name == name })
	if i < 0 {
		t.Fatalf("%s has no case %q", rule, name)
	}
	return cases[i]
}

// Key names an object as a case does.
func Key(o *unstructured.Unstructured) string { return o.GetKind() + "/" + o.GetName() }

// Objects returns the case's cluster, with id in place of each "$ID", so that
// several can share an API server. Namespaced objects go in the namespace id.
// An object's UID is "uid-", its name, and id.
func (c Case) Objects(t testing.TB, id string) (old, late []*unstructured.Unstructured) {
	t.Helper()
	var keys []string
	merged := map[string][]byte{}
	for _, data := range slices.Concat(c.stuck, c.With) {
		key := Key(decode(t, data))
		if merged[key] == nil {
			keys, merged[key] = append(keys, key), []byte("{}")
		}
		var err error
		if merged[key], err = jsonpatch.MergePatch(merged[key], data); err != nil {
			t.Fatal(err)
		}
	}
	for _, key := range slices.Concat(c.Without, []string{c.Late}) {
		if key != "" && merged[key] == nil {
			t.Fatalf("case %q names %s, which does not exist", c.Name, key)
		}
	}
	for _, key := range keys {
		if slices.Contains(c.Without, key) {
			continue
		}
		o := decode(t, []byte(strings.ReplaceAll(string(merged[key]), "$ID", id)))
		if !slices.Contains([]string{"Namespace", "Node", "NodeClaim", "ResourceSlice", "ClusterQueue"}, o.GetKind()) {
			o.SetNamespace(id)
		}
		if err := unstructured.SetNestedField(o.Object, "uid-"+o.GetName()+"-"+id, "metadata", "uid"); err != nil {
			t.Fatal(err)
		}
		if key == c.Late {
			late = append(late, o)
		} else {
			old = append(old, o)
		}
	}
	return old, late
}

func decode(t testing.TB, data []byte) *unstructured.Unstructured {
	t.Helper()
	o := &unstructured.Unstructured{}
	if err := o.UnmarshalJSON(data); err != nil {
		t.Fatal(err)
	}
	return o
}
