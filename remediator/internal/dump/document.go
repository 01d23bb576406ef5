package dump

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

// document turns the JSON of one object, or of one List and its items, into objects.
type document struct {
	*reader
	// itemType is what a typed List, such as a PodList, says that its items are.
	itemType typeMeta
	isList   bool
	items    int
	// unsorted are items with no kind, in a List that says its own only at its end.
	unsorted     []unsorted
	unsortedSize int
}

type typeMeta struct{ APIVersion, Kind string }

type unsorted struct {
	data []byte
	line int
}

func (r *reader) document() *document { return &document{reader: r} }

// expect says that items follow, and gives as much of their List as is known.
func (d *document) expect(list []byte) {
	d.isList = true
	var t typeMeta
	if json.Unmarshal(list, &t) == nil && strings.HasSuffix(t.Kind, "List") {
		d.itemType = typeMeta{t.APIVersion, strings.TrimSuffix(t.Kind, "List")}
	}
}

func (d *document) item(data []byte, line int) error {
	d.items++
	var t typeMeta
	if err := json.Unmarshal(data, &t); err != nil {
		return d.skip(line, "an item of the list is not a Kubernetes object")
	}
	if t.Kind == "" && d.itemType.Kind != "" {
		t = d.itemType
	}
	if t.Kind == "" {
		t.Kind = string(kindByShape(data))
	}
	if t.Kind != "" {
		return d.object(t, data, line)
	}
	if d.unsortedSize += len(data) + 64; d.unsortedSize > maxUnsorted {
		return d.problem(line, "more than %d MiB of items do not say their kind", maxUnsorted>>20)
	}
	d.unsorted = append(d.unsorted, unsorted{bytes.Clone(data), line})
	return nil
}

// end takes the document itself, without its items.
func (d *document) end(data []byte, line int) error {
	var outer struct {
		typeMeta
		Message  json.RawMessage
		Items    []json.RawMessage
		Metadata struct{ Continue string }
	}
	target := any(&outer)
	if data[0] == '[' {
		target = &outer.Items
	}
	if err := json.Unmarshal(data, target); err != nil {
		return d.skip(line, "this is not a Kubernetes object: %s", explain(err))
	}
	if !d.isList && !strings.HasSuffix(outer.Kind, "List") {
		switch outer.Kind {
		case "Table":
			return d.skip(line, "%s", tableAdvice)
		case "Status":
			return d.skip(line, "this is the API server's error, not an object: %.200s", outer.Message)
		case "":
			if outer.Kind = string(kindByShape(data)); outer.Kind == "" {
				return d.shapeless(data, line)
			}
		}
		return d.object(outer.typeMeta, data, line)
	}

	d.understood = true
	d.expect(data)
	for _, item := range d.unsorted {
		if err := d.object(d.itemType, item.data, item.line); err != nil {
			return err
		}
	}
	switch {
	case len(outer.Items) > d.items || slices.ContainsFunc(outer.Items, func(item json.RawMessage) bool { return string(item) != "0" }):
		return d.skip(line, "an item of the list is not a Kubernetes object")
	case outer.Kind == "" && outer.APIVersion != "":
		// kubectl writes the kind after the items, and YAML that is cut short is still YAML.
		return d.skip(d.line-1, "the List is cut off: its last lines, with `kind: List`, are missing")
	case outer.Metadata.Continue != "":
		return d.skip(line, "this is only one page of a list. Use: %s", anyGetCommand)
	}
	return nil
}

const noKind = "the object has no kind, and its shape does not show one. Add its apiVersion and kind"

// shapeless lets pass a lone "key: value", which is as likely to be prose.
func (d *document) shapeless(data []byte, line int) error {
	var fields map[string]string
	if json.Unmarshal(data, &fields) == nil && len(fields) == 1 && fields["apiVersion"] == "" {
		return nil
	}
	return d.skip(line, noKind)
}

func (d *document) object(t typeMeta, data []byte, line int) error {
	if t.Kind == "" {
		return d.skip(line, noKind)
	}
	d.understood = true
	o, err := objects.Decode(data, objects.Type(t))
	switch {
	case errors.Is(err, objects.ErrNotStored):
		return nil
	case errors.Is(err, objects.ErrNotObject):
		return d.skip(line, "a List inside a List is not read. Pass each List as a document of its own")
	case err != nil:
		return d.skip(line, "%v", err)
	}
	d.add(o)
	return nil
}

// skip notes a problem that spoils one object, and fails if there have been too many.
func (d *document) skip(line int, format string, args ...any) error {
	if len(d.problems) >= maxProblems {
		return d.problem(line, "too many problems; the rest was not read")
	}
	d.problems = append(d.problems, d.problem(line, format, args...))
	return nil
}

// explain rewords a decoding error without the names of Go types.
func explain(err error) string {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Sprintf("%s cannot be of type %s; were quotes or indentation lost?", strings.ToLower(cmp.Or(wrong.Field, "it")), wrong.Value)
	}
	if wrong, ok := errors.AsType[*time.ParseError](err); ok {
		return fmt.Sprintf("%q is not a time like 2026-01-31T09:30:00Z", wrong.Value)
	}
	return err.Error()
}

// kindByShape recognises an object that has lost its kind, by fields that no other kind has.
func kindByShape(data []byte) objects.Kind {
	var o struct {
		Spec, Status map[string]json.RawMessage
	}
	if json.Unmarshal(data, &o) != nil {
		return ""
	}
	has := func(fields map[string]json.RawMessage, keys ...string) bool {
		return !slices.ContainsFunc(keys, func(key string) bool { return fields[key] == nil })
	}
	switch {
	case has(o.Spec, "driver", "pool"):
		return objects.KindSlice
	case has(o.Spec, "devices") && bytes.HasPrefix(o.Spec["devices"], []byte("{")) && len(o.Spec) == 1:
		return objects.KindClaim
	case has(o.Spec, "nodeClassRef", "requirements"):
		return objects.KindNodeClaim
	case has(o.Spec, "podSets", "queueName"):
		return objects.KindWorkload
	case has(o.Spec, "containers"):
		return objects.KindPod
	case has(o.Status, "nodeInfo"):
		return objects.KindNode
	}
	return ""
}
