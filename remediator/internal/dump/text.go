package dump

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
)

// How a line starts, once its indentation is gone.
var (
	startsBracket  = regexp.MustCompile(`^(\{|\[\s*(\{|\]|$))`)
	startsYAML     = regexp.MustCompile(`^(- +)?["']?[a-z_][\w./-]*["']? *:(\s|$)|^- +\{`)
	startsAsObject = regexp.MustCompile(`^[\W_]*(apiVersion|kind)\b`)
	isKey          = regexp.MustCompile(`^(-(\s|$)|["']?[\w./<-]+["']? *:(\s|$))`)
	isBoundary     = regexp.MustCompile("^(```|~~~|(---|\\.\\.\\.)(\\s|$)|==== START logs )")
	// isSyntax is a line that is part of YAML or Markdown, and has no content.
	isSyntax = regexp.MustCompile("^((```+|~~~+) ?[\\w-]*|(---|\\.\\.\\.)?\\s*(#.*)?|%YAML [\\d.]+)\\s*$")
	// isPrompt is loose, and finds the end of a document. isCommand is strict, and vouches for a line.
	isPrompt  = regexp.MustCompile(`[$%#>❯➜λ](\s|$)|^[A-Za-z]:\\.*>`)
	isCommand = regexp.MustCompile(`^([^"{}]{0,160}[$%#>❯➜λ] *(\S+ +){0,3})?(kubectl|oc|k|cat)(\.exe)? +\S[^"{}]*$|^(\S+ ){0,3}\S*[$%#>❯➜λ]\s*$`)

	isKubectlError   = regexp.MustCompile(`^(Error from server|error: |The connection to the server |Unable to connect to the server)`)
	isKubectlNothing = regexp.MustCompile(`^No resources found( in [\w-]+ namespace)?\.?\s*$`)
	isKubectlWarning = regexp.MustCompile(`^Warning: `)
)

var (
	commands = reason{"a shell's prompts and commands", true}
	messages = reason{"kubectl's warnings and notices", true}
	prose    = reason{"neither YAML nor JSON", false}
)

// documents finds the JSON and YAML in a text, and accounts for what a
// terminal, a chat or `kubectl cluster-info dump` puts around them.
func (r *reader) documents() error {
	for len(r.problems) < maxProblems && r.prose <= maxObject {
		ahead, err := r.peekLine()
		if errors.Is(err, io.EOF) {
			return r.checkUnderstood()
		} else if err != nil {
			return err
		}
		_, text := indentation(ahead)
		if rest, ok := bytes.CutPrefix(text, []byte("--- ")); ok && startsBracket.Match(rest) {
			text = rest
		}
		switch {
		case startsBracket.Match(text):
			_, _ = r.in.Discard(len(ahead) - len(text)) // these bytes have been peeked at
			err = r.bracketed()
		case bytes.IndexByte(text, 0) >= 0:
			return r.problem(r.line, "%s", notText(text))
		case isKubectlError.Match(text):
			r.problems = append(r.problems, r.problem(r.line, "kubectl failed while the dump was made: %.200s", text))
			_, err = r.readLine()
		case isDescribe.Match(text):
			return r.problem(r.line, "this is `kubectl describe` output, which leaves out what the rules need. Use: %s", r.getCommand())
		case startsYAML.Match(text):
			err = r.yaml()
		case bytes.HasPrefix(text, []byte("==== START logs ")):
			err = r.skipLogs()
		case len(text) > 0 && bytes.IndexByte([]byte("]},"), text[0]) >= 0:
			return r.problem(r.line, "%q is outside any JSON object", text[0])
		default:
			err = r.otherLine()
		}
		if err != nil {
			return err
		}
	}
	if r.prose > maxObject {
		return r.problem(r.line, "more than %d MiB of text that holds no object", maxObject>>20)
	}
	return r.problem(r.line, "too many problems")
}

// otherLine accounts for a line that starts no document.
func (r *reader) otherLine() error {
	number := r.line
	line, err := r.readLine()
	if err != nil {
		return err
	}
	r.prose += len(line) + 1
	_, text := indentation(line)
	if len(text) == 0 {
		return nil
	}
	r.dots = 0
	if len(text) > longestProse {
		text = text[:longestProse]
	}
	switch why := causeOutside(text); {
	case isSyntax.Match(text):
		if bytes.HasPrefix(text, []byte("...")) {
			r.dots = number
		}
	case isKubectlNothing.Match(text):
		r.understood = true
		r.report.EmptyLists++
		r.passOver(number, 1, messages)
	case isKubectlWarning.Match(text) && why == "":
		r.passOver(number, 1, messages)
	case isShellLine(text):
		r.passOver(number, 1, commands)
	default:
		r.passOver(number, 1, prose)
		r.refuse(number, why)
	}
	return nil
}

