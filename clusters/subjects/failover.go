package subjects

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"sync/atomic"

	"github.com/wedge-k8s/wedge/internal/ports"
	"github.com/wedge-k8s/wedge/internal/relay"
)

// replicated is an instance with two replicas.
type replicated struct{ *instance }

// Failover implements [clusters.Replicated].
func (i replicated) Failover(ctx context.Context) error {
	ctx, done := i.beginChange(ctx)
	defer done()
	leader, standby := i.replicas[i.leader], i.replicas[1-i.leader]
	if leader.process.Pid() == 0 || standby.process.Pid() == 0 {
		return errors.Join(fmt.Errorf("%s cannot fail over, since it does not have two replicas running", i.name), i.Err())
	}
	leader.process.Stop()
	i.leader = 1 - i.leader
	if err := i.election.Release(ctx); err != nil {
		return err
	}
	if err := i.awaitLeading(ctx, standby); err != nil {
		return err
	}
	return i.startStandby(ctx, leader)
}

// openWebhookPort returns the host's port at which the API server is to call the webhooks.
func (i *instance) openWebhookPort() (int, error) {
	if len(i.replicas) == 1 {
		return i.replicas[0].webhookHostPort, nil
	}
	port, release, err := ports.Reserve()
	if err != nil {
		return 0, err
	}
	listener, err := net.Listen("tcp", relay.Loopback(port).String())
	if err != nil {
		release()
		return 0, err
	}
	i.front = &front{release: release}
	i.front.sendTo(i.replicas[0])
	i.front.relay = relay.Start(listener, &i.front.target)
	return port, nil
}

// front plays the webhooks' Service: it passes each new connection to one of the replicas. A nil one does nothing.
type front struct {
	target  movingAddress
	relay   io.Closer
	release func()
}

func (f *front) sendTo(r *replica) {
	if f != nil {
		f.target.port.Store(int64(r.webhookHostPort))
	}
}

func (f *front) close() error {
	if f == nil {
		return nil
	}
	defer f.release()
	return f.relay.Close()
}

// movingAddress is a [net.Addr] of loopback whose port can change.
type movingAddress struct{ port atomic.Int64 }

func (*movingAddress) Network() string { return "tcp" }

func (a *movingAddress) String() string { return relay.Loopback(int(a.port.Load())).String() }
