package template

import (
	"math"

	"go.yaml.in/yaml/v3"

	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/document"
)

// Tree works out a YAML value in which each key and each string is a [Text].
// Every call returns a value of its own.
type Tree func(Variables) (any, error)

// Tree returns the template of a value.
func (s *Scope) Tree(node *yaml.Node) Tree {
	switch {
	case node.Kind == yaml.MappingNode:
		return s.mapping(node)
	case node.Kind == yaml.SequenceNode:
		return s.list(node)
	case node.ShortTag() == "!!int":
		return constant[int64](s, node)
	case node.ShortTag() == "!!float":
		return constant[float64](s, node)
	case node.ShortTag() == "!!bool":
		return constant[bool](s, node)
	case document.IsNull(node):
		return func(Variables) (any, error) { return nil, nil }
	}
	return s.Text(node.Line, node.Value).JSON
}

func constant[T int64 | float64 | bool](s *Scope, node *yaml.Node) Tree {
	var value T
	err := node.Decode(&value)
	if number, ok := any(value).(float64); err != nil || ok && (math.IsNaN(number) || math.IsInf(number, 0)) {
		s.file.faults.Add(node.Line, "%.40s is not a number that an object can hold: put quotes around it if it is text", node.Value)
	}
	return func(Variables) (any, error) { return value, nil }
}

func (s *Scope) mapping(node *yaml.Node) Tree {
	var keys []*Text
	var values []Tree
	for key, value := range document.Pairs(node) {
		keys = append(keys, s.Text(key.Line, key.Value))
		values = append(values, s.Tree(value))
	}
	return func(variables Variables) (any, error) {
		filled := make(map[string]any, len(keys))
		for i := range keys {
			key, err := keys[i].Fill(variables)
			if err != nil {
				return nil, err
			}
			filled[key], err = values[i](variables)
			if err != nil {
				return nil, err
			}
		}
		return filled, nil
	}
}

func (s *Scope) list(node *yaml.Node) Tree {
	var items []Tree
	for _, item := range node.Content {
		items = append(items, s.Tree(item))
	}
	return func(variables Variables) (any, error) {
		filled := make([]any, len(items))
		for i, item := range items {
			var err error
			filled[i], err = item(variables)
			if err != nil {
				return nil, err
			}
		}
		return filled, nil
	}
}
