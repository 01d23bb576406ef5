package subjects

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"github.com/wedge-k8s/wedge/clusters/internal/election"
	"github.com/wedge-k8s/wedge/clusters/internal/process"
)

// instance is an installed description: one replica, or a leader and a standby.
type instance struct {
	name     string
	replicas []*replica
	election *election.Election
	working  func(context.Context) error
	// front is nil unless two replicas serve webhooks.
	front *front

	// changing is held for the whole of a start, a failover or a stop.
	changing sync.Mutex
	// leader is an index of replicas.
	leader int

	mu sync.Mutex
	// interrupt ends the start or failover that is under way.
	interrupt context.CancelCauseFunc

	closeOnce sync.Once
}

func (i *instance) Start(ctx context.Context) error {
	ctx, done := i.beginChange(ctx)
	defer done()
	if i.replicas[i.leader].process.Pid() != 0 {
		return fmt.Errorf("%s is running already", i.name)
	}
	err := i.start(ctx)
	if err != nil {
		i.kill()
	}
	return err
}

func (i *instance) start(ctx context.Context) error {
	// A standby may have outlived a leader that crashed.
	i.kill()
	if err := i.election.Release(ctx); err != nil {
		return err
	}
	i.leader = 0
	leader := i.replicas[0]
	i.front.sendTo(leader)
	if err := leader.process.Start(ctx); err != nil {
		return err
	}
	if err := i.awaitLeading(ctx, leader); err != nil {
		return err
	}
	if len(i.replicas) == 1 {
		return nil
	}
	return i.startStandby(ctx, i.replicas[1])
}

// awaitLeading needs the other replica to be down, so that whoever holds the Lease is this one.
func (i *instance) awaitLeading(ctx context.Context, r *replica) error {
	return r.process.Await(ctx, func(ctx context.Context) error {
		if i.election.IsKnown() || len(i.replicas) > 1 {
			if err := i.election.HasLeader(ctx); err != nil {
				return err
			}
		}
		if i.working == nil {
			return nil
		}
		return i.working(ctx)
	})
}

// startStandby also hands it the webhooks, so that the leader's death will not interrupt a call.
func (i *instance) startStandby(ctx context.Context, r *replica) error {
	if err := r.process.Start(ctx); err != nil {
		return err
	}
	i.front.sendTo(r)
	return nil
}

// beginChange waits for any other change to end. Stop ends the context that it returns.
func (i *instance) beginChange(ctx context.Context) (_ context.Context, done func()) {
	i.changing.Lock()
	ctx, interrupt := context.WithCancelCause(ctx)
	i.mu.Lock()
	i.interrupt = interrupt
	i.mu.Unlock()
	return ctx, func() {
		interrupt(nil)
		i.changing.Unlock()
	}
}

func (i *instance) Stop() {
	i.mu.Lock()
	if i.interrupt != nil {
		i.interrupt(errors.New("it was stopped"))
	}
	i.mu.Unlock()
	i.changing.Lock()
	defer i.changing.Unlock()
	i.kill()
}

func (i *instance) kill() {
	for _, r := range i.replicas {
		r.process.Stop()
	}
}

func (i *instance) Err() (err error) {
	for _, r := range i.replicas {
		err = errors.Join(err, r.process.Err())
	}
	return err
}

func (i *instance) Close() (err error) {
	i.closeOnce.Do(func() {
		for _, r := range i.replicas {
			err = errors.Join(err, r.close())
		}
		err = errors.Join(err, i.front.close())
	})
	return err
}

// Configuration implements [clusters.Configured] with the first replica's.
func (i *instance) Configuration() (commandLine string, files map[string]string) {
	r := i.replicas[0]
	hidePaths := strings.NewReplacer(r.paths.kubeconfig, "$KUBECONFIG", r.dir, "$DIR").Replace
	files = map[string]string{}
	for name, content := range r.files {
		files[strings.TrimPrefix(name, r.paths.dir+string(filepath.Separator))] = hidePaths(content)
	}
	return hidePaths(process.Command{Path: i.name, Args: r.args, Env: environment(r.env)}.String()), files
}
