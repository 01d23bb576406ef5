package dump

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

// direct converts the YAML that kubectl writes straight to JSON, ten times as
// fast as the library, which builds a tree first. It knows block mappings and
// sequences, and the four styles of scalar that Kubernetes' emitter uses. At
// anything else it gives up, and the library judges the whole text: so it never
// has to word an error, and a test holds it to the library's result.
type direct struct {
	text []byte
	// at is the offset of the next content, which is in that column of that
	// line. The column is -1 at the end of the text.
	at, column, line int
	// next is the offset of the line after it.
	next int

	out []byte
	// keys are those of the open mappings, outermost first.
	keys [][]byte
	// scratch holds a scalar that had to be unfolded.
	scratch []byte

	// These say where in out the items' array and each item are.
	itemsFrom, itemsTo int
	spans              []span
}

type span struct{ from, to, line int }

// maxUnsortedKeys bounds the search for a repeated key, which sorted keys do not need.
const maxUnsortedKeys = 1000

// convert takes a text whose every line ends in a newline.
func (d *direct) convert(text []byte) (conversion, bool) {
	if !bytes.HasSuffix(text, []byte("\n")) || !isPrintable(text) {
		return conversion{}, false
	}
	*d = direct{text: text, out: d.out[:0], keys: d.keys[:0], scratch: d.scratch, spans: d.spans[:0]}
	d.advance()
	if d.column < 0 || !d.collection(1, true) || d.column >= 0 || len(d.out) > maxObject {
		return conversion{}, false
	}
	if d.itemsTo == 0 {
		return conversion{outer: d.out}, true
	}
	converted := conversion{outer: slices.Concat(d.out[:d.itemsFrom], []byte("[]"), d.out[d.itemsTo:]), hasItems: true}
	for _, s := range d.spans {
		converted.items = append(converted.items, convertedItem{d.out[s.from:s.to], s.line})
	}
	return converted, true
}

// isPrintable rules out tabs, and the characters that YAML forbids or takes for line breaks.
func isPrintable(text []byte) bool {
	for i := 0; i < len(text); i++ {
		if b := text[i]; b-' ' < 0x7f-' ' || b == '\n' {
			continue
		}
		r, size := utf8.DecodeRune(text[i:])
		if r < 0xa0 || r == 0x2028 || r == 0x2029 || r == 0xfeff || r >= utf8.RuneError && r <= 0xffff {
			return false
		}
		i += size - 1
	}
	return true
}

// advance moves to the next line that has content, and returns how many blank lines it passed.
func (d *direct) advance() (blanks int) {
	for ; d.next < len(d.text); blanks++ {
		start := d.next
		d.line++
		d.column = leadingSpaces(d.text[start:])
		d.at = start + d.column
		d.next = d.at + bytes.IndexByte(d.text[d.at:], '\n') + 1
		if d.text[d.at] != '\n' {
			return blanks
		}
	}
	d.column = -1
	return blanks
}

// rest is what remains of the current line.
func (d *direct) rest() []byte { return d.text[d.at : d.next-1] }

// skip moves over n bytes of the current line, and the spaces after them.
func (d *direct) skip(n int) {
	n += leadingSpaces(d.text[d.at+n:])
	d.at += n
	d.column += n
}

func (d *direct) atDash() bool {
	return d.text[d.at] == '-' && (d.text[d.at+1] == ' ' || d.text[d.at+1] == '\n')
}

// collection converts a sequence or a mapping. If it is a sequence, areItems says that it is the List's.
func (d *direct) collection(depth int, areItems bool) bool {
	switch {
	case depth >= maxDepth:
		return false
	case d.atDash():
		return d.sequence(depth, areItems)
	}
	return d.mapping(depth)
}

func (d *direct) sequence(depth int, areItems bool) bool {
	column, from := d.column, len(d.out)
	d.out = append(d.out, '[')
	for d.column == column && d.atDash() {
		d.skip(1)
		item := span{from: len(d.out), line: d.line}
		if _, length := d.key(); length > 0 || d.atDash() {
			if !d.collection(depth+1, false) {
				return false
			}
		} else if !d.scalar(column) {
			return false
		}
		if areItems {
			item.to = len(d.out)
			d.spans = append(d.spans, item)
		}
		d.out = append(d.out, ',')
	}
	d.out[len(d.out)-1] = ']'
	if areItems {
		d.itemsFrom, d.itemsTo = from, len(d.out)
	}
	return d.column <= column
}

func (d *direct) mapping(depth int) bool {
	column, firstKey, sorted := d.column, len(d.keys), true
	d.out = append(d.out, '{')
	for d.column == column {
		key, length := d.key()
		if length == 0 {
			return false
		}
		earlier := d.keys[firstKey:]
		sorted = sorted && (len(earlier) == 0 || bytes.Compare(earlier[len(earlier)-1], key) < 0)
		if !sorted && (len(earlier) > maxUnsortedKeys || slices.ContainsFunc(earlier, func(k []byte) bool { return bytes.Equal(k, key) })) {
			return false
		}
		d.keys = append(d.keys, key)
		d.out = append(appendString(d.out, key), ':')
		d.skip(length)
		if !d.value(column, depth, depth == 1 && string(key) == "items") {
			return false
		}
		d.out = append(d.out, ',')
	}
	d.keys = d.keys[:firstKey]
	d.out[len(d.out)-1] = '}'
	return d.column < column
}

// key returns the key that the rest of the line starts with, and its length
// with quotes and colon. The length is 0 if there is none that direct knows.
func (d *direct) key() (key []byte, length int) {
	const longest = 1000 // YAML allows 1024
	line := d.text[d.at:min(d.next, d.at+longest)]
	if quote := line[0]; quote == '"' || quote == '\'' {
		end := 1 + bytes.IndexByte(line[1:], quote)
		if end == 0 || end+2 >= len(line) || line[end+1] != ':' || line[end+2] > ' ' || bytes.IndexByte(line[:end], '\\') >= 0 {
			return nil, 0
		}
		return line[1:end], end + 2
	}
	if !startsPlain(line) {
		return nil, 0
	}
	for i := 1; i+1 < len(line); i++ {
		switch {
		case line[i] == ':' && line[i+1] <= ' ' && line[i-1] != ' ':
			return line[:i], i + 1
		case line[i] == ' ' && (line[i+1] == '#' || line[i+1] == ':'), line[i] == ':' && line[i+1] <= ' ':
			return nil, 0
		}
	}
	return nil, 0
}

// value converts what follows a key in that column.
func (d *direct) value(column, depth int, areItems bool) bool {
	if d.text[d.at] != '\n' {
		if areItems && string(d.rest()) == "[]" {
			d.itemsFrom, d.itemsTo = len(d.out), len(d.out)+len("[]")
		}
		return d.scalar(column)
	}
	d.advance()
	if d.column > column || d.column == column && d.atDash() {
		return d.collection(depth+1, areItems)
	}
	d.out = append(d.out, "null"...)
	return true
}
