// Package kind runs a full cluster in Docker through kind's library. Each has a
// name, a network and a kubeconfig of its own.
package kind

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/internal/filelock"
)

const (
	namePrefix = "wedge-"
	// sharedMount is where every node has the folder that it shares with this machine.
	sharedMount = "/wedge"
	closeLimit  = 2 * time.Minute
)

// Options say what cluster to start.
type Options struct {
	// Spec must name the version of Kubernetes that the node image holds.
	Spec  clusters.Spec
	Image string
	// Without names what the cluster must not run, as [clusters.Subject.Replaces] does.
	Without []string
	// Worker adds a second node, which can be rebooted.
	Worker bool
	// Reserved taints the control plane's node even if it is the only one.
	Reserved bool
	// Dir is where the cluster makes the one folder that holds all its files.
	// It is the system's temporary folder if empty.
	Dir string
}

// Cluster is a [clusters.Cluster] with real nodes.
type Cluster struct {
	name, dir string
	spec      clusters.Spec
	lock      *filelock.File
	config    *rest.Config
	api       kubernetes.Interface
	// nodes has the control plane first.
	nodes []*Node

	stopWatching func()
	watching     sync.WaitGroup
	failure      atomic.Pointer[error]
	close        func() error

	mu     sync.Mutex
	relays map[int]io.Closer
}

// Start returns once the cluster takes pods. If it lacks its scheduler or its
// DaemonSet controller, the nodes get ready only when the caller has started
// those: see [Cluster.AwaitNodes]. The context bounds the wait, not the cluster.
func Start(ctx context.Context, options Options) (*Cluster, error) {
	dir, err := os.MkdirTemp(options.Dir, "")
	if err == nil {
		dir, err = filepath.Abs(dir)
	}
	if err != nil {
		return nil, err
	}
	c := &Cluster{name: namePrefix + rand.String(10), dir: dir, spec: options.Spec, relays: map[int]io.Closer{}, stopWatching: func() {}}
	c.close = sync.OnceValue(c.teardown)
	if err := c.start(ctx, options); err != nil {
		return nil, errors.Join(fmt.Errorf("starting kind with %s: %w", options.Image, err), c.Close())
	}
	return c, nil
}

func (c *Cluster) start(ctx context.Context, options Options) error {
	config, err := configure(options, c.path("n"))
	if err != nil {
		return err
	}
	if err := os.Mkdir(c.path("n"), 0o755); err != nil {
		return err
	}
	if err := c.claim(ctx); err != nil {
		return err
	}
	if err := c.create(ctx, config); err != nil {
		return err
	}
	c.config, err = clientcmd.BuildConfigFromFlags("", c.Kubeconfig())
	if err != nil {
		return err
	}
	c.config.QPS = -1
	c.api, err = kubernetes.NewForConfig(c.config)
	if err != nil {
		return err
	}
	if err := c.settle(ctx, options.Without); err != nil {
		return err
	}
	if options.Reserved {
		if _, err := c.ControlPlane().Shell(ctx, `kubectl taint --overwrite node "$1" node-role.kubernetes.io/control-plane:NoSchedule`, c.ControlPlane().Name); err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(options.Without, func(name string) bool {
		return slices.Contains([]string{scheduler, "*", "daemonset", "daemonset-controller"}, name)
	}) {
		if err := c.AwaitNodes(ctx); err != nil {
			return err
		}
	}
	c.watch()
	return nil
}

// watch notices the end of the control plane's container.
func (c *Cluster) watch() {
	ctx, cancel := context.WithCancel(context.Background())
	c.stopWatching = cancel
	c.watching.Go(func() {
		status, err := docker(ctx, "wait", c.ControlPlane().Name)
		if err == nil {
			err = fmt.Errorf("the container %s ended with status %s", c.ControlPlane().Name, status)
		}
		if ctx.Err() == nil {
			c.Fail(err)
		}
	})
}

func (c *Cluster) path(name string) string { return filepath.Join(c.dir, name) }

// Name is the cluster's name in kind, and its network's in Docker.
func (c *Cluster) Name() string { return c.name }

// Kubeconfig is the path of an administrator's kubeconfig.
func (c *Cluster) Kubeconfig() string { return c.path("kubeconfig") }

// API is an administrator's client that bypasses the proxy.
func (c *Cluster) API() kubernetes.Interface { return c.api }

// Config implements [clusters.Cluster].
func (c *Cluster) Config() *rest.Config { return rest.CopyConfig(c.config) }

// Spec implements [clusters.Cluster].
func (c *Cluster) Spec() clusters.Spec { return c.spec }

// Fail marks the cluster as unfit for any more work.
func (c *Cluster) Fail(cause error) { c.failure.CompareAndSwap(nil, &cause) }

// Err implements [clusters.Cluster].
func (c *Cluster) Err() error {
	if err := c.failure.Load(); err != nil {
		return *err
	}
	return nil
}

// Close implements [clusters.Cluster].
func (c *Cluster) Close() error { return c.close() }

func (c *Cluster) teardown() (err error) {
	c.stopWatching()
	c.watching.Wait()
	c.closeRelays()
	if c.lock != nil {
		ctx, cancel := context.WithTimeout(context.Background(), closeLimit)
		defer cancel()
		err = remove(ctx, c.name)
		if err != nil {
			err = fmt.Errorf("deleting the kind cluster %s, which `wedge clean` will try again: %w", c.name, err)
		}
		defer c.lock.Close()
	}
	return errors.Join(err, os.RemoveAll(c.dir))
}

// Folder is one that this machine and every node see, each by a path of its own.
type Folder struct{ Here, OnNode string }

// NewFolder makes an empty folder with short paths. It goes with the cluster, if not before.
func (c *Cluster) NewFolder() (Folder, error) {
	name := rand.String(5)
	folder := Folder{Here: filepath.Join(c.path("n"), name), OnNode: sharedMount + "/" + name}
	return folder, os.Mkdir(folder.Here, 0o755)
}
