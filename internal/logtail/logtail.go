// Package logtail keeps and shows the end of a log.
package logtail

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"sync"
)

const (
	tailBytes = 32 << 10
	tailLines = 20
	lineBytes = 600
)

// Tail is a writer that remembers the end of a log. It is safe for concurrent use.
type Tail struct {
	// Size is how many bytes it keeps. The default is enough for [Tail.Explain].
	Size int

	mu  sync.Mutex
	end []byte
}

// Write implements [io.Writer] and never fails.
func (t *Tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.end = append(t.end, p...)
	if len(t.end) > 2*len(t.kept()) {
		t.end = append(t.end[:0], t.kept()...)
	}
	return len(p), nil
}

func (t *Tail) kept() []byte { return t.end[max(len(t.end)-cmp.Or(t.Size, tailBytes), 0):] }

// Bytes returns a copy of what is kept.
func (t *Tail) Bytes() []byte {
	t.mu.Lock()
	defer t.mu.Unlock()
	return bytes.Clone(t.kept())
}

// Reset forgets what has been written.
func (t *Tail) Reset() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.end = t.end[:0]
}

// Explain adds to cause the command line and the last lines of the log.
func (t *Tail) Explain(cause error, cmd fmt.Stringer) error {
	log := bytes.TrimSpace(t.Bytes())
	if len(log) == 0 {
		return fmt.Errorf("%w\n  command: %s\n  it printed nothing", cause, cmd)
	}
	return fmt.Errorf("%w\n  command: %s\n  last lines of its log:\n%s", cause, cmd, LastLines(log))
}

// LastLines returns the end of a log, indented to stand under an error.
func LastLines(log []byte) string {
	lines := strings.Split(strings.TrimSpace(string(log)), "\n")
	lines = lines[max(0, len(lines)-tailLines):]
	for i, line := range lines {
		if len(line) > lineBytes {
			line = strings.ToValidUTF8(line[:lineBytes], "") + "…"
		}
		lines[i] = "    " + line
	}
	return strings.Join(lines, "\n")
}
