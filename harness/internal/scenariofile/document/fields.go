package document

import (
	"reflect"
	"slices"
	"strings"
)

// Field is a key of a struct, as its tags describe it:
//
//	Name string `yaml:"name" is:"required,short" oneOf:"a,b"`
type Field struct {
	Key string
	reflect.StructField
	Required bool
	// Short marks the field that takes the value, where a file gives no mapping for the struct.
	Short bool
	// OneOf lists the only values allowed, if there is such a list.
	OneOf []string
}

// Fields returns the keys of a struct type, with those of the structs that it embeds.
func Fields(t reflect.Type) []Field {
	var fields []Field
	for _, f := range reflect.VisibleFields(t) {
		key, _, _ := strings.Cut(f.Tag.Get("yaml"), ",")
		if key == "" || key == "-" {
			continue
		}
		is := strings.Split(f.Tag.Get("is"), ",")
		field := Field{Key: key, StructField: f, Required: slices.Contains(is, "required"), Short: slices.Contains(is, "short")}
		if allowed := f.Tag.Get("oneOf"); allowed != "" {
			field.OneOf = strings.Split(allowed, ",")
		}
		fields = append(fields, field)
	}
	return fields
}

// OneOrMany is a list for which a file may give a single item.
type OneOrMany[T any] []T

func (OneOrMany[T]) takesOne() {}

// TakesOne reports whether a type is a [OneOrMany].
func TakesOne(t reflect.Type) bool { return t.Implements(reflect.TypeFor[interface{ takesOne() }]()) }
