package dump

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
	"github.com/wedge-k8s/wedge/remediator/internal/rules"
)

// One pod and one node, from which the forms below are made.
const (
	pod = `apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-01-01T00:00:00Z"
  name: a
  namespace: ml
spec:
  containers: []
status:
  message: |-
    first

    ---
    - items:
`
	node = `apiVersion: v1
kind: Node
metadata:
  name: b
`
	podJSON = `{
  "apiVersion": "v1",
  "kind": "Pod",
  "metadata": {"creationTimestamp": "2026-01-01T00:00:00Z", "name": "a", "namespace": "ml"},
  "spec": {"containers": [], "items": ["}\"]\\"]},
  "status": {"message": "first\n\n---\n- items:"}
}`
	nodeJSON = `{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "b"}}`
	nodeFlow = `{apiVersion: v1, kind: Node, note: it's "odd, x: 'a ''}'' ]', metadata: {name: "b"}}`
	listJSON = "{\n\"apiVersion\": \"v1\",\n\"items\": [\n" + podJSON + ",\n" + nodeJSON + "\n],\n\"kind\": \"List\"\n}\n"
)

func indent(by, text string) string {
	return by + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+by) + "\n"
}

func item(text string) string { return "-" + indent("  ", text)[1:] }

func listOf(items string) string {
	return "apiVersion: v1\nitems:\n" + items + "kind: List\nmetadata:\n  resourceVersion: \"\"\n"
}

func list() string { return listOf(item(pod) + item(node)) }

func kindless(text string) string {
	return strings.NewReplacer("apiVersion: v1\n", "", "kind: Pod\n", "", "kind: Node\n", "",
		`"apiVersion": "v1",`, "", `"kind": "Pod",`, "", `"kind": "Node",`, "").Replace(text)
}

func utf16(order unicode.Endianness, bom unicode.BOMPolicy, text string) string {
	encoded, _ := unicode.UTF16(order, bom).NewEncoder().String(text)
	return encoded
}

func zipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return b.String()
}

