package lane

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/internal/logtail"
)

const (
	// StartLimit bounds each start. It is generous: a program that dies is noticed at once, and a busy machine is slow.
	StartLimit = 3 * time.Minute
	// slowStart is how often the user is told that a start is still awaited.
	slowStart = 30 * time.Second
	// logSize is how much of a program's output is stored for one trial.
	logSize = 256 << 10
)

// Build is a subject's binary, and the arguments that are added to its command line.
type Build struct {
	Binary clusters.Binary
	Args   []string
}

// NeverStarted is the error of a program that could not be installed, or never got ready.
type NeverStarted struct {
	Name  string
	Cause error
}

func (e *NeverStarted) Error() string { return fmt.Sprintf("%s never started: %v", e.Name, e.Cause) }

func (e *NeverStarted) Unwrap() error { return e.Cause }

// Program is a subject, or a part of Kubernetes that supports one, installed behind the proxy.
type Program struct {
	// Name is the program's, and its name as a client of the proxy.
	Name     string
	Instance clusters.Instance

	lane  *Lane
	dir   string
	token string
	log   *logtail.Tail
	// stopped is set from Stop until the next Start.
	stopped atomic.Bool
}

func newLog() *logtail.Tail { return &logtail.Tail{Size: logSize} }

// install fills in the rest of the site and installs the subject there.
func (l *Lane) install(ctx context.Context, subject clusters.Subject, site clusters.Site, log *logtail.Tail) (_ *Program, err error) {
	p := &Program{Name: subject.Program.Name, lane: l, log: log}
	if p.dir, err = os.MkdirTemp(l.Dir, ""); err != nil {
		return nil, err
	}
	site.Cluster = l.Cluster
	site.Log = log
	site.Dir = filepath.Join(p.dir, "s")
	site.Kubeconfig = filepath.Join(p.dir, "kubeconfig")
	if site.Proxy, err = l.Proxy.Connect(proxy.Client{Name: p.Name, Scope: site.Node}); err != nil {
		return nil, err
	}
	p.token = site.Proxy.BearerToken
	kubeconfig, err := proxy.Kubeconfig(site.Proxy)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(os.WriteFile(site.Kubeconfig, kubeconfig, 0o600), os.Mkdir(site.Dir, 0o700)); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, StartLimit)
	defer cancel()
	if p.Instance, err = subject.Install(ctx, site); err != nil {
		return nil, errors.Join(&NeverStarted{p.Name, fmt.Errorf("installing it: %w", err)}, os.RemoveAll(p.dir))
	}
	return p, nil
}

// launch installs a subject and starts it.
func (l *Lane) launch(ctx context.Context, subject clusters.Subject, build Build, log *logtail.Tail) (*Program, error) {
	p, err := l.install(ctx, subject, clusters.Site{Binary: build.Binary, Args: build.Args}, log)
	if err != nil {
		return nil, err
	}
	if err := p.startAndListen(ctx); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

// Start returns once the program says that it is ready.
func (p *Program) Start(ctx context.Context) error {
	defer p.reportWaiting("to get ready")()
	ctx, cancel := context.WithTimeout(ctx, StartLimit)
	defer cancel()
	p.stopped.Store(false)
	return p.Instance.Start(ctx)
}

// Stop kills the program without warning.
func (p *Program) Stop() {
	p.stopped.Store(true)
	p.Instance.Stop()
}

// Failover returns the function that makes the program's other replica lead, or nil if it has none.
func (p *Program) Failover() func(context.Context) error {
	replicated, ok := p.Instance.(clusters.Replicated)
	if !ok {
		return nil
	}
	return func(ctx context.Context) error {
		defer p.reportWaiting("to fail over")()
		ctx, cancel := context.WithTimeout(ctx, StartLimit)
		defer cancel()
		return replicated.Failover(ctx)
	}
}

// startAndListen also waits until the program has spoken through the proxy.
// Until then it has not started, whatever it says of itself.
func (p *Program) startAndListen(ctx context.Context) error {
	var spoke atomic.Bool
	tap := p.lane.Proxy.Tap(proxy.TapOptions{Record: func(m *proxy.Message) {
		if m.Client == p.Name {
			spoke.Store(true)
		}
	}})
	defer tap.Close()
	if err := p.Start(ctx); err != nil {
		return &NeverStarted{p.Name, err}
	}
	defer p.reportWaiting("to make a request through the proxy")()
	err := wait.PollUntilContextTimeout(ctx, 20*time.Millisecond, StartLimit, true, func(context.Context) (bool, error) {
		return spoke.Load(), p.Err()
	})
	if wait.Interrupted(err) && ctx.Err() == nil {
		err = fmt.Errorf("it made no request through the proxy in %s", StartLimit)
	}
	if err != nil {
		return &NeverStarted{p.Name, err}
	}
	return nil
}

// reportWaiting tells the user at intervals what is awaited, until stop is called.
func (p *Program) reportWaiting(what string) (stop func()) {
	began := time.Now()
	stopped := make(chan struct{})
	go func() {
		for {
			select {
			case <-stopped:
				return
			case <-time.After(slowStart):
				waited := time.Since(began).Round(time.Second)
				p.lane.config.Say(fmt.Sprintf("%s: waited %s of %s for %s %s", p.lane.config.Scenario.Name, waited, StartLimit, p.Name, what))
			}
		}
	}()
	return func() { close(stopped) }
}

// Err is nil unless the program ended without being told to.
func (p *Program) Err() error { return p.Instance.Err() }

// Log returns what the program has printed, less its token, which a verbose client may print.
func (p *Program) Log() []byte {
	return bytes.ReplaceAll(p.log.Bytes(), []byte(p.token), []byte("REDACTED"))
}

// Configuration returns the program's command line and files as text, if it tells them.
func (p *Program) Configuration() []byte {
	configured, ok := p.Instance.(clusters.Configured)
	if !ok {
		return nil
	}
	commandLine, files := configured.Configuration()
	text := []byte(commandLine + "\n")
	for _, name := range slices.Sorted(maps.Keys(files)) {
		text = fmt.Appendf(text, "\n# %s\n%s", name, files[name])
	}
	return text
}

// Close ends the program and removes its files. Only its lane may call it.
func (p *Program) Close() error { return errors.Join(p.Instance.Close(), os.RemoveAll(p.dir)) }
