package schedule

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/wedge-k8s/wedge/harness/proxy"
)

// World is what steps can do beyond steering traffic. A step whose function is missing is refused.
type World struct {
	// Touch makes an ordinary write to the object that a message is about.
	Touch func(ctx context.Context, object *proxy.Message) error
	// Recreate deletes the object that a create was answered with, and makes it again once it has been gone for so long.
	Recreate func(ctx context.Context, created *proxy.Message, absence time.Duration) error
	// Stop kills the main subject, and Start returns once it is ready again.
	// They serve where Subjects lacks it.
	Stop  func()
	Start func(ctx context.Context) error
	// Subjects are the subjects by name. Main is the name that the word "subject" stands for.
	Subjects map[string]Subject
	Main     string
	// Report, if set, is told of each step as it fires or times out.
	Report func(text string)
}

// Subject is what steps can do to one subject. No two of its functions run at once.
// The context of Start or Failover is cancelled if a step stops the subject before it is ready.
type Subject struct {
	// Stop kills the subject, and Start returns once it is ready again.
	Stop  func()
	Start func(ctx context.Context) error
	// Failover kills the replica that leads, and returns once another does. It is nil if there is no other.
	Failover func(ctx context.Context) error
}

// subjectsFor returns the subjects that the steps name, under each name that they use.
func (w World) subjectsFor(steps []Step) (map[string]*subject, error) {
	known := map[string]*subject{}
	for name, s := range w.Subjects {
		known[name] = &subject{Subject: s, name: name}
	}
	if known[w.Main] == nil {
		known[w.Main] = &subject{Subject: Subject{Stop: w.Stop, Start: w.Start}, name: "the subject"}
	}
	known[mainSubject] = known[w.Main]
	delete(known, "")

	used := map[string]*subject{}
	for i, step := range steps {
		a := step.action()
		if err := w.canPlay(a, known); err != nil {
			return nil, fmt.Errorf("step %d (%s) %w", i+1, step, err)
		}
		if a.verb.onSubject() {
			used[a.target] = known[a.target]
		}
	}
	return used, nil
}

func (w World) canPlay(a action, known map[string]*subject) error {
	onlyTraffic := errors.New("cannot be played here, where wedge only steers traffic")
	s := known[a.target]
	switch {
	case a.verb == touch && w.Touch == nil, a.verb == recreate && w.Recreate == nil:
		return onlyTraffic
	case !a.verb.onSubject():
		return nil
	case len(w.Subjects) == 0 && (w.Stop == nil || w.Start == nil):
		return onlyTraffic
	case s == nil:
		return fmt.Errorf("names no subject (there are: %s)", strings.Join(slices.Sorted(maps.Keys(known)), ", "))
	case a.verb == failover && s.Failover == nil:
		return errors.New("needs a subject with two replicas under leader election")
	case a.verb != failover && (s.Stop == nil || s.Start == nil):
		return errors.New("names a subject that cannot be stopped here")
	}
	return nil
}

// subject is a subject during a play.
type subject struct {
	Subject
	name    string
	stopped bool
	// starting is the last Start or Failover, which may still be under way.
	starting *startup
}

// startup is a Start or a Failover. It runs in the background, since a later step may hold what it waits for.
type startup struct {
	cancel context.CancelFunc
	// err is set once done is closed.
	done chan struct{}
	err  error
}

func (s *subject) begin(ctx context.Context, run func(context.Context) error) *startup {
	up := &startup{done: make(chan struct{})}
	ctx, up.cancel = context.WithCancel(ctx)
	go func() {
		defer close(up.done)
		up.err = run(ctx)
	}()
	s.stopped = false
	s.starting = up
	return up
}

// awaitReady waits for the startup that is under way, if any, and returns its error once.
func (s *subject) awaitReady() error {
	up := s.starting
	if up == nil {
		return nil
	}
	<-up.done
	s.starting = nil
	return up.err
}

// stop kills the subject, also in the middle of its startup. It fails if that startup had failed by itself.
func (s *subject) stop() error {
	if up := s.starting; up != nil {
		select {
		case <-up.done:
		default:
			up.cancel()
			_ = s.awaitReady()
		}
	}
	if err := s.awaitReady(); err != nil {
		return err
	}
	if !s.stopped {
		s.stopped = true
		s.Stop()
	}
	return nil
}

// restore leaves the subject running and ready.
func (s *subject) restore(ctx context.Context) error {
	if s.stopped && ctx.Err() == nil {
		s.begin(ctx, s.Start)
	}
	if err := s.awaitReady(); err != nil {
		return fmt.Errorf("starting %s again: %w", s.name, err)
	}
	return nil
}
