package dump

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
	"unicode/utf8"
)

// scalar converts the scalar that starts here, in a collection at that column,
// and moves to the content after it.
func (d *direct) scalar(parent int) bool {
	switch line := d.rest(); {
	case len(line) == 0:
		return false
	case string(line) == "{}" || string(line) == "[]":
		d.out = append(d.out, line...)
		d.advance()
		return true
	case line[0] == '"' || line[0] == '\'':
		return d.quoted(parent)
	case line[0] == '|':
		return d.literal(parent)
	}
	return startsPlain(d.text[d.at:d.next]) && d.plain(parent)
}

// startsPlain reports whether a line, with its newline, starts with an unquoted
// scalar. It leaves merges, elisions and document markers to the library.
func startsPlain(line []byte) bool {
	switch first := line[0]; {
	case first >= 'a' && first <= 'z':
		return true
	case first == '-':
		return line[1] > ' ' && !bytes.HasPrefix(line, []byte("---"))
	case first == '<':
		return line[1] != '<'
	case first == '.':
		return !isElision(line)
	}
	return strings.IndexByte("\n ?:,[]{}#&*!|>'\"%@`", line[0]) < 0
}

// isPlain reports whether a line is all one unquoted scalar, with no key or comment in it.
func isPlain(line []byte) bool {
	last := len(line) - 1
	if line[0] == '#' || line[last] == ':' || line[last] == ' ' {
		return false
	}
	return bytes.IndexByte(line, ' ') < 0 || !bytes.Contains(line, []byte(": ")) && !bytes.Contains(line, []byte(" #"))
}

// fold joins two lines of a scalar: with a space, or with a newline for each blank line between.
func fold(text []byte, blanks int) []byte {
	if blanks == 0 {
		return append(text, ' ')
	}
	return append(text, bytes.Repeat([]byte("\n"), blanks)...)
}

func (d *direct) plain(parent int) bool {
	word := d.rest()
	if !isPlain(word) {
		return false
	}
	blanks := d.advance()
	if d.column <= parent {
		return d.resolve(word)
	}
	d.scratch = append(d.scratch[:0], word...)
	for d.column > parent {
		if !isPlain(d.rest()) {
			return false
		}
		d.scratch = append(fold(d.scratch, blanks), d.rest()...)
		blanks = d.advance()
	}
	d.out = appendText(d.out, d.scratch)
	return true
}

// resolve writes an unquoted word as the null, boolean, number or string that it is.
func (d *direct) resolve(word []byte) bool {
	switch string(word) {
	case "null", "Null", "NULL", "~":
		d.out = append(d.out, "null"...)
	case "true", "True", "TRUE":
		d.out = append(d.out, "true"...)
	case "false", "False", "FALSE":
		d.out = append(d.out, "false"...)
	default:
		if len(bytes.TrimLeft(word, "0123456789+-.eE")) > 0 || !json.Valid(word) {
			d.out = appendText(d.out, word)
			break
		}
		// A number that no float can hold is a string to the library.
		if _, err := strconv.ParseFloat(string(word), 64); err != nil {
			return false
		}
		d.out = append(d.out, word...)
	}
	return true
}

func (d *direct) quoted(parent int) bool {
	quote := d.text[d.at]
	d.at++
	d.scratch = d.scratch[:0]
	for {
		end, ok := d.unquoteLine(quote)
		if !ok {
			return false
		}
		blanks := d.advance()
		switch {
		case end == atQuote:
			d.out = appendText(d.out, d.scratch)
			return d.column <= parent
		case d.column <= parent || end == atBackslash && blanks > 0:
			return false
		case end == atLineBreak:
			d.scratch = fold(d.scratch, blanks)
		}
	}
}

// lineEnd is how a line of a quoted scalar ends.
type lineEnd int

const (
	atLineBreak lineEnd = iota
	atBackslash
	atQuote
)

// unquoteLine appends the rest of the line to scratch.
func (d *direct) unquoteLine(quote byte) (lineEnd, bool) {
	line := d.rest()
	for i := 0; i < len(line); i++ {
		switch b, isLast := line[i], i == len(line)-1; {
		case b == quote && isLast:
			return atQuote, true
		case b == quote && quote == '\'' && line[i+1] == '\'':
			d.scratch = append(d.scratch, b)
			i++
		case b == quote, b == ' ' && isLast:
			return 0, false
		case b != '\\' || quote != '"':
			d.scratch = append(d.scratch, b)
		case isLast:
			return atBackslash, true
		default:
			r, length := unescape(line[i:])
			if length == 0 {
				return 0, false
			}
			d.scratch = utf8.AppendRune(d.scratch, r)
			i += length - 1
		}
	}
	return atLineBreak, true
}

// unescape reads the escape that text starts with. Its length is 0 if it is a rare one.
func unescape(text []byte) (r rune, length int) {
	if i := strings.IndexByte(`"\ ntre0_`, text[1]); i >= 0 {
		return []rune("\"\\ \n\t\r\x1b\x00\u00a0")[i], 2
	}
	i := strings.IndexByte("xuU", text[1])
	if i < 0 {
		return 0, 0
	}
	length = 2 + 2<<i
	if len(text) < length {
		return 0, 0
	}
	code, err := strconv.ParseUint(string(text[2:length]), 16, 31)
	if err != nil || !utf8.ValidRune(rune(code)) {
		return 0, 0
	}
	return rune(code), length
}

// literal converts a block that `|` or `|-` introduces, and whose first line sets its indentation.
func (d *direct) literal(parent int) bool {
	header := string(d.rest())
	if header != "|" && header != "|-" || d.advance() > 0 || d.column <= parent {
		return false
	}
	indent := d.column
	d.scratch = d.scratch[:0]
	for d.column >= indent {
		d.scratch = append(d.scratch, d.text[d.at-d.column+indent:d.next]...)
		gap := d.next
		blanks := d.advance()
		gapEnd := len(d.text)
		if d.column >= 0 {
			gapEnd = d.at - d.column
		}
		// Spaces on a blank line may be content.
		if gapEnd-gap != blanks {
			return false
		}
		if d.column >= indent {
			d.scratch = append(d.scratch, d.text[gap:gapEnd]...)
		}
	}
	if header == "|-" {
		d.scratch = d.scratch[:len(d.scratch)-1]
	}
	d.out = appendText(d.out, d.scratch)
	return d.column <= parent
}
