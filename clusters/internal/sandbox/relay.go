package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"os"

	"github.com/wedge-k8s/wedge/internal/relay"
)

// relayPorts runs one half of a sandbox's relays. The halves meet at a Unix
// socket for each port, since those cross network namespaces. This half
// listens on the remote ports, or on the numbers that listenAt gives for them, and
// connects to the local ones.
func relayPorts(dir *os.File, remote, local []int, listenAt map[int]int) (relays []io.Closer, err error) {
	add := func(from, to net.Addr) {
		listener, listenErr := net.Listen(from.Network(), from.String())
		if listenErr != nil {
			err = errors.Join(err, fmt.Errorf("relaying a port: %w", listenErr))
			return
		}
		relays = append(relays, relay.Start(listener, to))
	}
	for _, port := range remote {
		add(relay.Loopback(cmp.Or(listenAt[port], port)), socket(dir, port))
	}
	for _, port := range local {
		_ = os.Remove(socket(dir, port).String()) // An earlier start was killed, and left it.
		add(socket(dir, port), relay.Loopback(port))
	}
	if err != nil {
		closeAll(relays)
		return nil, err
	}
	return relays, nil
}

// socket goes by the open folder, which stays in reach after a change of root,
// and whose path may be too long for a socket's address.
func socket(dir *os.File, port int) net.Addr {
	return &net.UnixAddr{Net: "unix", Name: fmt.Sprintf("/proc/self/fd/%d/%d.sock", dir.Fd(), port)}
}

func closeAll(closers []io.Closer) {
	for _, c := range closers {
		_ = c.Close()
	}
}
