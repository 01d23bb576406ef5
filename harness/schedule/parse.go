package schedule

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// MaxSize is the most bytes that [Parse] accepts.
const MaxSize = 1 << 20

// Parse reads a schedule and checks it. Its error gives the line of each fault.
func Parse(data []byte) (*Schedule, error) {
	if len(data) > MaxSize {
		return nil, fmt.Errorf("a schedule may have at most %d KiB", MaxSize>>10)
	}
	// A later version's unknown fields must not hide the real cause.
	var header struct{ Version int }
	if yaml.Unmarshal(data, &header) == nil && header.Version > Version {
		return nil, fmt.Errorf("the schedule has format version %d, and this wedge reads only up to %d", header.Version, Version)
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	var s Schedule
	switch err := decoder.Decode(&s); {
	case errors.Is(err, io.EOF):
		return nil, errors.New("the schedule is empty")
	case err != nil && bytes.ContainsRune(data, '\u00a0'):
		return nil, fmt.Errorf("%w; the file has no-break spaces, as text from a web page may, which YAML does not take for spaces", plainYAMLError(err))
	case err != nil:
		return nil, plainYAMLError(err)
	case hasMore(decoder):
		return nil, errors.New("a schedule is one YAML document, and this file has more")
	}
	if _, faults := s.compile(""); len(faults) > 0 {
		return nil, withLines(faults, data)
	}
	return &s, nil
}

// hasMore reports whether anything but empty documents is left.
func hasMore(decoder *yaml.Decoder) bool {
	for {
		var more any
		err := decoder.Decode(&more)
		if err != nil || more != nil {
			return !errors.Is(err, io.EOF)
		}
	}
}

func withLines(faults []*Fault, data []byte) error {
	var document yaml.Node
	if err := yaml.Unmarshal(data, &document); err != nil {
		return err
	}
	var all []error
	for _, fault := range faults {
		all = append(all, fmt.Errorf("line %d: %w", lineOf(document.Content[0], fault.Path), fault))
	}
	return errors.Join(all...)
}

// lineOf returns the line of the node at a path, or of as much of the path as is written out.
func lineOf(node *yaml.Node, path []string) int {
	if len(path) == 0 {
		return node.Line
	}
	for i, child := range node.Content {
		switch {
		case node.Kind == yaml.SequenceNode && strconv.Itoa(i) == path[0]:
			return lineOf(child, path[1:])
		case node.Kind == yaml.MappingNode && i%2 == 0 && child.Value == path[0]:
			if len(path) == 1 {
				return child.Line
			}
			return lineOf(node.Content[i+1], path[1:])
		}
	}
	return node.Line
}

var (
	unknownField = regexp.MustCompile(`field (\S+) not found in type schedule\.(\w+)`)
	wrongType    = regexp.MustCompile("cannot unmarshal !!\\w+ ?(`[^`]*`)? into ([^\\s;]+)")
)

// plainYAMLError says the parser's complaints without Go's type names.
func plainYAMLError(err error) error {
	if strings.Contains(err.Error(), "cannot start any token") {
		return fmt.Errorf("%w, such as a tab or a Markdown fence", err)
	}
	typeErr, ok := errors.AsType[*yaml.TypeError](err)
	if !ok {
		return err
	}
	wanted := map[string]string{
		"time.Duration": "a duration such as 2s", "int": "a number without quotes", "bool": "true or false",
		"string": "a word", "[]string": "a list", "[]schedule.Step": "a list",
	}
	text := unknownField.ReplaceAllStringFunc(strings.Join(typeErr.Errors, "; "), func(s string) string {
		parts := unknownField.FindStringSubmatch(s)
		return fmt.Sprintf("a %s has no field %q", strings.ToLower(parts[2]), parts[1])
	})
	return errors.New(wrongType.ReplaceAllStringFunc(text, func(s string) string {
		parts := wrongType.FindStringSubmatch(s)
		return fmt.Sprintf("%s is not %s", cmp.Or(parts[1], "this"), cmp.Or(wanted[parts[2]], "a mapping of keys to values"))
	}))
}

// YAML returns the schedule in the form that [Parse] reads.
func (s *Schedule) YAML() ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(s), encoder.Close())
	return out.Bytes(), err
}
