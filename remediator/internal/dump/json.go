package dump

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
)

// json reads one JSON value. It only counts brackets, to cut the items out of
// a List as they pass; encoding/json then checks every piece.
func (r *reader) json() error {
	var (
		doc       = r.document()
		outer     = piece{marks: []mark{{0, r.line}}} // the value, with a 0 in place of each item
		item      piece
		into      = &outer
		depth     int
		itemDepth = -1 // the depth of the array of items, while it is open
		inString  bool
		escaped   bool
	)
	for {
		c, err := r.in.ReadByte()
		if errors.Is(err, io.EOF) {
			return r.unfinished(into, "the JSON is cut off")
		} else if err != nil {
			return err
		}
		if c == '{' && !inString && depth == itemDepth {
			item, into = piece{text: item.text[:0], marks: []mark{{0, r.line}}}, &item
		}
		if into.text = append(into.text, c); len(into.text) > maxObject {
			return r.problem(into.marks[0].line, "an object is larger than the limit of %d MiB", maxObject>>20)
		}
		switch {
		case c == '\n' && inString:
			return r.unfinished(into, "a string is not closed")
		case c == '\n':
			r.line++
			// Indentation is most of what kubectl prints, and each later pass would read it again.
			ahead, _ := r.in.Peek(min(r.in.Buffered(), 256))
			_, _ = r.in.Discard(len(ahead) - len(bytes.TrimLeft(ahead, " ")))
		case inString:
			inString, escaped = escaped || c != '"', !escaped && c == '\\'
		case c == '"':
			inString = true
		case c == '{' || c == '[':
			if depth++; depth > maxDepth {
				return r.problem(r.line, "nested deeper than the limit of %d levels", maxDepth)
			}
			if c == '[' && (depth == 1 || depth == 2 && endsWithItemsKey(outer.text)) {
				itemDepth = depth
				doc.expect(append(bytes.Clone(outer.text), "]}"...))
			}
		case c == '}' || c == ']':
			switch depth--; {
			case depth == 0:
				if err := r.check(&outer); err != nil {
					return err
				}
				return doc.end(outer.text, outer.marks[0].line)
			case depth < itemDepth:
				itemDepth = -1
			case depth == itemDepth && into == &item:
				if err := r.check(&item); err != nil {
					return err
				}
				if err := doc.item(item.text, item.marks[0].line); err != nil {
					return err
				}
				into, outer.text = &outer, append(outer.text, '0')
				outer.marks = append(outer.marks, mark{len(outer.text), r.line})
			}
		}
	}
}

func endsWithItemsKey(text []byte) bool {
	const space = " \t\r\n"
	text, colon := bytes.CutSuffix(bytes.TrimRight(text[:len(text)-1], space), []byte(":"))
	return colon && bytes.HasSuffix(bytes.TrimRight(text, space), []byte(`"items"`))
}

// piece is text from a file, with the line of the file at which each stretch of it starts.
type piece struct {
	text  []byte
	marks []mark
}

type mark struct{ offset, line int }

func (p *piece) lineAt(offset int) int {
	from := p.marks[0]
	for _, m := range p.marks {
		if m.offset <= offset {
			from = m
		}
	}
	return from.line + bytes.Count(p.text[from.offset:offset], []byte("\n"))
}

func (r *reader) check(p *piece) error {
	if json.Valid(p.text) {
		return nil
	}
	return r.unfinished(p, "the JSON is damaged")
}

// unfinished blames the first bad byte of a piece, if it has one: a lost
// bracket or quote shows only much later in the count.
func (r *reader) unfinished(p *piece, otherwise string) error {
	bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(p.text, new(json.RawMessage)))
	if ok && bad.Offset > 0 && bad.Error() != "unexpected end of JSON input" {
		return r.problem(p.lineAt(int(bad.Offset)-1), "the JSON is damaged or cut off: %v", bad)
	}
	return r.problem(r.line, "%s", otherwise)
}
