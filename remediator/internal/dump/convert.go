package dump

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

var errExpansion = fmt.Errorf("an object is larger than the limit of %d MiB once its YAML aliases are expanded", maxObject>>20)

// spacedTime is how Python's YAML library writes back a time that it has read.
var spacedTime = regexp.MustCompile(`^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$`)

// nodeError is a fault at a line of the parsed text.
type nodeError struct {
	line int
	err  error
}

func (e *nodeError) Error() string { return e.err.Error() }

// toJSON writes a YAML node as JSON. The libraries that do this expand aliases
// before anyone can measure them, and forget which line a thing was on.
func toJSON(node *yaml.Node) ([]byte, error) {
	var c converter
	if err := c.value(node, 1); err != nil {
		if _, placed := errors.AsType[*nodeError](err); !placed {
			err = &nodeError{node.Line, err}
		}
		return nil, err
	}
	return c.out, nil
}

type converter struct {
	out []byte
	// merged counts merges, which may be many and yet write nothing.
	merged int
}

func (c *converter) guard(depth int) error {
	if depth > maxDepth {
		return fmt.Errorf("nested deeper than the limit of %d levels", maxDepth)
	}
	if len(c.out)+c.merged > maxObject {
		return errExpansion
	}
	return nil
}

func (c *converter) value(node *yaml.Node, depth int) error {
	if err := c.guard(depth); err != nil {
		return err
	}
	switch node.Kind {
	case yaml.AliasNode:
		return c.value(node.Alias, depth)
	case yaml.SequenceNode:
		c.out = append(c.out, '[')
		for _, element := range node.Content {
			if err := c.value(element, depth+1); err != nil {
				return err
			}
			c.out = append(c.out, ',')
		}
		c.close(']')
	case yaml.MappingNode:
		c.out = append(c.out, '{')
		if err := c.fields(node, depth, map[string]*yaml.Node{}); err != nil {
			return err
		}
		c.close('}')
	default:
		c.scalar(node)
		return checkWhole(node)
	}
	return nil
}

// fields writes the keys of a mapping that are not yet in written, its own
// before those that it merges in.
func (c *converter) fields(node *yaml.Node, depth int, written map[string]*yaml.Node) error {
	var merges []*yaml.Node
	for i := 0; i+1 < len(node.Content); i += 2 {
		key, value := node.Content[i], node.Content[i+1]
		switch earlier := written[key.Value]; {
		case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			merges = append(merges, value.Content...)
		case key.Tag == "!!merge":
			merges = append(merges, value)
		case earlier == node && c.merged == 0:
			return &nodeError{key.Line, fmt.Errorf("the key %q appears twice; is a `---` or a `-` missing above?", key.Value)}
		case earlier == nil:
			written[key.Value] = node
			if err := checkWhole(key); err != nil {
				return err
			}
			c.out = append(appendString(c.out, []byte(key.Value)), ':')
			if err := c.value(value, depth+1); err != nil {
				return err
			}
			c.out = append(c.out, ',')
		}
	}
	for _, merge := range merges {
		if merge.Kind == yaml.AliasNode {
			merge = merge.Alias
		}
		c.merged += 1 + len(merge.Content)
		if err := c.guard(depth + 1); err != nil {
			return err
		}
		if err := c.fields(merge, depth+1, written); err != nil {
			return err
		}
	}
	return nil
}

func (c *converter) close(bracket byte) {
	if last := len(c.out) - 1; c.out[last] == ',' {
		c.out = c.out[:last]
	}
	c.out = append(c.out, bracket)
}

func (c *converter) scalar(node *yaml.Node) {
	switch word := node.Value; {
	case node.Tag == "!!null":
		c.out = append(c.out, "null"...)
	case node.Tag == "!!bool" && (strings.EqualFold(word, "true") || strings.EqualFold(word, "false")):
		c.out = append(c.out, strings.ToLower(word)...)
	case (node.Tag == "!!int" || node.Tag == "!!float") && json.Valid([]byte(word)):
		c.out = append(c.out, word...)
	default:
		c.out = appendText(c.out, []byte(word))
	}
}

// checkWhole fails at dots that stand for a key or a value. YAML takes them for
// a string, but no emitter writes such a string without quotes.
func checkWhole(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode && node.Style == 0 && isElision([]byte(node.Value)) {
		return &nodeError{node.Line, errors.New(string(causeElided))}
	}
	return nil
}

func isElision(word []byte) bool {
	return bytes.HasPrefix(word, []byte("..."))
}

// appendText appends a string value as JSON.
func appendText(out, text []byte) []byte {
	if len(text) >= len("2006-01-02 15:04:05Z") && text[10] == ' ' && text[4] == '-' && spacedTime.Match(text) {
		text = slices.Concat(text[:10], []byte("T"), text[11:])
	}
	return appendString(out, text)
}

func appendString(out, text []byte) []byte {
	out = append(out, '"')
	kept := 0
	for i, b := range text {
		if b > '"' && b != '\\' || b == ' ' || b == '!' {
			continue
		}
		const digits = "0123456789abcdef"
		out = append(out, text[kept:i]...)
		out = append(out, '\\', 'u', '0', '0', digits[b>>4], digits[b&0xf])
		kept = i + 1
	}
	return append(append(out, text[kept:]...), '"')
}
