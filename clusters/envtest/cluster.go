// Package envtest runs a real etcd and API server on loopback through
// controller-runtime's envtest, with RBAC on and no controllers.
package envtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/internal/ports"
)

const (
	loopback = "127.0.0.1"
	// A start takes seconds, but many lanes may start at once on a small machine.
	startDeadline = 5 * time.Minute
	stopDeadline  = time.Minute
)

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
	dir    string
	plane  envtest.ControlPlane

	lifeline        *lifeline
	etcd, apiServer *server
	releasePorts    []func()

	closing atomic.Bool
	close   func() error
}

// Start returns once the API server is ready. The context bounds the wait, not the cluster.
//
// It drives envtest's ControlPlane and not its Environment, which would retry a
// failed start unseen and which variables can point at the user's own cluster.
func Start(ctx context.Context, options Options) (clusters.Cluster, error) {
	c := &cluster{spec: options.Spec}
	c.close = sync.OnceValue(c.teardown)
	if err := c.start(ctx, options); err != nil {
		return nil, errors.Join(fmt.Errorf("starting Kubernetes %s: %w", options.Spec.Kubernetes, err), c.Close())
	}
	return c, nil
}

func (c *cluster) start(ctx context.Context, options Options) error {
	if err := c.prepare(options); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, startDeadline)
	defer cancel()
	keep := context.AfterFunc(ctx, c.lifeline.cut)
	defer keep()

	err := c.plane.Start()
	c.etcd.handOver()
	c.apiServer.handOver()
	if err == nil {
		err = c.awaitReady(ctx)
	}
	// envtest starts the API server only once etcd is healthy.
	culprit := c.etcd
	if c.apiServer.args() != nil {
		culprit = c.apiServer
	}
	if !keep() {
		return culprit.explain(context.Cause(ctx))
	}
	if err != nil {
		c.lifeline.cut()
		<-culprit.gone
		return culprit.explain(err)
	}
	return nil
}

func (c *cluster) prepare(options Options) error {
	parent, err := filepath.Abs(cmp.Or(options.Dir, os.TempDir()))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return err
	}
	if c.dir, err = os.MkdirTemp(parent, "cluster-"); err != nil {
		return err
	}
	if c.lifeline, err = newLifeline(filepath.Join(c.dir, "lifeline")); err != nil {
		return err
	}
	if c.etcd, err = c.newServer("etcd", options.Etcd); err != nil {
		return err
	}
	if c.apiServer, err = c.newServer("kube-apiserver", options.APIServer); err != nil {
		return err
	}
	c.plane.Etcd = &envtest.Etcd{
		Path: c.etcd.shim, DataDir: c.etcd.dir, Out: c.etcd.log, Err: c.etcd.log,
		URL:          &url.URL{Scheme: "http", Host: loopback + ":" + c.etcd.port},
		StartTimeout: startDeadline, StopTimeout: stopDeadline,
	}
	c.plane.APIServer = &envtest.APIServer{
		Path: c.apiServer.shim, CertDir: c.apiServer.dir, Out: c.apiServer.log, Err: c.apiServer.log,
		SecureServing: envtest.SecureServing{ListenAddr: envtest.ListenAddr{Address: loopback, Port: c.apiServer.port}},
		StartTimeout:  startDeadline, StopTimeout: stopDeadline,
	}
	configureEtcd(c.plane.Etcd.Configure())
	return configureAPIServer(c.plane.APIServer.Configure(), options.Spec)
}

func (c *cluster) newServer(name, binary string) (*server, error) {
	port, release, err := ports.Reserve()
	if err != nil {
		return nil, err
	}
	c.releasePorts = append(c.releasePorts, release)
	return newServer(name, binary, filepath.Join(c.dir, name), strconv.Itoa(port), c.lifeline)
}

func (c *cluster) awaitReady(ctx context.Context) error {
	admin, err := c.plane.AddUser(envtest.User{Name: "admin", Groups: []string{"system:masters"}}, &rest.Config{QPS: -1})
	if err != nil {
		return err
	}
	c.config = admin.Config()
	client, err := discovery.NewDiscoveryClientForConfig(c.config)
	if err != nil {
		return err
	}
	for _, path := range []string{"/readyz", "/api/v1/namespaces/default", "/api/v1/namespaces/kube-system"} {
		err := wait.PollUntilContextCancel(ctx, 50*time.Millisecond, true, func(ctx context.Context) (bool, error) {
			if c.Err() != nil {
				return false, errors.New("the control plane ended before it was ready")
			}
			return client.RESTClient().Get().AbsPath(path).Do(ctx).Error() == nil, nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *cluster) Config() *rest.Config { return rest.CopyConfig(c.config) }

func (c *cluster) Spec() clusters.Spec { return c.spec }

// Expose has nothing to do: the API server shares this machine's loopback.
func (c *cluster) Expose(context.Context, int) error { return nil }

func (c *cluster) Err() error {
	for _, s := range []*server{c.etcd, c.apiServer} {
		select {
		case <-s.gone:
			if c.closing.Load() {
				return errors.New("the cluster is closed")
			}
			return s.explain(fmt.Errorf("the cluster's %s ended", s.name))
		default:
		}
	}
	return nil
}

func (c *cluster) Close() error { return c.close() }

// teardown kills rather than asks: a graceful stop takes seconds and saves nothing that is kept.
func (c *cluster) teardown() error {
	c.closing.Store(true)
	if c.lifeline != nil {
		c.lifeline.cut()
	}
	var errs []error
	for _, s := range []*server{c.etcd, c.apiServer} {
		if s != nil {
			errs = append(errs, s.awaitGone())
		}
	}
	// This only reaps. Its signal may find the process gone, which is no failure.
	_ = c.plane.Stop()
	for _, release := range c.releasePorts {
		release()
	}
	return errors.Join(append(errs, os.RemoveAll(c.dir))...)
}
