package dump

import (
	"bytes"
	"errors"
	"io"
	"regexp"
)

var endsWithFlowItemsKey = regexp.MustCompile(`[\s,{]["']?items["']?\s*:\s*\[$`)

// flowYAML reads one document in YAML's flow style. It follows brackets,
// quotes and comments only to find where the document and its items end.
func (r *reader) flowYAML() error {
	doc, text := r.document(), pieceAt(r.line)
	var scanner flowScanner
	depth, itemDepth, itemsStart := 0, -1, 0
	for {
		b, err := r.in.ReadByte()
		if errors.Is(err, io.EOF) {
			return r.damage(&text, text.lineOf(len(text.text)), "the YAML is cut off: a bracket or a quote is not closed")
		} else if err != nil {
			return err
		}
		text.text = append(text.text, b)
		if len(text.text) > maxObject {
			return r.problem(r.line, "an object is larger than the limit of %d MiB", maxObject>>20)
		}
		if b == '\n' {
			r.line++
		}
		if !scanner.isStructure(b) {
			continue
		}
		switch b {
		case '{', '[':
			depth++
			if b == '[' && (depth == 1 || depth == 2 && endsWithFlowItemsKey.Match(text.text[max(len(text.text)-64, 0):])) {
				itemDepth, itemsStart = depth, len(text.text)
			}
		case '}', ']':
			depth--
			if depth == 0 {
				return r.parseDocument(&text, doc)
			}
			if depth < itemDepth {
				itemDepth = -1
			}
		case ',':
			if depth == itemDepth && len(text.text)-itemsStart > batchSize {
				if err := r.cutFlowItems(&text, itemsStart, doc); err != nil {
					return err
				}
			}
		}
	}
}

// cutFlowItems parses the items that have gathered, and drops their text.
func (r *reader) cutFlowItems(text *piece, itemsStart int, doc *document) error {
	head := pieceAt(text.firstLine())
	head.text = append(bytes.Clone(text.text[:itemsStart]), "]}"...)
	batch := pieceAt(text.lineNumbers()(text.lineOf(itemsStart)))
	batch.text = append(bytes.Clone(text.text[itemsStart-1:]), ']')
	text.cut(itemsStart, r.line)
	return r.parseBatch(&head, &batch, doc)
}

// flowScanner tells brackets and commas from the same bytes in a string or a comment.
type flowScanner struct {
	// within is the quote or the '#' that is open, or 0.
	within  byte
	escaped bool
	// inPlain says that an unquoted scalar has begun, in which a quote is only a character.
	inPlain  bool
	previous byte
}

func (s *flowScanner) isStructure(b byte) bool {
	previous := s.previous
	s.previous = b
	isSpace := func(b byte) bool { return b == ' ' || b == '\t' || b == '\r' || b == '\n' }
	switch {
	case s.escaped:
		s.escaped = false
	case s.within == '"' && b == '\\':
		s.escaped = true
	case s.within == '#':
		if b == '\n' {
			s.within = 0
		}
	case s.within != 0:
		// A doubled single quote closes the string and opens it again.
		if b == s.within {
			s.within = 0
		}
	case b == '{' || b == '[' || b == '}' || b == ']' || b == ',':
		s.inPlain = false
		return true
	case b == '#' && isSpace(previous), (b == '"' || b == '\'') && !s.inPlain:
		s.within = b
	case isSpace(b):
		s.inPlain = s.inPlain && previous != ':'
	case b != ':':
		s.inPlain = true
	}
	return false
}
