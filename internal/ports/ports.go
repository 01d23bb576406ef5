// Package ports reserves ports of the loopback interface for child processes.
package ports

import (
	"fmt"
	"math/rand/v2"
	"net"
	"net/url"
	"strconv"
)

// These ports lie below the range from which kernels pick for port 0 and for
// outgoing connections, so nothing is given one by chance.
const firstPort, portCount = 11000, 5000

// Reserve returns a free TCP port of 127.0.0.1 for a child to listen on. No
// wedge on this machine gets the same one until release is called.
//
// The reservation is the UDP port of the same number: it needs no file, holds
// between users, and ends with the process.
func Reserve() (port int, release func(), err error) {
	loopback := net.IPv4(127, 0, 0, 1)
	offset := rand.IntN(portCount)
	for i := range portCount {
		port = firstPort + (offset+i)%portCount
		var token *net.UDPConn
		if token, err = net.ListenUDP("udp4", &net.UDPAddr{IP: loopback, Port: port}); err != nil {
			continue
		}
		var listener *net.TCPListener
		if listener, err = net.ListenTCP("tcp4", &net.TCPAddr{IP: loopback, Port: port}); err != nil {
			_ = token.Close()
			continue
		}
		_ = listener.Close()
		return port, func() { _ = token.Close() }, nil
	}
	return 0, nil, fmt.Errorf("no free port from %d to %d: %w", firstPort, firstPort+portCount-1, err)
}

// OfLoopback returns the port of a URL of 127.0.0.1, which is all that a sandbox or a node can reach.
func OfLoopback(address string) (int, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() != "127.0.0.1" {
		return 0, fmt.Errorf("only 127.0.0.1 can be relayed, not %q", address)
	}
	return strconv.Atoi(parsed.Port())
}
