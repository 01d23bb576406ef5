package dump

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

const causeNoKind cause = "the object has no kind, and its shape does not show one: it may be only part of an object, such as its status. " +
	"Get a whole copy: " + cleanCopy

var (
	notStored = reason{"a document that is in no cluster, such as a Kustomization", true}
	nameless  = reason{"an object with no name", false}
)

// document turns the JSON of one object, or of one List and its items, into objects.
type document struct {
	*reader
	// itemType is what a typed List, such as a PodList, says that its items are.
	itemType objects.Type
	isList   bool
	items    int
	// dotsBefore is the line of a `...` just before the document, or 0.
	dotsBefore int
	// unsorted are items with no kind, in a List that says its own only at its end.
	unsorted     []unsorted
	unsortedSize int
}

type unsorted struct {
	data []byte
	line int
}

func (r *reader) document() *document {
	d := &document{reader: r, dotsBefore: r.dots}
	r.dots = 0
	return d
}

// expect says that items follow, and gives as much of their List as is known.
func (d *document) expect(list []byte) {
	d.isList = true
	var t objects.Type
	if json.Unmarshal(list, &t) == nil && strings.HasSuffix(t.Kind, "List") {
		d.itemType = objects.Type{APIVersion: t.APIVersion, Kind: strings.TrimSuffix(t.Kind, "List")}
	}
}

// item takes one item of the List, as JSON, and the piece of the file that it came from.
func (d *document) item(p *piece, data []byte, line int) error {
	d.items++
	err := d.decode(data)
	if !errors.Is(err, objects.ErrNoKind) {
		return d.settle(err, p, data, line)
	}
	d.unsortedSize += len(data) + 64
	if d.unsortedSize > maxUnsorted {
		return d.problem(line, "more than %d MiB of items do not say their kind", maxUnsorted>>20)
	}
	d.unsorted = append(d.unsorted, unsorted{bytes.Clone(data), line})
	return nil
}

func (d *document) decode(data []byte) error {
	o, err := objects.Decode(data, d.itemType)
	if err != nil {
		return err
	}
	d.understood = true
	d.kinds[o.Kind()]++
	d.add(o, data)
	return nil
}

// settle accounts for the result of decoding. It fails if the file cannot be read further.
func (d *document) settle(err error, p *piece, data []byte, line int) error {
	_, isSyntax := errors.AsType[*objects.SyntaxError](err)
	switch {
	case err == nil:
	case isSyntax:
		return d.damagedJSON(p, "the JSON is damaged")
	case errors.Is(err, objects.ErrNoKind):
		d.refuse(line, causeNoKind)
	case errors.Is(err, objects.ErrNotStored) && bytes.Contains(data, []byte(`"status"`)):
		d.passOver(line, 1, nameless)
	case errors.Is(err, objects.ErrNotStored):
		d.understood = true
		d.passOver(line, 1, notStored)
	case errors.Is(err, objects.ErrNotObject) && bytes.Contains(data, []byte(`"items"`)):
		return d.skip(line, "a List inside a List is not read. Pass each List as a document of its own")
	case errors.Is(err, objects.ErrNotObject):
		return d.skip(line, "an item of the list is not a Kubernetes object")
	default:
		return d.skip(line, "%v", err)
	}
	return nil
}

// envelope is what a document has if it is not an object.
type envelope struct {
	APIVersion, Kind string
	Message          json.RawMessage
	// Items is empty, or a single 0 in place of the items that have been passed on.
	Items    []json.RawMessage
	Metadata struct{ Continue string }
}

// end takes the document itself as JSON, without its items, and the piece that it came from.
func (d *document) end(p *piece, data []byte) error {
	line := p.firstLine()
	if !d.isList {
		switch err := d.decode(data); {
		case errors.Is(err, objects.ErrNoKind):
			d.shapeless(p, data)
			return nil
		case !errors.Is(err, objects.ErrNotObject):
			return d.settle(err, p, data, line)
		}
	}
	var outer envelope
	target := any(&outer)
	if data[0] == '[' {
		target = &outer.Items
	}
	err := json.Unmarshal(data, target)
	_, isSyntax := errors.AsType[*json.SyntaxError](err)
	switch {
	case isSyntax:
		return d.damagedJSON(p, "the JSON is damaged")
	case err != nil:
		return d.skip(line, "this is neither a Kubernetes object nor a List of them. Use: %s", anyGetCommand)
	case outer.Kind == "Table":
		return d.skip(line, "%s", causeTable)
	case outer.Kind == "Status":
		return d.skip(line, "this is the API server's error, not an object: %.200s", outer.Message)
	}
	d.expect(data)
	return d.endList(p, outer)
}

func (d *document) endList(p *piece, list envelope) error {
	for _, item := range d.unsorted {
		text := pieceAt(item.line)
		text.text = item.data
		if err := d.settle(d.decode(item.data), &text, item.data, item.line); err != nil {
			return err
		}
	}
	switch line := p.firstLine(); {
	case len(list.Items) > min(d.items, 1) || len(list.Items) == 1 && string(list.Items[0]) != "0":
		return d.skip(line, "an item of the list is not a Kubernetes object")
	case list.Kind == "" && list.APIVersion != "":
		// kubectl writes the kind after the items, and YAML that is cut short is still YAML.
		return d.skip(d.line-1, "the List is cut off: its last lines, with `kind: List`, are missing. If `...` stands for a part that was left out, get a whole copy")
	case list.Metadata.Continue != "":
		return d.skip(line, "this is only one page of a list. Use: %s", anyGetCommand)
	case d.items == 0:
		d.understood = true
		d.report.EmptyLists++
		if d.itemType.Kind != "" {
			d.kinds[d.itemType.Resolve()] += 0
		}
	}
	return nil
}

// shapeless accounts for a document with no kind.
func (d *document) shapeless(p *piece, data []byte) {
	// Even the smallest costs as much as a line of text.
	d.prose += max(len(p.text), 256)
	var fields map[string]string
	switch {
	case d.dotsBefore > 0:
		// At the margin, `...` ends a YAML document, so the object's second half seems to be another.
		d.refuse(d.dotsBefore, causeElided)
	case json.Unmarshal(data, &fields) == nil && len(fields) == 1 && fields["apiVersion"] == "":
		// A lone "key: value" is as likely to be a sentence.
		d.passOver(p.firstLine(), p.lineOf(len(bytes.TrimSpace(p.text))), prose)
	default:
		d.refuse(p.firstLine(), causeNoKind)
	}
}

// skip notes a problem that spoils one object, and fails if there have been too many.
func (d *document) skip(line int, format string, args ...any) error {
	if len(d.problems) >= maxProblems {
		return d.problem(line, "too many problems")
	}
	d.problems = append(d.problems, d.problem(line, format, args...))
	return nil
}
