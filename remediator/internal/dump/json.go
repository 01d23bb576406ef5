package dump

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
)

// startsFlowYAML is a bracket whose first key is not in JSON's quotes, as from `kubectl get -o kyaml`.
var startsFlowYAML = regexp.MustCompile(`^[\[\s]*\{\s*['#a-zA-Z]`)

// bracketed reads the document that starts with the next byte, a bracket.
func (r *reader) bracketed() error {
	if head, _ := r.in.Peek(256); startsFlowYAML.Match(head) {
		return r.flowYAML()
	}
	return r.json()
}

// cutter cuts the items out of a JSON List as they pass, and drops their
// indentation. It only counts brackets: the one decoding of each item checks its syntax.
type cutter struct {
	*reader
	doc *document
	// outer is the document without its items.
	outer, item piece
	// into is the piece that the next byte belongs to.
	into  *piece
	depth int
	// itemDepth is the depth of the array of items while it is open, and else -1.
	itemDepth int
	// itemsStart is the offset in outer at which the items would be.
	itemsStart        int
	inString, escaped bool
	done              bool
}

// json reads one JSON value.
func (r *reader) json() error {
	c := &cutter{reader: r, doc: r.document(), outer: pieceAt(r.line), item: pieceAt(r.line), itemDepth: -1}
	c.into = &c.outer
	for !c.done {
		if _, err := r.in.Peek(1); errors.Is(err, io.EOF) {
			return r.damagedJSON(c.into, "the JSON is cut off")
		} else if err != nil {
			return err
		}
		chunk, _ := r.in.Peek(r.in.Buffered())
		used, err := c.scan(chunk)
		_, _ = r.in.Discard(used) // these bytes have been peeked at
		if err != nil {
			return err
		}
		if len(c.into.text) > maxObject {
			return r.problem(c.into.firstLine(), "an object is larger than the limit of %d MiB", maxObject>>20)
		}
	}
	return c.doc.end(&c.outer, c.outer.text)
}

// scan takes in a chunk, up to the end of the document, and returns how much it used.
func (c *cutter) scan(chunk []byte) (used int, err error) {
	// chunk[kept:i] has been scanned, and is still to be appended to its piece.
	kept := 0
	keep := func(end int) {
		c.into.text = append(c.into.text, chunk[kept:end]...)
		kept = end
	}
	for i := 0; i < len(chunk); {
		if c.inString {
			i = c.scanString(chunk, i)
			if c.inString && i < len(chunk) {
				keep(i + 1)
				return i, c.damagedJSON(c.into, "a string is not closed")
			}
			continue
		}
		b := chunk[i]
		i++
		switch b {
		case '"':
			c.inString = true
		case '\n':
			c.line++
			keep(i)
			i += leadingSpaces(chunk[i:])
			kept = i
		case '{', '[':
			if c.depth <= 2 {
				keep(i - 1)
				c.open(b)
			}
			c.depth++
			if c.depth > maxDepth {
				return i, c.problem(c.line, "nested deeper than the limit of %d levels", maxDepth)
			}
		case '}', ']':
			c.depth--
			if c.depth <= 2 {
				keep(i)
				if err := c.closed(); err != nil || c.done {
					return i, err
				}
			}
		}
	}
	keep(len(chunk))
	return len(chunk), nil
}

// scanString returns the offset just after the string, or else of the line's or the chunk's end.
func (c *cutter) scanString(chunk []byte, i int) int {
	if c.escaped && chunk[i] != '\n' {
		i++
	}
	c.escaped = false
	for ; i < len(chunk); i++ {
		switch b := chunk[i]; {
		case b > '"' && b != '\\':
		case b == '"':
			c.inString = false
			return i + 1
		case b == '\n':
			return i
		case b == '\\' && i+1 == len(chunk):
			c.escaped = true
		case b == '\\' && chunk[i+1] != '\n':
			i++
		}
	}
	return i
}

// open is called before a bracket that may start the array of items, or an item.
func (c *cutter) open(bracket byte) {
	switch {
	case bracket == '{' && c.depth == c.itemDepth && c.into == &c.outer:
		c.item.text = c.item.text[:0]
		c.item.marks[0].line = c.line
		c.into = &c.item
	case bracket == '[' && (c.depth == 0 || c.depth == 1 && endsWithItemsKey(c.outer.text)):
		c.itemDepth = c.depth + 1
		c.itemsStart = len(c.outer.text) + 1
		c.doc.expect(append(bytes.Clone(c.outer.text), "[]}"...))
	}
}

// closed is called after a bracket that may end an item, the array of items, or the document.
func (c *cutter) closed() error {
	switch {
	case c.depth == 0:
		c.done = true
	case c.depth < c.itemDepth:
		c.itemDepth = -1
	case c.depth == c.itemDepth && c.into == &c.item:
		return c.endItem()
	}
	return nil
}

// endItem passes an item on, and leaves a 0 for it and all the items before it.
func (c *cutter) endItem() error {
	c.into = &c.outer
	between := bytes.TrimSpace(c.outer.text[c.itemsStart:])
	if rest, follows := bytes.CutPrefix(between, []byte("0")); follows && c.doc.items > 0 {
		if string(bytes.TrimSpace(rest)) != "," {
			return c.strayText()
		}
	} else if len(between) > 0 {
		return c.strayText()
	}
	c.outer.cut(c.itemsStart, c.line)
	c.outer.text = append(c.outer.text, '0')
	return c.doc.item(&c.item, c.item.text, c.item.firstLine())
}

func (c *cutter) strayText() error {
	if why := causeInside(c.outer.text[c.itemsStart:]); why != "" {
		return c.problem(c.item.firstLine(), "%s", why)
	}
	return c.problem(c.item.firstLine(), "the JSON is damaged: a comma is missing before this item, or what precedes it is not a Kubernetes object")
}

func endsWithItemsKey(text []byte) bool {
	text, colon := bytes.CutSuffix(bytes.TrimSpace(text), []byte(":"))
	return colon && bytes.HasSuffix(bytes.TrimSpace(text), []byte(`"items"`))
}

// damagedJSON blames the first bad byte of a piece, if it has one: a lost
// bracket or quote shows only much later in the count.
func (r *reader) damagedJSON(p *piece, otherwise string) error {
	bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(p.text, new(json.RawMessage)))
	if ok && bad.Offset > 0 && bad.Error() != "unexpected end of JSON input" {
		return r.damage(p, p.lineOf(int(bad.Offset)-1), "the JSON is damaged or cut off: "+bad.Error())
	}
	return r.problem(r.line, "%s", otherwise)
}
