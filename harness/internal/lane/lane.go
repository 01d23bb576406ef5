// Package lane keeps warm clusters, each with the proxy before it and programs behind that.
package lane

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/manifests"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/proxy"
)

// Config describes a lane.
type Config struct {
	Scenario harness.Scenario
	// NewCluster starts a cluster that keeps its files in dir.
	NewCluster func(ctx context.Context, dir string) (clusters.Cluster, error)
	// Support and Companions hold a binary for each of the scenario's.
	Support, Companions []clusters.Binary
	// Dir is where the lane makes its folder.
	Dir string
	// Say is told of warnings, and of what is awaited when a start takes long.
	Say func(string)
}

// Lane is a cluster, the proxy before it, and the programs behind that.
type Lane struct {
	Cluster clusters.Cluster
	Proxy   *proxy.Proxy
	// Admin and Dynamic bypass the proxy.
	Admin   client.Client
	Dynamic dynamic.Interface
	// Dir is removed with the lane.
	Dir string

	config     Config
	support    []*Program
	companions []*Program
	host       host
	// trials holds the name of each trial that the lane has carried.
	trials sync.Map
}

// start starts all that the first trial needs. That trial is to run the subject build.
func start(ctx context.Context, config Config, build Build) (_ *Lane, err error) {
	l := &Lane{config: config}
	l.host = HostingOf(config.Scenario.Subject).newHost(l)
	if l.Dir, err = os.MkdirTemp(config.Dir, ""); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, l.close())
		}
	}()
	if err := l.startCluster(ctx); err != nil {
		return nil, err
	}
	if err := l.startPrograms(ctx, build); err != nil {
		if failure := l.Diagnose(ctx); failure != nil {
			return nil, fmt.Errorf("the test bed failed: %w", failure)
		}
		return nil, err
	}
	if setup := config.Scenario.Setup; setup != nil {
		if err := setup(ctx, l.Cluster.Config()); err != nil {
			return nil, fmt.Errorf("setting up the scenario: %w", err)
		}
	}
	return l, nil
}

func (l *Lane) startCluster(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 2*StartLimit)
	defer cancel()
	// The name is short because Unix sockets lie below it.
	dir := filepath.Join(l.Dir, "c")
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	cluster, err := l.config.NewCluster(ctx, dir)
	if err != nil {
		return fmt.Errorf("starting the cluster: %w", err)
	}
	l.Cluster = cluster
	if err := l.connect(); err != nil {
		return err
	}
	objects, err := manifests.Decode([]byte(l.config.Scenario.Manifests))
	if err == nil && len(objects) > 0 {
		err = manifests.Apply(ctx, cluster.Config(), objects...)
	}
	if err != nil {
		return fmt.Errorf("applying the scenario's manifests: %w", err)
	}
	return nil
}

func (l *Lane) connect() (err error) {
	config := rest.CopyConfig(l.Cluster.Config())
	config.WarningHandler = rest.NoWarnings{}
	if l.Proxy, err = proxy.Start(config); err != nil {
		return err
	}
	if l.Admin, err = client.New(config, client.Options{}); err != nil {
		return err
	}
	l.Dynamic, err = dynamic.NewForConfig(config)
	return err
}

// startPrograms starts the parts of Kubernetes last, once the others have brought
// their CRDs. The garbage collector would otherwise learn of those only half a minute later.
func (l *Lane) startPrograms(ctx context.Context, build Build) error {
	if err := l.startCompanions(ctx, func(s clusters.Subject) bool { return s.Skew == 0 }); err != nil {
		return err
	}
	if err := l.host.warmUp(ctx, build); err != nil {
		return err
	}
	if err := l.startCompanions(ctx, func(s clusters.Subject) bool { return s.Skew > 0 }); err != nil {
		return err
	}
	for i, subject := range l.config.Scenario.Support {
		program, err := l.launch(ctx, subject, Build{Binary: l.config.Support[i]}, newLog())
		if err != nil {
			return err
		}
		l.support = append(l.support, program)
	}
	return nil
}

func (l *Lane) startCompanions(ctx context.Context, wanted func(clusters.Subject) bool) error {
	for i, companion := range l.config.Scenario.Companions {
		if !wanted(companion.Subject) {
			continue
		}
		program, err := l.launch(ctx, companion.Subject, Build{Binary: l.config.Companions[i]}, newLog())
		if err != nil {
			return err
		}
		l.companions = append(l.companions, program)
	}
	return nil
}

// Companions returns the scenario's further subjects.
func (l *Lane) Companions() []*Program { return l.companions }

// Support returns the parts of Kubernetes that run beside the subjects.
func (l *Lane) Support() []*Program { return l.support }

// Warn tells the user of trouble with the lane that spoils no trial.
func (l *Lane) Warn(err error) {
	line, _, _ := strings.Cut(err.Error(), "\n")
	l.config.Say(fmt.Sprintf("warning: a lane of %s: %s", l.config.Scenario.Name, line))
}

// Err says what of the test bed has died. The subjects are no part of that.
func (l *Lane) Err() error {
	err := l.Cluster.Err()
	for _, program := range l.support {
		err = errors.Join(err, program.Err())
	}
	return err
}

// Diagnose is [Lane.Err], and also asks the API server: a request can fail before the death that caused it is noticed.
func (l *Lane) Diagnose(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	unanswered := l.Admin.Get(ctx, client.ObjectKey{Name: "default"}, &corev1.Namespace{})
	if err := l.Err(); err != nil {
		return err
	}
	if unanswered != nil {
		return fmt.Errorf("the API server does not answer: %w", unanswered)
	}
	return nil
}

func (l *Lane) close() error {
	err := l.host.close()
	for _, program := range slices.Backward(slices.Concat(l.support, l.companions)) {
		err = errors.Join(err, program.Close())
	}
	if l.Proxy != nil {
		err = errors.Join(err, l.Proxy.Close())
	}
	if l.Cluster != nil {
		err = errors.Join(err, l.Cluster.Close())
	}
	return errors.Join(err, os.RemoveAll(l.Dir))
}
