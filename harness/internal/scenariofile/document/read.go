// Package document reads YAML strictly into Go types, and knows the line of everything that it read.
package document

import (
	"bytes"
	"errors"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits of a document.
const (
	MaxSize  = 1 << 20
	MaxDepth = 64
	// MaxValues bounds the keys and values, with each alias counted as what it stands for.
	MaxValues = 100_000
)

// ReadFile returns a file's text in UTF-8. Of a file past the limit it reads just enough for [Read] to refuse it.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), MaxSize+1))
}

// Read parses one YAML document. The result has no alias, merge key or
// repeated key. It is nil if there is a fault.
func Read(text []byte, faults *Faults) *yaml.Node {
	if len(text) > MaxSize {
		faults.Add(0, "the file is larger than the limit of %d KiB", MaxSize>>10)
		return nil
	}
	root := onlyDocument(text, faults)
	if root == nil {
		return nil
	}
	e := expander{faults: faults}
	root = e.expand(root, 0)
	if faults.Any() {
		return nil
	}
	return root
}

func onlyDocument(text []byte, faults *Faults) (root *yaml.Node) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF):
			if root == nil {
				faults.Add(0, "the file is empty")
			}
			return root
		case err != nil:
			addSyntaxError(err, faults)
			if before, _, found := bytes.Cut(text, []byte("\u00a0")); found {
				faults.Add(bytes.Count(before, []byte("\n"))+1, "this line has a no-break space, which YAML does not take for a space")
			}
			return nil
		case len(document.Content) == 0 || IsNull(document.Content[0]):
			continue
		case root != nil:
			faults.Add(document.Line, "a second YAML document begins here, and the file must be one: write several objects as a list")
			return nil
		}
		root = document.Content[0]
	}
}

var syntaxError = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)

// countedFromZero matches the errors in which the library gives a line that is one too low.
var countedFromZero = regexp.MustCompile(`^did not find expected (key|node content|',' or|'-' indicator|<document start>)`)

func addSyntaxError(err error, faults *Faults) {
	parts := syntaxError.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	cause := parts[2]
	if countedFromZero.MatchString(cause) {
		line++
	}
	switch {
	case strings.Contains(cause, "cannot start any token"):
		cause += ", such as a tab or a Markdown fence"
	case strings.Contains(cause, "did not find expected ','"):
		cause += `: within brackets or braces, put quotes around text that has a comma, "?", "{{" or ": " in it`
	case strings.Contains(cause, "did not find expected"), strings.Contains(cause, "mapping values are not allowed"):
		cause += `: check the indentation from here on, and put quotes around text that has "{{" or ": " in it`
	}
	faults.Add(line, "this is not YAML: %s", cause)
}

// IsNull reports whether a node is null, as the value of a key with nothing after it is.
func IsNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

// expander copies a tree, and puts in the place of each alias what it stands for.
type expander struct {
	faults *Faults
	values int
	// stopped is set once a limit has been passed.
	stopped bool
}

func (e *expander) expand(node *yaml.Node, depth int) *yaml.Node {
	e.values++
	switch {
	case e.stopped:
		return &yaml.Node{}
	case depth > MaxDepth:
		e.stopped = true
		e.faults.Add(node.Line, "values are nested deeper than the limit of %d levels", MaxDepth)
		return &yaml.Node{}
	case e.values > MaxValues:
		e.stopped = true
		e.faults.Add(node.Line, "the file has more than the limit of %d keys and values, with its aliases written out", MaxValues)
		return &yaml.Node{}
	case node.Kind == yaml.AliasNode:
		return e.expand(node.Alias, depth)
	}
	if node.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(node.Tag, "!!") {
		e.faults.Add(node.Line, `YAML takes %.40q for a tag: put quotes around text that begins with "!"`, node.Tag)
	}
	expanded := *node
	expanded.Content = make([]*yaml.Node, len(node.Content))
	for i, child := range node.Content {
		expanded.Content[i] = e.expand(child, depth+1)
	}
	if node.Kind == yaml.MappingNode && !e.stopped {
		expanded.Content = e.merge(expanded.Content)
	}
	return &expanded
}

// merge returns a mapping's own keys and values, and then those that "<<" adds.
func (e *expander) merge(content []*yaml.Node) []*yaml.Node {
	var merged, sources []*yaml.Node
	lines := map[string]int{}
	for i := 0; i < len(content); i += 2 {
		key, value := content[i], content[i+1]
		switch {
		case key.Kind != yaml.ScalarNode:
			e.faults.Add(key.Line, `a key must be a word: put quotes around text that begins with "{{"`)
		case key.ShortTag() == "!!merge" && value.Kind == yaml.SequenceNode:
			sources = append(sources, value.Content...)
		case key.ShortTag() == "!!merge":
			sources = append(sources, value)
		case lines[key.Value] != 0:
			e.faults.Add(key.Line, "the key %.40q was given already, in line %d", key.Value, lines[key.Value])
		default:
			lines[key.Value] = key.Line
			merged = append(merged, key, value)
		}
	}
	for _, source := range sources {
		if source.Kind != yaml.MappingNode {
			e.faults.Add(source.Line, `"<<" can only merge a mapping`)
		}
		for key, value := range Pairs(source) {
			if lines[key.Value] == 0 {
				lines[key.Value] = key.Line
				merged = append(merged, key, value)
			}
		}
	}
	return merged
}
