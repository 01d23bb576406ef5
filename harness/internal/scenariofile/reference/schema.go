package reference

import (
	"encoding/json"
	"reflect"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/document"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/format"
)

// schema is as much of JSON Schema as the format needs.
type schema struct {
	Dialect              string             `json:"$schema,omitempty"`
	Title                string             `json:"title,omitempty"`
	Description          string             `json:"description,omitempty"`
	Type                 []string           `json:"type,omitempty"`
	Enum                 []string           `json:"enum,omitempty"`
	Ref                  string             `json:"$ref,omitempty"`
	AnyOf                []*schema          `json:"anyOf,omitempty"`
	Items                *schema            `json:"items,omitempty"`
	Required             []string           `json:"required,omitempty"`
	Properties           map[string]*schema `json:"properties,omitempty"`
	AdditionalProperties any                `json:"additionalProperties,omitempty"`
	Definitions          map[string]*schema `json:"$defs,omitempty"`
}

// Schema returns the JSON Schema of a scenario file.
func (c Comments) Schema() ([]byte, error) {
	g := generator{comments: c, definitions: map[string]*schema{}}
	root := g.of(reflect.TypeFor[format.File]())
	root.Dialect = "https://json-schema.org/draft/2020-12/schema"
	root.Title = "A scenario file of wedge"
	root.Definitions = g.definitions
	text, err := json.MarshalIndent(root, "", "  ")
	return append(text, '\n'), err
}

type generator struct {
	comments    Comments
	definitions map[string]*schema
}

func ofType(names ...string) *schema { return &schema{Type: names} }

func (g generator) of(t reflect.Type) *schema {
	switch t {
	case reflect.TypeFor[*yaml.Node](), reflect.TypeFor[any]():
		return &schema{}
	case reflect.TypeFor[time.Duration]():
		return ofType("string")
	case reflect.TypeFor[format.Template](), reflect.TypeFor[format.Expression]():
		return ofType("string", "number", "boolean")
	}
	switch t.Kind() {
	case reflect.Pointer:
		return g.of(t.Elem())
	case reflect.Struct:
		g.define(t)
		return &schema{Ref: "#/$defs/" + t.String()}
	case reflect.Map:
		return &schema{Type: []string{"object"}, AdditionalProperties: g.of(t.Elem())}
	case reflect.Slice:
		list := &schema{Type: []string{"array"}, Items: g.of(t.Elem())}
		if document.TakesOne(t) {
			return &schema{AnyOf: []*schema{list, list.Items}}
		}
		return list
	case reflect.String:
		return ofType("string")
	case reflect.Bool:
		return ofType("boolean")
	}
	return ofType("integer")
}

func (g generator) define(t reflect.Type) {
	if g.definitions[t.String()] != nil {
		return
	}
	mapping := &schema{Type: []string{"object"}, Properties: map[string]*schema{}, AdditionalProperties: false}
	g.definitions[t.String()] = mapping
	for _, field := range document.Fields(t) {
		property := g.of(field.Type)
		property.Description = field.Key + " " + g.comments.predicate(t, field)
		property.Enum = field.OneOf
		mapping.Properties[field.Key] = property
		if field.Required {
			mapping.Required = append(mapping.Required, field.Key)
		}
		if field.Short {
			short := g.of(field.Type)
			if field.Type == reflect.TypeFor[*yaml.Node]() {
				short = ofType("string", "number", "boolean")
			}
			g.definitions[t.String()] = &schema{AnyOf: []*schema{mapping, short}}
		}
	}
}