// isShellLine reports whether a line is a bare prompt, or a command that prints objects.
func isShellLine(line []byte) bool {
	hasPrompt := bytes.ContainsAny(line, "$%#>❯➜λ")
	if !hasPrompt && !bytes.HasPrefix(line, []byte("kubectl ")) && !bytes.HasPrefix(line, []byte("oc ")) {
		return false
	}
	return isCommand.Match(colourCode.ReplaceAll(line, nil)) && !namesAField.Match(line)
}

// longestProse is how much of a line is searched for signs of what it is.
const longestProse = 1 << 10

func (r *reader) passOver(line, lines int, why reason) {
	r.unread = tally(r.unread, Unread{File: r.name, Line: line, Lines: lines, What: why.what, Harmless: why.harmless})
}

// refuse names a cause, if there is one, at its first line in the file.
func (r *reader) refuse(line int, why cause) {
	if why == "" || r.refused[why] || why == causePrefix && len(r.refused) > 0 {
		return
	}
	if r.refused == nil {
		r.refused = map[cause]bool{}
	}
	r.refused[why] = true
	r.problems = append(r.problems, r.problem(line, "%s", why))
}

func (r *reader) checkUnderstood() error {
	if r.understood || len(r.problems) > 0 {
		return nil
	}
	return r.problem(0, "no Kubernetes objects found. Use: %s", anyGetCommand)
}

func (r *reader) skipLogs() error {
	start := r.line
	for {
		// A log may have lines of any length, and need not end in a newline before the marker.
		piece, err := r.in.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if bytes.Contains(piece, []byte("==== END logs ")) {
			r.line++
			r.passOver(start, r.line-start, logs)
			return nil
		}
		if errors.Is(err, io.EOF) {
			return r.problem(r.line, "the dump is cut off in the middle of a log")
		} else if err != nil {
			return err
		}
		r.line++
	}
}

// peekLine returns the start of the next line, without consuming it. A line of
// JSON may be the whole dump.
func (r *reader) peekLine() ([]byte, error) {
	ahead, err := r.in.Peek(4 << 10)
	if len(ahead) == 0 {
		return nil, err
	}
	if end := bytes.IndexByte(ahead, '\n'); end >= 0 {
		return ahead[:end], nil
	}
	return ahead, nil
}

// readLine returns the next line without its end. It is valid until the next read.
func (r *reader) readLine() ([]byte, error) {
	line, err := r.in.ReadSlice('\n')
	if err != nil {
		line = bytes.Clone(line)
	}
	for err != nil && !errors.Is(err, io.EOF) {
		if !errors.Is(err, bufio.ErrBufferFull) {
			return nil, err
		}
		if len(line) > maxObject {
			return nil, r.problem(r.line, "the line is longer than the limit of %d MiB", maxObject>>20)
		}
		var more []byte
		more, err = r.in.ReadSlice('\n')
		line = append(line, more...)
	}
	r.line++
	for len(line) > 0 && (line[len(line)-1] == '\n' || line[len(line)-1] == '\r') {
		line = line[:len(line)-1]
	}
	return line, nil
}

// indentation splits a line into the width of its indentation and the rest.
// Web pages indent with no-break spaces, and joined files have a byte-order
// mark in the middle.
func indentation(line []byte) (width int, text []byte) {
	text = bytes.TrimPrefix(line, []byte("\ufeff"))
	for {
		spaces := leadingSpaces(text)
		width += spaces
		text = text[spaces:]
		switch {
		case len(text) > 0 && (text[0] == '\t' || text[0] == '\r'):
			text = text[1:]
		case len(text) > 1 && text[0] == 0xc2 && text[1] == 0xa0:
			text = text[2:]
		default:
			return width, text
		}
		width++
	}
}

func leadingSpaces(text []byte) int {
	n := 0
	for n+4 <= len(text) && string(text[n:n+4]) == "    " {
		n += 4
	}
	for n < len(text) && text[n] == ' ' {
		n++
	}
	return n
}
