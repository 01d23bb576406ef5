package document

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// Decode fills in what into points at, from a node that [Read] returned. A
// *yaml.Node takes any value as it is. What names the whole in a fault's cause.
func Decode(node *yaml.Node, into any, what string, faults *Faults) {
	d := decoder{faults: faults, fields: map[reflect.Type][]Field{}}
	d.decode(node, reflect.ValueOf(into).Elem(), what)
}

type decoder struct {
	faults *Faults
	fields map[reflect.Type][]Field
}

func (d decoder) decode(node *yaml.Node, into reflect.Value, what string) {
	switch {
	case into.Type() == reflect.TypeFor[*yaml.Node]():
		into.Set(reflect.ValueOf(node))
	case into.Kind() == reflect.Interface:
		if err := node.Decode(into.Addr().Interface()); err != nil {
			d.faults.Add(node.Line, "%s: %v", what, err)
		}
	case IsNull(node):
		d.faults.Add(node.Line, "%s has no value", what)
	case into.Kind() == reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		d.decode(node, into.Elem(), what)
	case into.Kind() == reflect.Struct:
		d.decodeStruct(node, into, what)
	case into.Kind() == reflect.Map:
		d.decodeMap(node, into, what)
	case into.Kind() == reflect.Slice:
		d.decodeList(node, into, what)
	default:
		d.decodeScalar(node, into, what)
	}
}

func (d decoder) decodeStruct(node *yaml.Node, into reflect.Value, what string) {
	if d.fields[into.Type()] == nil {
		d.fields[into.Type()] = Fields(into.Type())
	}
	fields := d.fields[into.Type()]
	if place := into.FieldByName("Place"); place.IsValid() {
		place.Set(reflect.ValueOf(Place{node}))
	}
	if short := slices.IndexFunc(fields, func(f Field) bool { return f.Short }); short >= 0 && node.Kind != yaml.MappingNode {
		d.decode(node, into.FieldByIndex(fields[short].Index), what)
		return
	}
	if node.Kind != yaml.MappingNode {
		d.mismatch(node, what, "a mapping of keys to values")
		return
	}
	misspelt := false
	for key, value := range Pairs(node) {
		at := slices.IndexFunc(fields, func(f Field) bool { return f.Key == key.Value })
		if at < 0 {
			d.unknownKey(key, value, what, fields)
			misspelt = true
			continue
		}
		d.decode(value, into.FieldByIndex(fields[at].Index), key.Value)
		if allowed := fields[at].OneOf; allowed != nil && !slices.Contains(allowed, value.Value) {
			d.mismatch(value, key.Value, "one of "+strings.Join(allowed, ", "))
		}
	}
	for _, f := range fields {
		if f.Required && !misspelt && Value(node, f.Key) == nil {
			d.faults.Add(node.Line, "%s lacks the key %q", what, f.Key)
		}
	}
}

func (d decoder) unknownKey(key, value *yaml.Node, what string, fields []Field) {
	if IsNull(value) && strings.ContainsAny(key.Value, ` ()'"`) {
		d.faults.Add(key.Line, "%s has no key %.40q: between { and }, put quotes around text that has a comma in it", what, key.Value)
		return
	}
	var keys []string
	for _, f := range fields {
		keys = append(keys, f.Key)
	}
	d.faults.Add(key.Line, "%s has no key %.40q (its keys are %s)", what, key.Value, strings.Join(keys, ", "))
}

func (d decoder) decodeMap(node *yaml.Node, into reflect.Value, what string) {
	if node.Kind != yaml.MappingNode {
		d.mismatch(node, what, "a mapping of names to values")
		return
	}
	into.Set(reflect.MakeMap(into.Type()))
	for key, value := range Pairs(node) {
		item := reflect.New(into.Type().Elem()).Elem()
		d.decode(value, item, fmt.Sprintf("%.40q in %s", key.Value, what))
		into.SetMapIndex(reflect.ValueOf(key.Value).Convert(into.Type().Key()), item)
	}
}

func (d decoder) decodeList(node *yaml.Node, into reflect.Value, what string) {
	items := node.Content
	switch {
	case node.Kind == yaml.SequenceNode:
		what = "an item of " + what
	case TakesOne(into.Type()):
		items = []*yaml.Node{node}
	default:
		d.mismatch(node, what, "a list")
		return
	}
	into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	for i, item := range items {
		d.decode(item, into.Index(i), what)
	}
}

func (d decoder) decodeScalar(node *yaml.Node, into reflect.Value, what string) {
	wanted := "text"
	switch {
	case into.Type() == reflect.TypeFor[time.Duration]():
		wanted = "a duration such as 250ms or 2s"
	case into.Kind() == reflect.Bool:
		wanted = "true or false"
	case into.CanInt() || into.CanUint():
		wanted = "a whole number"
	case into.CanFloat():
		wanted = "a number"
	}
	// The library would cut 1.5 down to 1.
	fraction := into.CanInt() && node.ShortTag() == "!!float"
	if node.Kind != yaml.ScalarNode || fraction || node.Decode(into.Addr().Interface()) != nil {
		d.mismatch(node, what, wanted)
	}
}

func (d decoder) mismatch(node *yaml.Node, what, wanted string) {
	found := fmt.Sprintf("%.40q", node.Value)
	switch {
	case node.Kind == yaml.MappingNode:
		found = "a mapping"
	case node.Kind == yaml.SequenceNode:
		found = "a list"
	case node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		found = "the quoted text " + found
	}
	d.faults.Add(node.Line, "%s must be %s, not %s", what, wanted, found)
}
