package kind

import (
	"context"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"strconv"

	"github.com/wedge-k8s/wedge/internal/relay"
)

// relayScript has the node's systemd pass port $1 of its loopback on to the
// socket $2, also after a reboot. So a node needs no program of ours for it.
const relayScript = `
cd /etc/systemd/system
cat >wedge-$1.socket <<END
[Socket]
ListenStream=127.0.0.1:$1
NoDelay=true
[Install]
WantedBy=sockets.target
END
cat >wedge-$1.service <<END
[Service]
ExecStart=/lib/systemd/systemd-socket-proxyd $2
END
test -x /lib/systemd/systemd-socket-proxyd
systemctl enable --now wedge-$1.socket
`

// Expose implements [clusters.Cluster], for every node. No port is opened
// beyond loopback: the two ends meet at a Unix socket in the shared folder.
func (c *Cluster) Expose(ctx context.Context, port int) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.relays[port] != nil {
		return nil
	}
	socket := strconv.Itoa(port) + ".sock"
	listener, err := net.Listen("unix", filepath.Join(c.path("n"), socket))
	if err != nil {
		return fmt.Errorf("relaying port %d (if the path is too long, set TMPDIR to a shorter one): %w", port, err)
	}
	for _, n := range c.nodes {
		if _, err := n.Shell(ctx, relayScript, strconv.Itoa(port), sharedMount+"/"+socket); err != nil {
			return errors.Join(fmt.Errorf("relaying port %d: %w", port, err), listener.Close())
		}
	}
	c.relays[port] = relay.Start(listener, relay.Loopback(port))
	return nil
}

func (c *Cluster) closeRelays() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, open := range c.relays {
		_ = open.Close()
	}
}
