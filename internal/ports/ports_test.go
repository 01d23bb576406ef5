package ports_test

import (
	"net"
	"strconv"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/internal/ports"
)

func TestReserve(t *testing.T) {
	g, seen := NewWithT(t), map[int]bool{}
	// Enough that picking at random would repeat one.
	for range 200 {
		port, release, err := ports.Reserve()
		g.Expect(err).NotTo(HaveOccurred())
		defer release()
		g.Expect(seen).NotTo(HaveKey(port))
		seen[port] = true
		listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port))
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(listener.Close()).To(Succeed())
	}
}
