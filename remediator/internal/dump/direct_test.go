package dump

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"
)

// meaning is a conversion in a form that does not depend on how its JSON is spelled.
func meaning(t rapid.TB, c conversion) []any {
	decode := func(data []byte) (value any) {
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		if err := decoder.Decode(&value); err != nil {
			t.Fatalf("%v in %s", err, data)
		}
		return value
	}
	all := []any{c.hasItems, decode(c.outer)}
	for _, item := range c.items {
		all = append(all, item.line, decode(item.json))
	}
	return all
}

// compare fails if direct accepts a text, and the library refuses it or reads it otherwise.
func compare(t rapid.TB, text []byte) (accepted bool) {
	got, accepted := new(direct).convert(text)
	if !accepted {
		return false
	}
	p := pieceAt(1)
	p.text = text
	root, err := new(reader).parse(&p)
	if err != nil || root == nil {
		t.Fatalf("the library says %v of\n%s", err, text)
	}
	want, err := convertNodes(root)
	if err != nil {
		t.Fatalf("the library says %v of\n%s", err, text)
	}
	if got, want := meaning(t, got), meaning(t, want); !reflect.DeepEqual(got, want) {
		t.Fatalf("got\n%q\nwant\n%q\nfrom\n%s", got, want, text)
	}
	return true
}

func awkwardWords() []string {
	return []string{
		"a", "name", "items", " ", " ", "  ", "\n", "\n", ":", ": ", "#", " #", "- ", "-", "'", `"`, `\`, "|", "{}", "[]", "...", "---", "<<", "*", "&", "?",
		"true", "null", "~", "1", "0", "1.5", "1e999", "é", "…", "\t", "\u2028", "2026-01-01 00:00:00Z", strings.Repeat("long words ", 9),
	}
}

// emitted generates what kubectl prints for any value made of these words.
func emitted(words []string) *rapid.Generator[[]byte] {
	text := func(most int) *rapid.Generator[string] {
		return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(words), 0, most), func(parts []string) string { return strings.Join(parts, "") })
	}
	var value func(depth int) *rapid.Generator[any]
	value = func(depth int) *rapid.Generator[any] {
		choices := []*rapid.Generator[any]{text(6).AsAny(), text(2).AsAny(), rapid.Int().AsAny(), rapid.Bool().AsAny(), rapid.Just[any](nil)}
		if depth > 0 {
			inner := value(depth - 1)
			choices = append(choices, rapid.SliceOfN(inner, 0, 3).AsAny(), rapid.MapOfN(text(1), inner, 0, 3).AsAny())
		}
		return rapid.OneOf(choices...)
	}
	documents := rapid.MapOfN(text(1), value(3), 1, 3)
	return rapid.Custom(func(t *rapid.T) []byte {
		data, err := yaml.Marshal(documents.Draw(t, "document"))
		if err != nil {
			t.Skip("the emitter refuses it")
		}
		return data
	})
}

func TestDirectAgreesWithTheLibrary(t *testing.T) {
	documents := emitted(awkwardWords())
	rapid.Check(t, func(t *rapid.T) {
		text := documents.Draw(t, "text")
		compare(t, text)
		// And after each of some slips of the hand.
		for range 10 {
			from := rapid.IntRange(0, len(text)-1).Draw(t, "from")
			to := min(from+rapid.IntRange(0, 2).Draw(t, "dropped"), len(text)-1)
			compare(t, slices.Concat(text[:from], []byte(rapid.SampledFrom(awkwardWords()).Draw(t, "added")), text[to:]))
		}
	})
}

// The speed of reading YAML rests on this: one item that direct does not know costs its whole batch.
func TestDirectKnowsWhatKubectlWrites(t *testing.T) {
	long := strings.Repeat("some words ", 20)
	text, err := yaml.Marshal(map[string]any{"items": []any{map[string]any{
		"folded": long + "end", "quoted": "it's: " + long, "escaped": "\t" + long + "  \x1b\"\\", "literal": "a\n\n  b\n", "stripped": "a\nb",
		"k:{\"name\":\"c\"}": map[string]any{".": map[string]any{}}, "y": []any{[]any{1, 1.5, nil, true, "--flag"}, []any{}}, "é": "",
	}}})
	if err != nil || !compare(t, text) {
		t.Errorf("direct gave up (%v) on\n%s", err, text)
	}
}

func FuzzDirect(f *testing.F) {
	f.Add([]byte(list()))
	f.Add([]byte("a: 'b\n\n  c'\nd: \"e\\\n  \\ f\"\ng:\n- - h\n    i\n"))
	f.Fuzz(func(t *testing.T, text []byte) { compare(t, text) })
}
