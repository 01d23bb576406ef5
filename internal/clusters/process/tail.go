package process

import (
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
	mu  sync.Mutex
	end []byte
}

// Write implements [io.Writer] and never fails.
func (t *Tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.end = append(t.end, p...)
	if len(t.end) > 2*tailBytes {
		t.end = append(t.end[:0], t.end[len(t.end)-tailBytes:]...)
	}
	return len(p), nil
}

// Explain adds to cause the command line and the last lines of the log.
func (t *Tail) Explain(cause error, cmd Command) error {
	t.mu.Lock()
	text := strings.TrimSpace(string(t.end))
	t.mu.Unlock()
	if text == "" {
		return fmt.Errorf("%w\n  command: %s\n  it printed nothing", cause, cmd)
	}
	lines := strings.Split(text, "\n")
	lines = lines[max(0, len(lines)-tailLines):]
	for i, line := range lines {
		if len(line) > lineBytes {
			lines[i] = strings.ToValidUTF8(line[:lineBytes], "") + "…"
		}
	}
	return fmt.Errorf("%w\n  command: %s\n  last lines of its log:\n    %s", cause, cmd, strings.Join(lines, "\n    "))
}