func crlf(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

func read(input io.Reader) (all []objects.Object, err error) {
	report := ReadAll([]string{"-"}, input, func(o objects.Object) { all = append(all, o) })
	return all, errors.Join(report.Problems...)
}

func forms() map[string]string {
	const prompt = "kim@laptop:~$ kubectl get pods,nodes -o yaml\n"
	return map[string]string{
		"a List":                         list(),
		"a List with indented items":     listOf(indent("  ", item(pod)+item(node))),
		"a bare sequence":                item(pod) + item(node),
		"separators and comments":        "%YAML 1.2\n---\n# a pod\n" + pod + "...\n--- # a node\n" + node + "---\n",
		"two outputs in one file":        listOf(item(pod)) + listOf(item(node)),
		"no last newline":                strings.TrimSpace(list()),
		"CRLF":                           crlf(list()),
		"byte-order marks":               "\ufeff" + pod + "\ufeff" + node,
		"PowerShell":                     utf16(unicode.LittleEndian, unicode.UseBOM, crlf(list())),
		"UTF-16, big-endian":             utf16(unicode.BigEndian, unicode.UseBOM, listJSON),
		"UTF-16 with no mark":            utf16(unicode.LittleEndian, unicode.IgnoreBOM, list()),
		"gzip":                           zipped(list()),
		"prompts":                        prompt + pod + "[root@node ~]# kubectl get node b -o yaml\n" + node + "laptop:work kim$ ",
		"PowerShell's prompts":           `PS C:\Users\kim> kubectl get pods -o json` + "\n" + listJSON + `PS C:\Users\kim> `,
		"a fence":                        "Here it is:\n\n```yaml\n" + prompt + list() + "```\nAny idea?\n",
		"prose after a blank line":       "Warning: this is long\n" + list() + "\nThanks: it is urgent.\n",
		"indented as a whole":            "See below.\n" + indent("    ", prompt+list()) + "That is all.\n",
		"indented by a tab":              indent("\t", list()),
		"no-break spaces":                strings.ReplaceAll(list(), "  ", "\u00a0\u00a0"),
		"no resources in between":        listOf(item(pod)) + "No resources found in ml namespace.\n" + listOf(item(node)),
		"YAML, then JSON":                listOf(item(pod)) + nodeJSON,
		"kyaml":                          "---\n{\n  apiVersion: \"v1\",\n  items: [" + podJSON + ", # it's a pod }\n  " + nodeFlow + ",\n  ],\n  kind: \"List\",\n}\n",
		"flow style after the separator": pod + "--- " + nodeFlow + "\n",
		"flow style in a block":          listOf(item(pod) + "- " + nodeFlow + "\n"),
		"no kind, but a telling shape":   kindless(pod) + "---\n" + node,
		"unknown fields and kinds":       "aaa: {b: [1]}\n" + pod + "---\n" + node + "---\napiVersion: example.com/v1\nkind: Pod\nspec: 3\n",
		"a time that Python rewrote":     strings.Replace(list(), `"2026-01-01T00:00:00Z"`, "2026-01-01 00:00:00Z", 1),
		"anchors and merges":             pod + "---\nx: &m {name: b, uid: z}\napiVersion: v1\nkind: Node\nmetadata: {<<: *m, uid: null}\n",
		"a typed List in YAML":           pod + "---\n" + strings.Replace(listOf(item(kindless(node))), "List", "NodeList", 1),
		"JSON":                           listJSON,
		"JSON on one line":               strings.ReplaceAll(listJSON, "\n", ""),
		"JSON objects in a row":          podJSON + nodeJSON,
		"a JSON array":                   "[\n" + podJSON + "," + nodeJSON + "]",
		"JSON in a fence, with CRLF":     crlf("~~~json\n" + indent("  ", listJSON) + "~~~\n"),
		"cluster-info dump": `{"kind": "PodList", "apiVersion": "v1", "items": [` + kindless(podJSON) + "]}\n" +
			"==== START logs for container c of pod ml/a ====\n{\"broken\nName:  x\nerror: y==== END logs for container c of pod ml/a ====\n" +
			`{"kind": "EventList", "apiVersion": "v1", "items": null}` + "\n" +
			`{"items": [` + kindless(nodeJSON) + `], "kind": "NodeList", "apiVersion": "v1"}`,
	}
}

func TestEveryFormReadsTheSame(t *testing.T) {
	want, err := read(strings.NewReader(pod + "---\n" + node))
	if err != nil || len(want) != 2 || want[0].(*objects.Pod).Status.Message != "first\n\n---\n- items:" || want[1].Metadata().Name != "b" {
		t.Fatalf("the plain form gives %+v, %v", want, err)
	}
	for name, text := range forms() {
		t.Run(name, func(t *testing.T) {
			// A pipe may deliver any number of bytes at a time.
			for _, input := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
				if got, err := read(input); err != nil || !reflect.DeepEqual(got, want) {
					t.Errorf("read %+v, %v", got, err)
				}
			}
		})
	}
}

func TestWhatWasNotReadIsCounted(t *testing.T) {
	for name, c := range map[string]struct {
		text  string
		want  []Unread
		whole bool
	}{
		"nothing":              {"```yaml\n# a comment\n---\n" + pod + "```\n", nil, true},
		"prompts":              {"kim@laptop:~$ kubectl get pods -o yaml\n" + pod + "kim@laptop:~$ ", []Unread{{Line: 1, Lines: 2, What: commands.what, Harmless: true}}, true},
		"a warning":            {"Warning: v1 is old\n" + pod, []Unread{{Line: 1, Lines: 1, What: messages.what, Harmless: true}}, true},
		"a table's rows alone": {node + "\nml   a   1/1   Running\nml   b   1/1   Running\n", []Unread{{Line: 6, Lines: 2, What: prose.what}}, false},
		"a sentence like YAML": {node + "---\nnote: the pods are elsewhere\n", []Unread{{Line: 6, Lines: 1, What: prose.what}}, false},
	} {
		t.Run(name, func(t *testing.T) {
			report := ReadAll([]string{"-"}, strings.NewReader(c.text), func(objects.Object) {})
			for i := range c.want {
				c.want[i].File = "standard input"
			}
			if len(report.Problems) > 0 || !slices.Equal(report.Unread, c.want) || report.Whole() != c.whole || (len(report.Complete()) > 0) != c.whole {
				t.Errorf("got %+v, want %+v, and whole to be %t", report, c.want, c.whole)
			}
		})
	}
}

