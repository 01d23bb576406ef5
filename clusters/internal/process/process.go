package process

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"sync"
	"time"

	"github.com/wedge-k8s/wedge/internal/logtail"
	"github.com/wedge-k8s/wedge/internal/selfexec"
)

// Process is a program that can be started, killed and started again. It is a
// clusters.Instance, and safe for concurrent use.
type Process struct {
	cmd   Command
	ready func(context.Context) error

	mu     sync.Mutex
	run    *run
	closed bool
}

// run is a Process's latest start.
type run struct {
	*child
	tail    *logtail.Tail
	stopped bool
}

// New returns a process that is not yet started. After each start, ready (which
// may be nil) is called until it returns nil; it may also block until then. Its
// context ends when the program does.
func New(cmd Command, ready func(context.Context) error) *Process {
	return &Process{cmd: cmd, ready: ready}
}

// Start runs the program and returns once it is ready. If it does not get that
// far it is killed. The context bounds the wait, not the program.
func (p *Process) Start(ctx context.Context) error {
	r, err := p.launch()
	if err != nil || p.ready == nil {
		return err
	}
	return p.await(ctx, r, p.ready)
}

// Await waits for a running program to reach a further state, as Start waits for it to be ready.
func (p *Process) Await(ctx context.Context, ready func(context.Context) error) error {
	r := p.latest()
	if r == nil {
		return fmt.Errorf("%s was never started", p.name())
	}
	return p.await(ctx, r, ready)
}

func (p *Process) await(ctx context.Context, r *run, ready func(context.Context) error) error {
	waiting, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		select {
		case <-r.done:
			cancel()
		case <-waiting.Done():
		}
	}()
	var awaited error
	for pause := 10 * time.Millisecond; waiting.Err() == nil; pause = min(pause*3/2, 50*time.Millisecond) {
		err := ready(waiting)
		if err == nil && !r.gone() {
			return nil
		}
		// A call that was cut short does not say what was missing.
		if waiting.Err() == nil || !errors.Is(err, waiting.Err()) {
			awaited = err
		}
		select {
		case <-waiting.Done():
		case <-time.After(pause):
		}
	}
	if r.gone() {
		return r.tail.Explain(fmt.Errorf("%s ended before it was ready: %s", p.name(), status(r.exit)), p.cmd)
	}
	p.stop(r)
	cause := fmt.Errorf("%s did not get ready: %w", p.name(), context.Cause(ctx))
	if awaited != nil {
		cause = fmt.Errorf("%w (%w)", cause, awaited)
	}
	return r.tail.Explain(cause, p.cmd)
}

func (p *Process) launch() (*run, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, fmt.Errorf("%s is closed", p.name())
	}
	if p.run != nil && !p.run.gone() {
		return nil, fmt.Errorf("%s is running already", p.name())
	}
	tail := new(logtail.Tail)
	ch, err := spawn(p.cmd, p.cmd.logTo(tail), nil)
	if err != nil {
		return nil, fmt.Errorf("starting %s: %w\n  command: %s", p.name(), err, p.cmd)
	}
	p.run = &run{child: ch, tail: tail}
	return p.run, nil
}

// Stop kills the program and its process group, and returns once they are gone.
func (p *Process) Stop() {
	if r := p.latest(); r != nil {
		p.stop(r)
	}
}

func (p *Process) stop(r *run) {
	p.mu.Lock()
	// A crash stays a crash, though Stop comes after it.
	r.stopped = r.stopped || !r.gone()
	p.mu.Unlock()
	r.kill()
}

// Err is nil unless the latest start ended without being told to. Then it gives
// the command line and the last lines of the log.
func (p *Process) Err() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	r := p.run
	if r == nil || r.stopped || !r.gone() {
		return nil
	}
	return r.tail.Explain(fmt.Errorf("%s ended: %s", p.name(), status(r.exit)), p.cmd)
}

// Close stops the program for good.
func (p *Process) Close() error {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	p.Stop()
	return nil
}

// Pid returns the program's process ID, or 0 while it is not running.
func (p *Process) Pid() int {
	if r := p.latest(); r != nil && !r.gone() {
		return r.process.Pid
	}
	return 0
}

func (p *Process) latest() *run {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.run
}

func (p *Process) name() string { return p.cmd.name() }

// Output runs a command to its end and returns its standard output, also when it
// fails. Standard error goes to the command's Log and into the error.
func Output(ctx context.Context, cmd Command) ([]byte, error) {
	var stdout bytes.Buffer
	tail := new(logtail.Tail)
	ch, err := spawn(cmd, &stdout, cmd.logTo(tail))
	if err != nil {
		return nil, fmt.Errorf("starting %s: %w", cmd.name(), err)
	}
	select {
	case <-ch.done:
	case <-ctx.Done():
		ch.kill()
		return nil, fmt.Errorf("%s was stopped: %w", cmd.name(), context.Cause(ctx))
	}
	if ch.exit != nil {
		return stdout.Bytes(), tail.Explain(fmt.Errorf("%s failed: %w", cmd.name(), ch.exit), cmd)
	}
	return stdout.Bytes(), nil
}

func (c Command) logTo(tail *logtail.Tail) io.Writer {
	if c.Log == nil {
		return tail
	}
	return io.MultiWriter(tail, c.Log)
}

func (c Command) name() string {
	if c.Name != "" {
		return c.Name
	}
	if name, ok := selfexec.Name(c.Args); ok {
		return name
	}
	return filepath.Base(c.Path)
}

func status(exit error) string {
	if exit == nil {
		return "exit status 0"
	}
	return exit.Error()
}
