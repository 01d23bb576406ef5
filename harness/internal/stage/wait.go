package stage

import (
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	// Polling catches changes that do not pass the proxy. It slows down in a
	// trial that only waits, or thirty of those would keep a core busy.
	minPollInterval = 250 * time.Millisecond
	maxPollInterval = time.Second
	// debounce lets a burst of writes cause one check.
	debounce = 15 * time.Millisecond
)

// Overdue is the error of a wait that outlasted the deadline.
type Overdue struct {
	What     string
	Deadline time.Duration
}

func (e *Overdue) Error() string { return fmt.Sprintf("waited %s in vain for %s", e.Deadline, e.What) }

// Wait is one call of [Stage.Until]. What it waited for came about between its two times.
type Wait struct {
	// LastInVain is when the last look began that found nothing. It is zero if the first look was enough.
	LastInVain, Ended time.Time
}

// Until asks done after each change, until it says yes or the deadline passes.
func (s *Stage) Until(ctx context.Context, what string, done func() (bool, error)) error {
	var lastInVain time.Time
	defer func() { s.noteWait(Wait{LastInVain: lastInVain, Ended: time.Now()}) }()
	return s.Poll(ctx, s.options.Deadline, func(overdue bool) (bool, error) {
		began := time.Now()
		ok, err := done()
		switch {
		case client.IgnoreNotFound(err) != nil:
			return false, fmt.Errorf("waiting for %s: %w", what, err)
		case ok && err == nil:
			return true, nil
		case overdue:
			return false, &Overdue{What: what, Deadline: s.options.Deadline}
		}
		lastInVain = began
		return false, nil
	})
}

func (s *Stage) noteWait(w Wait) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waits = append(s.waits, w)
}

// Waits returns the calls of [Stage.Until] that have ended.
func (s *Stage) Waits() []Wait {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.waits)
}

// Poll calls check now and after each change, until it is done or fails. It
// tells check whether the limit had passed before the call.
func (s *Stage) Poll(ctx context.Context, limit time.Duration, check func(overdue bool) (done bool, err error)) error {
	began := time.Now()
	for {
		changed := s.timeline.Changed()
		if done, err := check(s.elapsed(began) > limit); done || err != nil {
			return err
		}
		interval := min(max(s.timeline.quietFor()/2, minPollInterval), maxPollInterval)
		select {
		case <-changed:
			time.Sleep(debounce)
		case <-time.After(interval):
		case <-ctx.Done():
		}
		if err := context.Cause(ctx); err != nil {
			return err
		}
	}
}

// WaitForQuiet returns once each of the clients has had no traffic for d. It takes at least that long.
func (s *Stage) WaitForQuiet(ctx context.Context, clients []string, d time.Duration) error {
	var waits errgroup.Group
	for _, name := range clients {
		waits.Go(func() error { return s.tap.Quiet(ctx, name, d) })
	}
	return waits.Wait()
}

// SuspendDeadlines stops the deadlines until resume is called. What a schedule
// holds back is not the subject's fault.
func (s *Stage) SuspendDeadlines() (resume func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.suspended = true
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.suspended = false
		s.resumed = time.Now()
	}
}

// elapsed returns how much of the time since then counts against a deadline.
func (s *Stage) elapsed(then time.Time) time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.suspended {
		return 0
	}
	return min(time.Since(then), time.Since(s.resumed))
}
