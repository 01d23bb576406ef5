package sandbox

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"time"
)

// relayPorts runs one half of a sandbox's relays. The halves meet at a Unix
// socket for each port, since those cross network namespaces. This half
// listens on the remote ports, and connects to the local ones.
func relayPorts(dir *os.File, remote, local []int) (relays []io.Closer, err error) {
	add := func(from, to net.Addr) {
		listener, listenErr := net.Listen(from.Network(), from.String())
		if listenErr != nil {
			err = errors.Join(err, fmt.Errorf("relaying a port: %w", listenErr))
			return
		}
		relays = append(relays, startRelay(listener, to))
	}
	for _, port := range remote {
		add(loopback(port), socket(dir, port))
	}
	for _, port := range local {
		_ = os.Remove(socket(dir, port).String()) // An earlier start was killed, and left it.
		add(socket(dir, port), loopback(port))
	}
	if err != nil {
		closeAll(relays)
		return nil, err
	}
	return relays, nil
}

func loopback(port int) net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port} }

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

// relay joins each connection of a listener to a new one to an address.
type relay struct {
	listener net.Listener
	to       net.Addr
	closed   chan struct{}
	work     sync.WaitGroup
}

func startRelay(listener net.Listener, to net.Addr) *relay {
	r := &relay{listener: listener, to: to, closed: make(chan struct{})}
	r.work.Go(func() {
		for {
			conn, err := listener.Accept()
			switch {
			case errors.Is(err, net.ErrClosed):
				return
			case err != nil: // Out of descriptors, which passes.
				time.Sleep(50 * time.Millisecond)
			default:
				r.work.Go(func() { r.join(conn) })
			}
		}
	})
	return r
}

func (r *relay) join(near net.Conn) {
	defer near.Close()
	far, err := net.Dial(r.to.Network(), r.to.String())
	if err != nil {
		return
	}
	defer far.Close()
	ended := make(chan error, 2)
	r.work.Go(func() { ended <- pour(far, near) })
	r.work.Go(func() { ended <- pour(near, far) })
	for range 2 {
		select {
		case err := <-ended:
			if err != nil {
				return
			}
		case <-r.closed:
			return
		}
	}
}

// pour copies one direction, and passes its end on while the other may still flow.
func pour(to, from net.Conn) error {
	if _, err := io.Copy(to, from); err != nil {
		return err
	}
	return to.(interface{ CloseWrite() error }).CloseWrite()
}

func (r *relay) Close() error {
	err := r.listener.Close()
	close(r.closed)
	r.work.Wait()
	return err
}
