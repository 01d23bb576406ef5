// Package remote lets wedge steer a copy of itself that runs in a pod. The pod
// calls a Unix socket in a folder that its node shares with this machine, and
// then answers calls over that connection.
package remote

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/rpc"
	"os"
	"os/signal"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/wedge-k8s/wedge/clusters/internal/kind"
	"github.com/wedge-k8s/wedge/clusters/internal/shortpath"
	"github.com/wedge-k8s/wedge/internal/relay"
)

const (
	// Mount is where a pod must mount the folder that was given to [Listen].
	Mount   = "/wedge"
	socket  = "remote.sock"
	service = "Pod"
)

// Serve is the pod's side. It offers the receiver's methods, as package net/rpc
// wants them, until the pod is told to end. It returns the exit status.
func Serve(receiver any) int {
	server := rpc.NewServer()
	if err := server.RegisterName(service, receiver); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	go func() {
		for ; ; time.Sleep(time.Second) {
			if conn, err := net.Dial("unix", filepath.Join(Mount, socket)); err == nil {
				server.ServeConn(conn)
			}
		}
	}()
	return idle(nil)
}

func idle([]string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	<-ctx.Done()
	return 0
}

// Listener is wedge's side.
type Listener struct {
	dir      *shortpath.Dir
	listener net.Listener

	mu     sync.Mutex
	newest *Pod
}

// Listen takes calls from pods, in a folder.
func Listen(dir string) (*Listener, error) {
	short, err := shortpath.Open(dir)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("unix", filepath.Join(short.Path, socket))
	if err != nil {
		return nil, errors.Join(err, short.Close())
	}
	l := &Listener{dir: short, listener: listener}
	go relay.Accept(listener, func(conn net.Conn) {
		pod := &Pod{gone: make(chan struct{})}
		pod.client = rpc.NewClient(watched{conn, sync.OnceFunc(func() { close(pod.gone) })})
		l.mu.Lock()
		l.newest = pod
		l.mu.Unlock()
		go func() {
			<-pod.gone
			_ = pod.client.Close()
		}()
	})
	return l, nil
}

// Pod returns the pod that called last, or nil if that one has gone.
func (l *Listener) Pod() *Pod {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.newest == nil {
		return nil
	}
	select {
	case <-l.newest.gone:
		return nil
	default:
		return l.newest
	}
}

// Await waits until there is a pod.
func (l *Listener) Await(ctx context.Context) (pod *Pod, err error) {
	err = kind.Await(ctx, "the pod to start", func(context.Context) (bool, error) {
		pod = l.Pod()
		return pod != nil, nil
	})
	return pod, err
}

// Close stops listening, and hangs up on the pod.
func (l *Listener) Close() error {
	if pod := l.Pod(); pod != nil {
		_ = pod.client.Close()
	}
	return errors.Join(l.listener.Close(), l.dir.Close())
}

// Pod is one life of a pod's container.
type Pod struct {
	client *rpc.Client
	gone   chan struct{}
}

// Gone is closed once the container has ended.
func (p *Pod) Gone() <-chan struct{} { return p.gone }

// Call calls a method, whose second parameter must be of type *struct{}.
func (p *Pod) Call(ctx context.Context, method string, argument any) error {
	select {
	case call := <-p.client.Go(service+"."+method, argument, new(struct{}), nil).Done:
		return call.Error
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Refused reports whether a call's error is the method's own, and not that of a pod that has gone.
func Refused(err error) bool {
	_, ok := errors.AsType[rpc.ServerError](err)
	return ok
}

// watched tells of a connection's end, which a client of net/rpc is always reading for.
type watched struct {
	net.Conn
	ended func()
}

func (w watched) Read(p []byte) (int, error) {
	n, err := w.Conn.Read(p)
	if err != nil {
		w.ended()
	}
	return n, err
}
