package dump

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"
)

// How a line starts, once its indentation is gone.
var (
	startsJSON = regexp.MustCompile(`^(\{|\[\s*(\{|\]|$))`)
	startsYAML = regexp.MustCompile(`^(- +)?["']?[a-z_][\w./-]*["']? *:(\s|$)`)
	isKey      = regexp.MustCompile(`^(-(\s|$)|["']?[\w./<-]+["']? *:(\s|$))`)
	isBoundary = regexp.MustCompile("^(```|~~~|(---|\\.\\.\\.)(\\s|$)|==== START logs )")
	isPrompt   = regexp.MustCompile(`[$%#>❯➜λ](\s|$)|^[A-Za-z]:\\.*>`)

	isKubectlError = regexp.MustCompile(`^(Error from server|error: |The connection to the server |Unable to connect to the server)`)
	isDescribe     = regexp.MustCompile(`^((Name|Namespace|API Version|Kind):[ \t]+\S+\s*$|(Status|Spec|Metadata):(\s*$|  ))`)
	isTable        = regexp.MustCompile(`^(NAMESPACE\s+)?NAME(\s+[A-Z][A-Z()/ -]*)+\s*$`)
	describedKind  = regexp.MustCompile(`(?m)^\s*Kind: +(\w+)\s*\n\s*Metadata:`)
)

// documents finds the JSON and YAML in a text, and steps over what a terminal,
// a chat or `kubectl cluster-info dump` puts around them.
func (r *reader) documents() error {
	prose, table := 0, 0
	for len(r.problems) < maxProblems {
		ahead, err := r.peekLine()
		if errors.Is(err, io.EOF) {
			return r.ended(table)
		} else if err != nil {
			return err
		}
		switch _, text := indentation(ahead); {
		case bytes.IndexByte(text, 0) >= 0:
			return r.problem(r.line, "this is not text; unpack an archive first")
		case isKubectlError.Match(text):
			r.problems = append(r.problems, r.problem(r.line, "kubectl failed while the dump was made: %.200s", text))
			_, err = r.readLine()
		case isDescribe.Match(text):
			return r.problem(r.line, "this is `kubectl describe` output, which leaves out what the rules need. Use: %s", r.getCommand())
		case startsJSON.Match(text):
			_, _ = r.in.Discard(len(ahead) - len(text)) // these bytes have been peeked at
			err = r.json()
		case startsYAML.Match(text):
			err = r.yaml()
		case bytes.HasPrefix(text, []byte("==== START logs ")):
			err = r.skipLogs()
		case len(text) > 0 && bytes.IndexByte([]byte("]},"), text[0]) >= 0:
			return r.problem(r.line, "%q is outside any JSON object", text[0])
		default:
			if table == 0 && isTable.Match(text) {
				table = r.line
			}
			var line []byte
			line, err = r.readLine()
			if prose += len(line) + 1; prose > maxObject {
				return r.problem(r.line, "more than %d MiB of text that is neither YAML nor JSON", maxObject>>20)
			}
		}
		if err != nil {
			return err
		}
	}
	return r.problem(r.line, "too many problems; the rest was not read")
}

func (r *reader) ended(table int) error {
	switch {
	case r.understood || len(r.problems) > 0:
		return nil
	case table > 0:
		return r.problem(table, "%s", tableAdvice)
	}
	return r.problem(0, "no Kubernetes objects found. Use: %s", anyGetCommand)
}

const (
	anyGetCommand = "kubectl get KIND -A -o yaml (`unwedge explain RULE` names the kinds)"
	tableAdvice   = "this is a table, which leaves out what the rules need. Use: " + anyGetCommand
)

// getCommand says how to get what is being described, as far as that shows.
func (r *reader) getCommand() string {
	ahead, _ := r.in.Peek(r.in.Size())
	switch kind := describedKind.FindSubmatch(ahead); {
	case kind != nil:
		return "kubectl get " + strings.ToLower(string(kind[1])) + " -A -o yaml"
	case bytes.Contains(ahead, []byte("Admission Checks:")):
		return "kubectl get workloads,localqueues,clusterqueues -A -o yaml"
	case bytes.Contains(ahead, []byte("QoS Class:")) || bytes.Contains(ahead, []byte("Pod was rejected")):
		return "kubectl get pods,replicasets -A -o yaml"
	}
	return anyGetCommand
}

func (r *reader) skipLogs() error {
	for {
		// A log may have lines of any length, and need not end in a newline before the marker.
		piece, err := r.in.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if bytes.Contains(piece, []byte("==== END logs ")) {
			r.line++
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
	line, _, _ := bytes.Cut(ahead, []byte("\n"))
	return line, nil
}

// readLine returns the next line without its end. It is valid until the next read.
func (r *reader) readLine() ([]byte, error) {
	line, err := r.in.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		line = bytes.Clone(line)
	}
	for errors.Is(err, bufio.ErrBufferFull) {
		if len(line) > maxObject {
			return nil, r.problem(r.line, "the line is longer than the limit of %d MiB", maxObject>>20)
		}
		var more []byte
		more, err = r.in.ReadSlice('\n')
		line = append(line, more...)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	r.line++
	return bytes.TrimRight(line, "\r\n"), nil
}

// indentation splits a line into the width of its indentation and the rest.
// Web pages indent with no-break spaces, and joined files have a byte-order
// mark in the middle.
func indentation(line []byte) (width int, text []byte) {
	for text = bytes.TrimPrefix(line, []byte("\ufeff")); len(text) > 0; width++ {
		if text[0] == ' ' || text[0] == '\t' || text[0] == '\r' {
			text = text[1:]
		} else if bytes.HasPrefix(text, []byte("\u00a0")) {
			text = text[2:]
		} else {
			break
		}
	}
	return width, text
}