func TestOnlyKindsThatWereHeldAreComplete(t *testing.T) {
	text := pod + "---\n" + `{"apiVersion": "apps/v1", "kind": "ReplicaSetList", "items": []}` + "\n" + listOf("")
	report := ReadAll([]string{"-"}, strings.NewReader(text), func(objects.Object) {})
	if want := []Type{{"", "Pod"}, {"apps", "ReplicaSet"}}; !slices.Equal(report.Complete(), want) || report.EmptyLists != 2 {
		t.Errorf("%v are complete, want %v: %+v", report.Complete(), want, report)
	}
}

func TestALongFlowListIsReadInBatches(t *testing.T) {
	const n = 30_000
	head, items := "{\n apiVersion: v1,\n items: [\n", strings.Repeat(nodeFlow+",\n", n)
	if got, err := read(strings.NewReader(head + items + "], kind: List}")); err != nil || len(got) != n {
		t.Fatalf("read %d objects, %v; want %d", len(got), err, n)
	}
	_, err := read(strings.NewReader(head + items + "{kind: Pod},\n" + items + "], kind: List}"))
	if want := fmt.Sprintf("line %d: the Pod has no metadata.name", n+4); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestShapes(t *testing.T) {
	for spec, want := range map[string]objects.Kind{
		"{driver: d, pool: {name: p}}":         objects.KindSlice,
		"{devices: {requests: []}}":            objects.KindClaim,
		"{nodeClassRef: {}, requirements: []}": objects.KindNodeClaim,
		"{podSets: [], queueName: q}":          objects.KindWorkload,
	} {
		if got, err := read(strings.NewReader("metadata: {name: a}\nspec: " + spec)); err != nil || len(got) != 1 || got[0].Kind() != want {
			t.Errorf("%s gives %v, %v; want a %s", spec, got, err, want)
		}
	}
}

func bomb(seed string) string {
	text := "a0: &a0 " + seed + "\n"
	for i := 1; i < 30; i++ {
		text += fmt.Sprintf("a%d: &a%[1]d {<<: [*a%d, *a%[2]d, *a%[2]d], x: [*a%[2]d, *a%[2]d]}\n", i, i-1)
	}
	return text
}

func damaged() map[string]struct{ text, want string } {
	return map[string]struct{ text, want string }{
		"empty":                      {"", "standard input: no Kubernetes objects found"},
		"prose":                      {"hello\nworld\n", "standard input: no Kubernetes objects found"},
		"binary":                     {"PK\x03\x04\x00\x00", "line 1: this is not text"},
		"describe":                   {"$ kubectl describe x\nName:  a\nKind:  NodeClaim\nMetadata:\n", "line 2: this is `kubectl describe` output, which leaves out what the rules need. Use: kubectl get nodeclaim -A -o yaml"},
		"a table":                    {"\nNAMESPACE   NAME   STATE   AGE\nml   a   pending   1h\n", "line 2: this is a table"},
		"kubectl's error":            {list() + "Error from server (Forbidden): nodes is forbidden\n", "line 24: kubectl failed"},
		"a Status":                   {`{"kind": "Status", "message": "forbidden"}`, `the API server's error, not an object: "forbidden"`},
		"one page":                   {`{"kind": "PodList", "metadata": {"continue": "x"}, "items": []}`, "only one page"},
		"no kind":                    {"---\nmetadata: {name: a}\nspec: {replicas: 1}\n", "line 2: the object has no kind"},
		"no name":                    {"apiVersion: v1\nkind: Pod\n", "no metadata.name"},
		"a mistyped kind":            {strings.Replace(pod, "Pod", "pod", 1), `the kind is "pod"`},
		"a wrong type":               {strings.Replace(list(), "name: b", "name: [b]", 1), "line 17: Node: metadata.name cannot be of type array"},
		"a wrong time":               {strings.Replace(pod, "T00:00:00Z", "", 1), `"2026-01-01" is not a time`},
		"an old version":             {"apiVersion: resource.k8s.io/v1alpha2\nkind: ResourceClaim\n", "does not know"},
		"a lost dash":                {strings.Replace(list(), "- apiVersion: v1\n  kind: Node", "  apiVersion: v1\n  kind: Node", 1), `line 17: the key "apiVersion" appears twice`},
		"bad YAML":                   {"$ cat f\n" + strings.Replace(list(), "name: b", "name: b: c", 1), "line 21: the YAML is damaged"},
		"a control code":             {strings.Replace(list(), "name: b", "name: \x1b[31mb", 1), "line 20: the text has a terminal's colour codes"},
		"a table after the objects":  {list() + "NAME   READY   AGE\na      1/1     5m\n", "line 24: this is a table"},
		"coloured JSON":              {list() + "\n\x1b[1;39m{\n  \x1b[0m\x1b[34;1m\"kind\"", "line 25: the text has a terminal's colour codes"},
		"a quoted reply":             {node + "\nAnd:\n\n" + indent("> ", pod), "line 8: the text is quoted"},
		"line numbers":               {node + "$ cat -n f\n" + indent("  12  ", pod), "line 6: this looks like part of an object"},
		"k9s's borders":              {"┌── YAML(ml/a) ──┐\n" + indent("│ ", pod), "line 1: the text has k9s's borders"},
		"k9s's right border":         {strings.ReplaceAll(pod, "\n", "   │\n"), "k9s's borders"},
		"dots for a field":           {strings.Replace(pod, "  name: a\n", "  name: a\n  ...\n", 1), "line 6: part of the object was left out"},
		"dots for a value":           {strings.Replace(pod, "containers: []", "...", 1), "line 8: part of the object was left out"},
		"dots in braces":             {strings.Replace(pod, "[]", "[{...}]", 1), "line 8: part of the object was left out"},
		"dots at the margin":         {strings.Replace(pod, "spec:\n  containers: []", "...", 1), "line 7: part of the object was left out"},
		"dots in JSON":               {strings.Replace(listJSON, `"spec"`, `... "spec"`, 1), "line 8: part of the object was left out"},
		"dots for JSON's items":      {strings.Replace(listJSON, "},\n{", "},\n...\n{", 1), "part of the object was left out"},
		"no-break spaces after keys": {strings.ReplaceAll(pod, ": ", ":\u00a0"), "line 1: a no-break space"},
		"stars":                      {strings.Replace(pod, "ml", "***", 1), "line 6: a value was redacted"},
		"lost indentation":           {strings.ReplaceAll(pod, "  ", ""), "line 4: the indentation was lost"},
		"a List's lost indentation":  {strings.ReplaceAll(list(), "  ", ""), "line 6: the indentation was lost"},
		"only conditions":            {`[{"type": "Ready"}, {"type": "Drained"}]`, "only part of an object, such as its status. Get a whole copy: kubectl get"},
		"flow style cut off":         {nodeFlow[:len(nodeFlow)-1], "the YAML is cut off"},
		"a List in a List":           {`{"kind": "List", "items": [` + listJSON + "]}", "a List inside a List"},
		"a stray item among objects": {strings.Replace(listJSON, "},\n{", "}, 3,\n{", 1), "not a Kubernetes object"},
		"a stray last item":          {strings.Replace(listJSON, "\n],", ", 0],", 1), "not a Kubernetes object"},
		"YAML cut off":               {"apiVersion: v1\nitems:\n" + item(pod), "line 16: the List is cut off"},
		"bad JSON":                   {strings.Replace(listJSON, `"b"}`, `b}`, 1), "line 11: the JSON is damaged"},
		"a lost comma":               {strings.Replace(listJSON, "},\n{", "}\n{", 1), "line 11: the JSON is damaged"},
		"a lost brace":               {strings.Replace(listJSON, `"ml"}`, `"ml"`, 1), "line 11: the JSON is damaged"},
		"JSON cut off":               {listJSON[:150], "line 7: the JSON is cut off"},
		"a stray item":               {`{"kind": "List", "items": [3]}`, "not a Kubernetes object"},
		"gzip cut off":               {zipped(list())[:80], "unexpected EOF"},
		"deep JSON":                  {`{"a":` + strings.Repeat("[", 1e5), "deeper than the limit of 200"},
		"deep YAML":                  {"a: " + strings.Repeat("[", 500) + strings.Repeat("]", 500), "deeper than the limit of 200"},
		"an alias loop":              {"a: &a [*a]\n", "deeper than the limit"},
		"a merge loop":               {"a: &a {<<: *a}\n", "deeper than the limit"},
	}
}

func TestDamageIsNamed(t *testing.T) {
	all := damaged()
	all["an alias bomb"] = struct{ text, want string }{bomb("{}"), "aliases are expanded"}
	all["a bomb of items"] = struct{ text, want string }{
		"kind: List\nitems:\n- &a {kind: X, a: " + strings.Repeat("x", 500_000) + "}\n" + strings.Repeat("- *a\n", 10_000), "aliases are expanded",
	}
	for name, c := range all {
		t.Run(name, func(t *testing.T) {
			if _, err := read(strings.NewReader(c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}

// endless repeats a text for ever.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i], e.at = e.text[e.at], (e.at+1)%len(e.text)
	}
	return len(p), nil
}

func TestEndlessInputIsRefused(t *testing.T) {
	for start, rest := range map[string]string{"": "x", "\n": strings.Repeat("Prose ", 50) + "\n", `{"a": "`: "x", "a: |\n": "  some text\n", "{}": "{}"} {
		_, err := read(io.MultiReader(strings.NewReader(start), &endless{text: rest}))
		if err == nil || !strings.Contains(err.Error(), "16 MiB") && !strings.Contains(err.Error(), "too many problems") {
			t.Errorf("%q and endless %q: %v", start, rest, err)
		}
	}
}

func TestALongListIsReadInBatches(t *testing.T) {
	const n = 12_000
	text := listOf(strings.Repeat(item(pod), n) + item(node))
	if len(text) < 2*batchSize {
		t.Fatal("the list is too short to be cut twice")
	}
	if got, err := read(strings.NewReader(text)); err != nil || len(got) != n+1 {
		t.Fatalf("read %d objects, %v; want %d", len(got), err, n+1)
	}
	lines := strings.Split(text, "\n")
	for _, pod := range []int{0, n / 2, n - 1} {
		at := 2 + 14*pod + 4
		broken := strings.Join(lines[:at], "\n") + "\n    name: a: b\n" + strings.Join(lines[at+1:], "\n")
		if _, err := read(strings.NewReader(broken)); err == nil || !strings.Contains(err.Error(), fmt.Sprintf("line %d:", at+1)) {
			t.Errorf("damage on line %d: %v", at+1, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range forms() {
		f.Add([]byte(text))
	}
	for _, c := range damaged() {
		f.Add([]byte(c.text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		snapshot := objects.NewSnapshot(rules.Options{}.Wanted)
		report := ReadAll([]string{"-"}, bytes.NewReader(data), func(o objects.Object) {
			if o.Metadata().Name == "" {
				t.Error("an object has no name")
			}
			snapshot.Add(o)
		})
		for _, err := range report.Problems {
			if p, ok := errors.AsType[*Problem](err); !ok || !strings.HasPrefix(p.File, "standard input") || p.Line < 0 {
				t.Errorf("a problem does not say where it is: %v", err)
			}
		}
		snapshot.MarkComplete(rules.Kinds(rules.All()...)...)
		rules.Scan(snapshot, rules.All(), "", rules.Options{})
	})
}
