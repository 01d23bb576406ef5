package lane

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/internal/logtail"
)

// startLimit is generous: a program that dies is noticed at once, and a busy machine is slow.
const startLimit = 3 * time.Minute

// program is a subject, or a part of Kubernetes that supports one, installed behind the proxy.
type program struct {
	clusters.Instance
	dir   string
	token string
	log   *logtail.Tail
}

// newLog keeps as much of a program's output as is stored for one trial.
func newLog() *logtail.Tail { return &logtail.Tail{Size: 256 << 10} }

// install fills in the rest of the site and installs the subject there.
func (b *bed) install(ctx context.Context, subject clusters.Subject, site clusters.Site, log *logtail.Tail) (*program, error) {
	name := subject.Program.Name
	dir, err := os.MkdirTemp(b.dir, "")
	if err != nil {
		return nil, err
	}
	site.Cluster, site.Log = b.cluster, log
	site.Dir, site.Kubeconfig = filepath.Join(dir, "s"), filepath.Join(dir, "kubeconfig")
	if site.Proxy, err = b.proxy.Connect(proxy.Client{Name: name, Scope: site.Node}); err != nil {
		return nil, err
	}
	kubeconfig, err := proxy.Kubeconfig(site.Proxy)
	if err = errors.Join(err, os.WriteFile(site.Kubeconfig, kubeconfig, 0o600), os.Mkdir(site.Dir, 0o700)); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	instance, err := subject.Install(ctx, site)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("installing %s: %w", name, err), os.RemoveAll(dir))
	}
	return &program{Instance: instance, dir: dir, token: site.Proxy.BearerToken, log: log}, nil
}

// launch installs a subject and starts it.
func (b *bed) launch(ctx context.Context, subject clusters.Subject, site clusters.Site, log *logtail.Tail) (*program, error) {
	p, err := b.install(ctx, subject, site, log)
	if err != nil {
		return nil, err
	}
	if err := b.startAndListen(ctx, p, subject.Program.Name); err != nil {
		return nil, errors.Join(fmt.Errorf("%s never started: %w", subject.Program.Name, err), p.close())
	}
	return p, nil
}

// startAndListen returns once the program has spoken through the proxy. Until
// then it has not started, whatever it says of itself.
func (b *bed) startAndListen(ctx context.Context, p *program, name string) error {
	heard, hear := context.WithCancel(ctx)
	defer hear()
	defer b.proxy.Tap(proxy.TapOptions{Record: func(m *proxy.Message) {
		if m.Client == name {
			hear()
		}
	}}).Close()
	if err := p.start(ctx); err != nil {
		return err
	}
	for limit := time.After(startLimit); p.Err() == nil; {
		select {
		case <-heard.Done():
			return ctx.Err()
		case <-limit:
			return fmt.Errorf("it made no request through the proxy in %s", startLimit)
		case <-time.After(50 * time.Millisecond):
		}
	}
	return p.Err()
}

func (p *program) start(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	return p.Start(ctx)
}

// output returns the program's log, in which a verbose client may have printed its token.
func (p *program) output() []byte {
	return bytes.ReplaceAll(p.log.Bytes(), []byte(p.token), []byte("REDACTED"))
}

func (p *program) close() error { return errors.Join(p.Close(), os.RemoveAll(p.dir)) }
