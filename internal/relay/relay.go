// Package relay accepts connections, and passes them on to another address.
package relay

import (
	"errors"
	"io"
	"net"
	"sync"
	"time"
)

// Accept hands each connection to handle, which must not block, until the listener is closed.
func Accept(listener net.Listener, handle func(net.Conn)) {
	for {
		switch conn, err := listener.Accept(); {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil: // Out of descriptors, which passes.
			time.Sleep(50 * time.Millisecond)
		default:
			handle(conn)
		}
	}
}

// Loopback returns the address of a TCP port of 127.0.0.1.
func Loopback(port int) net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port} }

type relay struct {
	listener net.Listener
	to       net.Addr
	closed   chan struct{}
	work     sync.WaitGroup
}

// Start joins each connection of a listener to a new one to an address. Closing
// the result ends the listener and every connection.
func Start(listener net.Listener, to net.Addr) io.Closer {
	r := &relay{listener: listener, to: to, closed: make(chan struct{})}
	r.work.Go(func() {
		Accept(listener, func(conn net.Conn) { r.work.Go(func() { r.join(conn) }) })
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
