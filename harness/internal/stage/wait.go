package stage

import (
	"context"
	"fmt"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	// A tick catches changes that do not pass the proxy. It slows down in a
	// trial that only waits, or thirty of those would keep a core busy.
	shortestTick, longestTick = 250 * time.Millisecond, time.Second
	// breath keeps a busy trial from making its watcher busy too.
	breath = 15 * time.Millisecond
)

// Overdue is the error of a wait that outlasted the deadline.
type Overdue struct {
	What     string
	Deadline time.Duration
}

func (e *Overdue) Error() string { return fmt.Sprintf("waited %s in vain for %s", e.Deadline, e.What) }

// Until asks done after each change, until it says yes or the deadline passes.
func (s *Stage) Until(ctx context.Context, what string, done func() (bool, error)) error {
	for began := time.Now(); ; {
		changed, overdue := s.timeline.Changed(), s.Since(began) > s.options.Deadline
		ok, err := done()
		switch {
		case client.IgnoreNotFound(err) != nil:
			return fmt.Errorf("waiting for %s: %w", what, err)
		case ok && err == nil:
			return nil
		case overdue:
			return &Overdue{What: what, Deadline: s.options.Deadline}
		}
		if err := s.Pause(ctx, changed); err != nil {
			return err
		}
	}
}

// Pause waits for a change, but not for long.
func (s *Stage) Pause(ctx context.Context, changed <-chan struct{}) error {
	select {
	case <-changed:
		time.Sleep(breath)
	case <-time.After(min(max(s.timeline.quietFor()/2, shortestTick), longestTick)):
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}

// Freeze stops the deadlines until thaw is called. What a schedule holds back
// is not the subject's fault.
func (s *Stage) Freeze() (thaw func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.frozen = true
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.frozen, s.thawed = false, time.Now()
	}
}

// Since returns how much of the time since then counts against a deadline.
func (s *Stage) Since(then time.Time) time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.frozen {
		return 0
	}
	return min(time.Since(then), time.Since(s.thawed))
}
