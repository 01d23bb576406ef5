package template

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/google/cel-go/cel"
)

// Text is text with expressions between {{ and }}.
type Text struct {
	// literals has one more item than expressions, which stand between them.
	literals    []string
	expressions []*Expression
}

// Text returns the template at a line. Its expressions must be of one of the types, if any are given.
func (s *Scope) Text(line int, source string, wanted ...*cel.Type) *Text {
	t := &Text{}
	for {
		literal, rest, found := strings.Cut(source, "{{")
		t.literals = append(t.literals, literal)
		if !found {
			return t
		}
		end := closingBraces(rest)
		if end < 0 {
			s.file.faults.Add(line, "the {{ before %.40q is never closed by }}", rest)
			return t
		}
		t.expressions = append(t.expressions, s.Expression(line, rest[:end], wanted...))
		source = rest[end+len("}}"):]
	}
}

// closingBraces returns the index of the first }} outside CEL's own strings and maps, or -1.
func closingBraces(text string) int {
	var quote byte
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case c == '{':
			depth++
		case c == '}' && depth > 0:
			depth--
		case strings.HasPrefix(text[i:], "}}"):
			return i
		}
	}
	return -1
}

// JSON returns the text, or the value itself if the text is one expression and nothing else.
func (t *Text) JSON(variables Variables) (any, error) {
	if len(t.expressions) == 1 && t.literals[0] == "" && t.literals[1] == "" {
		return t.expressions[0].JSON(variables)
	}
	return t.Fill(variables)
}

// Fill returns the text with each expression's value in its place. Any value but a string is written as JSON.
func (t *Text) Fill(variables Variables) (string, error) {
	var filled strings.Builder
	for i, e := range t.expressions {
		value, err := e.JSON(variables)
		if err != nil {
			return "", err
		}
		text, isString := value.(string)
		if !isString {
			encoded, err := json.Marshal(value)
			if err != nil {
				return "", e.fail(err)
			}
			text = string(encoded)
		}
		filled.WriteString(t.literals[i] + text)
	}
	return filled.String() + t.literals[len(t.expressions)], nil
}

// Outline returns the text with an ellipsis in each expression's place.
func (t *Text) Outline() string { return strings.Join(t.literals, "…") }

// MaxDuration bounds every duration in a file, so that a trial always ends.
const MaxDuration = time.Hour

// Duration is a duration, or a template that gives one.
type Duration struct {
	text  *Text
	place string
}

// Duration returns the duration at a line. Without a source it is zero.
func (s *Scope) Duration(line int, source string) Duration {
	if source == "" {
		source = "0s"
	}
	d := Duration{s.Text(line, source, cel.DurationType, cel.StringType, cel.IntType), fmt.Sprintf("%s:%d", s.file.name, line)}
	if _, err := ParseDuration(source); err != nil && !strings.Contains(source, "{{") {
		s.file.faults.Add(line, "%v", err)
	}
	return d
}

// Value works the duration out.
func (d Duration) Value(variables Variables) (time.Duration, error) {
	text, err := d.text.Fill(variables)
	if err != nil {
		return 0, err
	}
	value, err := ParseDuration(text)
	if err != nil {
		return 0, At(d.place, err)
	}
	return value, nil
}

// ParseDuration reads a duration within the limit.
func ParseDuration(text string) (time.Duration, error) {
	value, err := time.ParseDuration(text)
	if err != nil || value < 0 || value > MaxDuration {
		return 0, fmt.Errorf("%.40q is not a duration from 0s to 1h, such as 250ms or 2s", text)
	}
	return value, nil
}
