package dump

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// conversion is one YAML document as JSON. It is valid until the next is made.
type conversion struct {
	// outer is the document with an empty array for its items, or nil if it is empty.
	outer []byte
	// hasItems says that the document is a sequence, or has one under the key "items".
	hasItems bool
	items    []convertedItem
}

type convertedItem struct {
	json []byte
	// line is counted from the start of the document's text.
	line int
}

// convert reads kubectl's own style directly, and all other YAML with the library.
func (r *reader) convert(p *piece) (conversion, error) {
	if converted, ok := r.direct.convert(p.text); ok {
		return converted, nil
	}
	root, err := r.parse(p)
	if err != nil || root == nil {
		return conversion{}, err
	}
	converted, err := convertNodes(root)
	if bad, ok := errors.AsType[*nodeError](err); ok {
		return conversion{}, r.problem(p.lineNumbers()(bad.line), "%v", bad.err)
	}
	return converted, err
}

func convertNodes(root *yaml.Node) (converted conversion, err error) {
	root, items := takeItems(root)
	converted.outer, err = toJSON(root)
	if err != nil || items == nil {
		return converted, err
	}
	converted.hasItems = true
	expanded := 0
	for _, node := range items.Content {
		data, err := toJSON(node)
		if err != nil {
			return converted, err
		}
		// Items may be aliases of one another, so they share one budget too.
		expanded += len(data)
		if expanded > 2*maxObject {
			return converted, &nodeError{node.Line, errExpansion}
		}
		converted.items = append(converted.items, convertedItem{data, node.Line})
	}
	return converted, nil
}

// takeItems splits a document into its sequence of items, if it has one, and the rest.
func takeItems(root *yaml.Node) (rest, items *yaml.Node) {
	none := &yaml.Node{Kind: yaml.SequenceNode}
	if root.Kind == yaml.SequenceNode {
		return none, root
	}
	for i := 0; i+1 < len(root.Content); i += 2 {
		if value := root.Content[i+1]; root.Content[i].Value == "items" && value.Kind == yaml.SequenceNode {
			root.Content[i+1] = none
			return root, value
		}
	}
	return root, nil
}

var (
	yamlLine    = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
	yamlControl = regexp.MustCompile(`[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f]`)
)

// parse returns the root of a piece's one document, or nil if it is empty.
func (r *reader) parse(p *piece) (*yaml.Node, error) {
	var doc yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(bytes.ToValidUTF8(p.text, []byte("\ufffd"))))
	err := decoder.Decode(&doc)
	if errors.Is(err, io.EOF) {
		return nil, nil
	}
	if err == nil {
		// The parser stops, content, at a line that is indented less than the first.
		err = decoder.Decode(new(yaml.Node))
		if errors.Is(err, io.EOF) {
			return doc.Content[0], nil
		}
		if err == nil {
			err = errors.New("yaml: a second document starts where none can")
		}
	}
	line, words := 1, err.Error()
	if m := yamlLine.FindStringSubmatch(words); m != nil {
		words = words[len(m[0]):]
		if n, err := strconv.Atoi(m[1]); err == nil {
			line = n
		} else if at := yamlControl.FindIndex(p.text); at != nil {
			line = p.lineOf(at[0])
		}
	}
	return nil, r.damage(p, line, "the YAML is damaged here or just below: "+words)
}
