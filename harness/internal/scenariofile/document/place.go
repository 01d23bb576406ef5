package document

import (
	"iter"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// Place is where a value stands in its file. [Decode] fills it in for each struct that embeds it.
type Place struct{ node *yaml.Node }

// Line returns the line of what lies at a path of keys and indexes below the
// place. If the file has nothing there, it is the line of the nearest parent.
func (p Place) Line(path ...string) int {
	if p.node == nil {
		return 0
	}
	node, line := p.node, p.node.Line
	for _, step := range path {
		key, value := child(node, step)
		if value == nil {
			break
		}
		node, line = value, key.Line
	}
	return line
}

// Keys returns the keys of the mapping at a path below the place, in the file's order.
func (p Place) Keys(path ...string) []string {
	var keys []string
	for key := range Pairs(p.Node(path...)) {
		keys = append(keys, key.Value)
	}
	return keys
}

// Has reports whether the file gives a key at the place.
func (p Place) Has(key string) bool { return Value(p.node, key) != nil }

// Value returns the value of a mapping's key, or nil.
func Value(mapping *yaml.Node, key string) *yaml.Node {
	_, value := child(mapping, key)
	return value
}

// child returns a key and its value. An item of a list is its own key.
func child(node *yaml.Node, step string) (key, value *yaml.Node) {
	if node != nil && node.Kind == yaml.SequenceNode {
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(node.Content) {
			return node.Content[i], node.Content[i]
		}
	}
	for key, value := range Pairs(node) {
		if key.Value == step {
			return key, value
		}
	}
	return nil, nil
}

// Pairs yields the keys and values of a mapping, and nothing for any other node.
func Pairs(mapping *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		if mapping == nil || mapping.Kind != yaml.MappingNode {
			return
		}
		for i := 0; i < len(mapping.Content); i += 2 {
			if !yield(mapping.Content[i], mapping.Content[i+1]) {
				return
			}
		}
	}
}

// Below returns the place at a path below this one.
func (p Place) Below(path ...string) Place { return Place{p.Node(path...)} }

// Node returns what lies at a path below the place, or nil.
func (p Place) Node(path ...string) *yaml.Node {
	node := p.node
	for _, step := range path {
		_, node = child(node, step)
	}
	return node
}

// Find returns the line of the first value within a node that is this text, or 0.
func Find(node *yaml.Node, text string) int {
	if node == nil {
		return 0
	}
	if node.Kind == yaml.ScalarNode && node.Value == text {
		return node.Line
	}
	for i, child := range node.Content {
		isKey := node.Kind == yaml.MappingNode && i%2 == 0
		if line := Find(child, text); line != 0 && !isKey {
			return line
		}
	}
	return 0
}
