// Package control is the control loop that the fake kubelet, scheduler and
// reactor share. A fake says which writes the cluster's state calls for, and
// the loop makes each when it is due.
package control

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
)

const (
	retryAfter = 100 * time.Millisecond
	// maxRejections allows for a write that was planned from an outdated cache.
	maxRejections = 5
)

// Write is one change that a fake wants to make. It is made once, however
// often it is planned, and is dropped if a plan leaves it out before it is due.
type Write struct {
	// Object gets one write at a time, so a write that is held delays no other object.
	Object types.UID
	// What tells the write from the object's others, and starts its error, as in "binding pod a to n1".
	What string
	// Delay counts from the first of the consecutive plans that have the write.
	Delay time.Duration
	// Repeat makes the write again, a Delay after each success.
	Repeat bool
	Do     func(context.Context) error
}

type key struct {
	object types.UID
	what   string
}

// progress is what has become of a planned write.
type progress struct {
	since      time.Time
	notBefore  time.Time
	done       bool
	rejections int
}

type result struct {
	write Write
	err   error
}

// Loop watches objects and makes writes.
type Loop struct {
	ctx     context.Context
	cancel  context.CancelCauseFunc
	work    sync.WaitGroup
	synced  []<-chan struct{}
	changed chan struct{}
	results chan result
	planned map[key]*progress
	busy    map[types.UID]bool
}

// NewLoop returns a loop that lasts as long as ctx. The caller must call Run.
func NewLoop(ctx context.Context) *Loop {
	l := &Loop{changed: make(chan struct{}, 1), results: make(chan result), busy: map[types.UID]bool{}}
	// Broken watches are routine behind a schedule, and client-go would log each.
	l.ctx, l.cancel = context.WithCancelCause(logr.NewContext(ctx, logr.Discard()))
	return l
}

// failure marks the cause with which the loop ends itself.
type failure struct{ error }

// Run calls plan after every change of a watched object, and whenever wake
// yields. It returns nil when the context ends. A write that fails is tried
// again, unless the API server keeps rejecting it, which ends the run.
func (l *Loop) Run(wake <-chan struct{}, plan func() ([]Write, error)) error {
	defer l.work.Wait()
	for _, synced := range l.synced {
		select {
		case <-synced:
		case <-l.ctx.Done():
		}
	}
	for l.ctx.Err() == nil {
		writes, err := plan()
		if err != nil {
			l.cancel(failure{err})
			break
		}
		select {
		case <-time.After(l.startDue(writes)):
		case r := <-l.results:
			l.finish(r)
		case _, open := <-wake:
			if !open {
				wake = nil
			}
		case <-l.changed:
		case <-l.ctx.Done():
		}
	}
	if failed, ok := errors.AsType[failure](context.Cause(l.ctx)); ok {
		return failed.error
	}
	return nil
}

// startDue starts the writes that are due, and returns the time until the next one is.
func (l *Loop) startDue(writes []Write) time.Duration {
	next := time.Hour
	before := l.planned
	l.planned = map[key]*progress{}
	for _, write := range writes {
		k := key{write.Object, write.What}
		p := before[k]
		if p == nil {
			p = &progress{since: time.Now()}
		}
		l.planned[k] = p
		left := max(write.Delay-time.Since(p.since), time.Until(p.notBefore))
		switch {
		case p.done || l.busy[write.Object]:
		case left > 0:
			next = min(next, left)
		default:
			l.start(write)
		}
	}
	return next
}

func (l *Loop) start(write Write) {
	l.busy[write.Object] = true
	l.work.Go(func() {
		select {
		case l.results <- result{write, write.Do(l.ctx)}:
		case <-l.ctx.Done():
		}
	})
}

func (l *Loop) finish(r result) {
	delete(l.busy, r.write.Object)
	p := l.planned[key{r.write.Object, r.write.What}]
	if p == nil {
		return
	}
	if r.err == nil {
		*p = progress{since: time.Now(), done: !r.write.Repeat}
		return
	}
	p.notBefore = time.Now().Add(retryAfter)
	if rejected(r.err) {
		p.rejections++
	}
	if p.rejections == maxRejections {
		l.cancel(failure{fmt.Errorf("%s: %w", r.write.What, r.err)})
	}
}

// rejected reports whether the same request would fail again.
func rejected(err error) bool {
	return apierrors.IsForbidden(err) || apierrors.IsUnauthorized(err) || apierrors.IsInvalid(err) ||
		apierrors.IsBadRequest(err) || apierrors.IsMethodNotSupported(err)
}
