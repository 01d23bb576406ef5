// Package envtest runs a real etcd and API server, as controller-runtime's
// envtest does: on this machine, with RBAC on and no controllers.
package envtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/client-go/rest"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/internal/process"
	"github.com/wedge-k8s/wedge/internal/ports"
)

// Inotify is how many inotify instances a control plane takes. See [clusters.InotifyInstances].
const Inotify = 3

// A start takes seconds, but many lanes may start at once on a small machine.
const startDeadline = 5 * time.Minute

// Options say what cluster to start.
type Options struct {
	// Spec must name the API server's version.
	Spec clusters.Spec
	// Etcd and APIServer are the executables.
	Etcd, APIServer string
	// Dir is where the cluster makes the one folder that holds all its files.
	// It is the system's temporary folder if empty.
	Dir string
}

type cluster struct {
	spec   clusters.Spec
	config *rest.Config
	// dir is open to its owner alone, which is what keeps other users from etcd's socket.
	dir         string
	servers     []*process.Process
	releasePort func()

	closed atomic.Bool
	close  func() error
}

// Start returns once the API server is ready. The context bounds the wait, not the cluster.
func Start(ctx context.Context, options Options) (clusters.Cluster, error) {
	c := &cluster{spec: options.Spec}
	c.close = sync.OnceValue(c.teardown)
	if err := c.start(ctx, options); err != nil {
		return nil, errors.Join(fmt.Errorf("starting Kubernetes %s: %w", options.Spec.Kubernetes, err), c.Close())
	}
	return c, nil
}

func (c *cluster) start(ctx context.Context, options Options) (err error) {
	c.dir, err = makePrivateDir(cmp.Or(options.Dir, os.TempDir()))
	if err != nil {
		return err
	}
	port, release, err := ports.Reserve()
	if err != nil {
		return err
	}
	c.releasePort = release
	c.config, err = writeCredentials(c.dir, port)
	if err != nil {
		return err
	}
	etcd, err := newEtcd(options.Etcd, c.dir)
	if err != nil {
		return err
	}
	apiServer, err := newAPIServer(options.APIServer, c.dir, port, options.Spec, c.config)
	if err != nil {
		return err
	}
	c.servers = []*process.Process{etcd, apiServer}

	ctx, cancel := context.WithTimeout(ctx, startDeadline)
	defer cancel()
	if err := etcd.Start(ctx); err != nil {
		return err
	}
	if err := apiServer.Start(ctx); err != nil {
		return errors.Join(etcd.Err(), err)
	}
	return nil
}

func makePrivateDir(parent string) (string, error) {
	parent, err := filepath.Abs(parent)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(parent, "cluster-")
}

func (c *cluster) Config() *rest.Config { return rest.CopyConfig(c.config) }

func (c *cluster) Spec() clusters.Spec { return c.spec }

// Expose has nothing to do: the API server shares this machine's loopback.
func (c *cluster) Expose(context.Context, int) error { return nil }

func (c *cluster) Err() error {
	if c.closed.Load() {
		return errors.New("the cluster is closed")
	}
	for _, server := range c.servers {
		if err := server.Err(); err != nil {
			return fmt.Errorf("the cluster's %w", err)
		}
	}
	return nil
}

func (c *cluster) Close() error { return c.close() }

// teardown kills rather than asks: a graceful stop takes seconds and saves nothing that is kept.
func (c *cluster) teardown() (err error) {
	c.closed.Store(true)
	for _, server := range c.servers {
		err = errors.Join(err, server.Close())
	}
	if c.releasePort != nil {
		c.releasePort()
	}
	return errors.Join(err, os.RemoveAll(c.dir))
}
