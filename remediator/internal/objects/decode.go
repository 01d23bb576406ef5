package objects

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Type is an object's apiVersion and kind, as they are written.
type Type struct{ APIVersion, Kind string }

// Resolve returns the Kind. Without an apiVersion, a well-known name is taken at its word.
func (t Type) Resolve() Kind {
	if t.APIVersion == "" && Kind(t.Kind).API().Known() {
		return Kind(t.Kind)
	}
	return KindOf(Group(t.APIVersion), t.Kind)
}

// The errors of Decode that its caller may want to word itself.
var (
	ErrNoKind    = errors.New("the object has no kind, and its shape does not show one. Add its apiVersion and kind")
	ErrNotObject = errors.New("this is not a Kubernetes object")
	// ErrNotStored is for a document such as a Kustomization or a kubeconfig,
	// which has a kind but no name, and so is in no cluster.
	ErrNotStored = errors.New("the document has no metadata.name")
)

// SyntaxError says that the text is not JSON.
type SyntaxError struct {
	// Offset is that of the first bad byte.
	Offset int
	Err    error
}

func (e *SyntaxError) Error() string { return e.Err.Error() }

func (e *SyntaxError) Unwrap() error { return e.Err }

func options() json.Options {
	return json.JoinOptions(json.MatchCaseInsensitiveNames(true), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// Decode reads one object of any kind from JSON, in one pass. listed is what
// the List around it says that its items are, if it does. Nothing refers to
// data afterwards.
func Decode(data []byte, listed Type) (Object, error) {
	t, err := typeOf(data, listed)
	if err != nil {
		return nil, err
	}
	kind := t.Resolve()
	api := kind.API()
	if version := t.APIVersion[strings.LastIndex(t.APIVersion, "/")+1:]; version != "" && !api.Reads(version) {
		return nil, fmt.Errorf("%s %s is a version that this unwedge does not know; it reads %s", t.Kind, t.APIVersion, strings.Join(api.Versions, ", "))
	}
	if !api.Known() {
		if err := checkUnknown(data, t); err != nil {
			return nil, err
		}
	}

	o := blank(kind, t.APIVersion)
	if err := json.Unmarshal(data, o, options()); err != nil {
		return nil, reword(err, strings.TrimSpace(t.Kind+" "+o.Metadata().Name))
	}
	switch {
	case o.Metadata().Name != "":
		return o, nil
	case len(api.Versions) == 0:
		return nil, ErrNotStored
	}
	return nil, fmt.Errorf("the %s has no metadata.name; is it cut off?", t.Kind)
}

// DecodePage passes each item of one page of a list to add, and returns the token for the next page.
func DecodePage(data []byte, listed Type, add func(Object)) (next string, err error) {
	kind := listed.Resolve()
	page := struct {
		Metadata struct{ Continue string }
		Items    []pageItem
	}{}
	decodeItem := json.UnmarshalFromFunc(func(d *jsontext.Decoder, _ *pageItem) error {
		o := blank(kind, listed.APIVersion)
		if err := json.UnmarshalDecode(d, o, options(), json.WithUnmarshalers(nil)); err != nil {
			return err
		}
		if o.Metadata().Name != "" {
			add(o)
		}
		return nil
	})
	if err := json.Unmarshal(data, &page, options(), json.WithUnmarshalers(decodeItem)); err != nil {
		return "", reword(err, "a list of "+kind.Resource())
	}
	return page.Metadata.Continue, nil
}

// pageItem stands for an item that has been passed on.
type pageItem struct{}

// blank returns an object of the kind's type, to decode into.
func blank(kind Kind, apiVersion string) Object {
	api := kind.API()
	if api.new == nil {
		return &Other{kind: kind}
	}
	o := api.new()
	if claim, ok := o.(*NodeClaim); ok {
		claim.APIVersion = apiVersion
	}
	return o
}

// typeOf reads no further than it must: apiVersion and kind nearly always come first.
func typeOf(data []byte, listed Type) (Type, error) {
	d := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	first, err := d.ReadToken()
	if err != nil {
		return Type{}, reword(err, "")
	}
	if first.Kind() != '{' {
		return Type{}, ErrNotObject
	}
	var t Type
	for (t.Kind == "" || t.APIVersion == "") && d.PeekKind() != '}' {
		key, err := readText(d)
		if err != nil {
			return t, reword(err, "")
		}
		switch {
		case key == "kind":
			t.Kind, err = readText(d)
		case key == "apiVersion":
			t.APIVersion, err = readText(d)
		case listed.Kind != "" && t.Kind == "":
			return listed, nil
		default:
			err = d.SkipValue()
		}
		if err != nil {
			return t, reword(err, "")
		}
	}
	if t.Kind == "" {
		t.Kind = cmp.Or(listed.Kind, string(kindByShape(data)))
	}
	if t.Kind == "" {
		return t, ErrNoKind
	}
	return t, nil
}

// checkUnknown refuses what must not pass for an object of a kind that is merely unknown.
func checkUnknown(data []byte, t Type) error {
	group := Group(t.APIVersion)
	isAnswer := (t.Kind == "Table" || t.Kind == "Status") && (group == "" || group == "meta.k8s.io")
	if isAnswer || strings.HasSuffix(t.Kind, "List") && bytes.Contains(data, []byte(`"items"`)) {
		return ErrNotObject
	}
	// A kind that is mistyped is in the group of the kind that was meant.
	if Kind(t.Kind).API().Known() || !slices.Contains([]string{"", "resource.k8s.io", "karpenter.sh", "kueue.x-k8s.io"}, group) {
		return nil
	}
	if shape := kindByShape(data); shape != "" && shape.Group() == group {
		return fmt.Errorf("the kind is %q, but the object has the shape of a %s", t.Kind, shape)
	}
	return nil
}

// kindByShape recognises an object that has lost its kind, by fields that no other kind has.
func kindByShape(data []byte) Kind {
	var o struct{ Spec, Status map[string]jsontext.Value }
	if json.Unmarshal(data, &o, options()) != nil {
		return ""
	}
	has := func(fields map[string]jsontext.Value, keys ...string) bool {
		return !slices.ContainsFunc(keys, func(key string) bool { return fields[key] == nil })
	}
	switch {
	case has(o.Spec, "driver", "pool"):
		return KindSlice
	case has(o.Spec, "devices") && o.Spec["devices"].Kind() == '{' && len(o.Spec) == 1:
		return KindClaim
	case has(o.Spec, "nodeClassRef", "requirements"):
		return KindNodeClaim
	case has(o.Spec, "podSets", "queueName"):
		return KindWorkload
	case has(o.Spec, "containers"):
		return KindPod
	case has(o.Status, "nodeInfo"):
		return KindNode
	}
	return ""
}

// reword gives a decoding error without the names of Go types. what names the object.
func reword(err error, what string) error {
	if bad, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return &SyntaxError{Offset: int(bad.ByteOffset), Err: bad.Err}
	}
	if errors.Is(err, io.EOF) {
		return &SyntaxError{Err: io.ErrUnexpectedEOF}
	}
	if bad, ok := errors.AsType[*time.ParseError](err); ok {
		return fmt.Errorf("%s: %q is not a time like 2026-01-31T09:30:00Z", what, bad.Value)
	}
	if bad, ok := errors.AsType[*json.SemanticError](err); ok {
		field := cmp.Or(strings.Join(slices.Collect(bad.JSONPointer.Tokens()), "."), "it")
		names := map[jsontext.Kind]string{'{': "object", '[': "array", '"': "string", '0': "number", 't': "bool", 'f': "bool"}
		return fmt.Errorf("%s: %s cannot be of type %s; were quotes or indentation lost?", what, field, cmp.Or(names[bad.JSONKind], "scalar"))
	}
	return fmt.Errorf("%s: %w", what, err)
}

// readText reads a value: a string's text, a number or truth value as it is written, and "" for any other.
func readText(d *jsontext.Decoder) (string, error) {
	value, err := d.ReadValue()
	if err != nil {
		return "", err
	}
	return string(appendText(nil, value)), nil
}

func appendText(text []byte, value jsontext.Value) []byte {
	switch value.Kind() {
	case '"':
		// The decoder has checked the string. The error is for invalid UTF-8, which is replaced.
		text, _ = jsontext.AppendUnquote(text, value)
	case '0', 't', 'f':
		text = append(text, value...)
	}
	return text
}
