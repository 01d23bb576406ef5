package lane

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/manifests"
	"github.com/wedge-k8s/wedge/harness/proxy"
)

// bed is a test bed: a cluster, the proxy before it, and the programs behind that.
type bed struct {
	dir     string
	cluster clusters.Cluster
	proxy   *proxy.Proxy
	admin   client.Client
	dynamic dynamic.Interface
	support []*program

	// subject is the warm subject, unless each trial has its own.
	subject *program
	setUp   bool

	remediatorMu sync.Mutex
	remediator   *rest.Config

	// The lane's lock guards these.
	users   int
	spoiled bool
}

func startBed(ctx context.Context, c Config) (_ *bed, err error) {
	b := &bed{}
	if b.dir, err = os.MkdirTemp(c.Dir, ""); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, b.close())
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, 2*startLimit)
	defer cancel()
	dir := filepath.Join(b.dir, "c")
	if err := os.Mkdir(dir, 0o700); err != nil {
		return nil, err
	}
	cluster, err := c.NewCluster(ctx, dir)
	if err != nil {
		return nil, fmt.Errorf("starting the cluster: %w", err)
	}
	b.cluster = cluster
	if err := b.connect(); err != nil {
		return nil, err
	}
	objects, err := manifests.Decode([]byte(c.Scenario.Manifests))
	if err == nil && len(objects) > 0 {
		err = manifests.Apply(ctx, b.cluster.Config(), objects...)
	}
	if err != nil {
		return nil, fmt.Errorf("applying the scenario's manifests: %w", err)
	}
	for i, subject := range c.Scenario.Support {
		p, err := b.launch(ctx, subject, clusters.Site{Binary: c.Support[i]}, newLog())
		if err != nil {
			return nil, err
		}
		b.support = append(b.support, p)
	}
	return b, nil
}

func (b *bed) connect() (err error) {
	config := rest.CopyConfig(b.cluster.Config())
	config.WarningHandler = rest.NoWarnings{}
	if b.proxy, err = proxy.Start(config); err != nil {
		return err
	}
	if b.admin, err = client.New(config, client.Options{}); err != nil {
		return err
	}
	b.dynamic, err = dynamic.NewForConfig(config)
	return err
}

// broken says what of the test bed has died. The subject is no part of that.
func (b *bed) broken() error {
	err := b.cluster.Err()
	for _, p := range b.support {
		err = errors.Join(err, p.Err())
	}
	return err
}

// examine is broken, and also asks the API server. A failure can show before its cause does.
func (b *bed) examine(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	err := b.admin.Get(ctx, client.ObjectKey{Name: "default"}, &corev1.Namespace{})
	if broken := b.broken(); broken != nil || err == nil {
		return broken
	}
	return fmt.Errorf("the API server does not answer: %w", err)
}

func (b *bed) close() error {
	var err error
	if b.subject != nil {
		err = b.subject.close()
	}
	for _, p := range slices.Backward(b.support) {
		err = errors.Join(err, p.close())
	}
	if b.proxy != nil {
		err = errors.Join(err, b.proxy.Close())
	}
	if b.cluster != nil {
		err = errors.Join(err, b.cluster.Close())
	}
	return errors.Join(err, os.RemoveAll(b.dir))
}
