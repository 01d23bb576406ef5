package cli

import (
	"bufio"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

const (
	label     = "  %-11s"
	lineWidth = 100
	// longest is the most that is shown of one line of text from an object.
	longest = 2000
)

// text writes for a terminal. Everything goes through line, so that nothing
// from an object reaches it as a control code.
type text struct {
	out     *bufio.Writer
	program string
	now     time.Time
	all     bool
}

func (a *app) text(now time.Time, all bool) *text {
	if now.IsZero() {
		now = time.Now()
	}
	return &text{out: bufio.NewWriter(a.out), program: a.program, now: now, all: all}
}

func (t *text) flush() error { return t.out.Flush() }

func (t *text) line(format string, args ...any) {
	fmt.Fprintln(t.out, printable(fmt.Sprintf(format, args...)))
}

// field writes a label and a sentence, wrapped beside it.
func (t *text) field(name, value string) { t.list(name, wrap(value, lineWidth-14)) }

// wrap breaks text into lines at spaces.
func wrap(text string, width int) []string {
	var lines []string
	var line string
	for word := range strings.SplitSeq(text, " ") {
		if line != "" && len(line)+len(word) > width {
			lines = append(lines, line)
			line = ""
		}
		line = strings.TrimPrefix(line+" "+word, " ")
	}
	if line != "" {
		lines = append(lines, line)
	}
	return lines
}

// list writes a label and, beside it, one value a line.
func (t *text) list(name string, values []string) {
	for _, value := range values {
		t.line(label+"%s", name, value)
		name = ""
	}
}

// printable spells out control codes, bidirectional overrides and the like.
func printable(s string) string {
	var b strings.Builder
	for i, r := range s {
		switch {
		case i > longest:
			return b.String() + "…"
		case unicode.IsGraphic(r) && r != utf8.RuneError:
			b.WriteRune(r)
		default:
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
