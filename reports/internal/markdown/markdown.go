// Package markdown puts text into GitHub's Markdown so that it stays text.
package markdown

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// Text escapes s for use within a line or a table's cell. It can start no
// link, image, tag, emphasis or formula, and mentions nobody.
func Text(s string) string {
	var b strings.Builder
	s = strings.Join(strings.Fields(Printable(s)), " ")
	for i, r := range s {
		switch {
		case r == '<':
			b.WriteString("&lt;")
		case r == '>':
			b.WriteString("&gt;")
		case r == '&':
			b.WriteString("&amp;")
		case r == '@' && (i == 0 || !strings.ContainsAny(s[i-1:i], "abcdefghijklmnopqrstuvwxyz0123456789")):
			// GitHub finds mentions after unescaping, so only a word joiner stops one.
			b.WriteString("@&#8288;")
		case strings.ContainsRune("\\`*_[]|~$#", r),
			i == 0 && strings.ContainsRune("-+=", r),
			r == ':' && strings.HasPrefix(s[i:], "://"),
			r == '.' && strings.HasSuffix(s[:i], "www"):
			b.WriteByte('\\')
			b.WriteRune(r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Sprintf fills in a format of Markdown with texts, each escaped as by [Text].
func Sprintf(format string, texts ...string) string {
	escaped := make([]any, len(texts))
	for i, text := range texts {
		escaped[i] = Text(text)
	}
	return fmt.Sprintf(format, escaped...)
}

// Link makes a web address a link, and leaves anything else text.
func Link(address string) string {
	if !webAddress.MatchString(address) {
		return Text(address)
	}
	return "<" + address + ">"
}

var webAddress = regexp.MustCompile(`^https://[\w./?#=&%+~:-]+$`)

// Code fences s with more backticks than it holds in a row.
func Code(language, s string) string {
	longest := 2
	run := 0
	s = strings.TrimRight(Printable(s), "\n")
	for _, r := range s {
		run++
		if r != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + language + "\n" + s + "\n" + fence + "\n"
}

// Table escapes rows, of which the first is the heading.
func Table(rows [][]string) string {
	var b strings.Builder
	for i, row := range rows {
		for _, cell := range row {
			b.WriteString("| " + Text(cell) + " ")
		}
		b.WriteString("|\n")
		if i == 0 {
			b.WriteString(strings.Repeat("| --- ", len(row)) + "|\n")
		}
	}
	return b.String()
}

// Printable replaces what could steer a terminal or reorder the text on a page.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r == '\r':
			return -1
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, s)
}
