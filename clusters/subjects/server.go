package subjects

import (
	"errors"
	"path/filepath"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/internal/process"
	"github.com/wedge-k8s/wedge/clusters/internal/sandbox"
	"github.com/wedge-k8s/wedge/internal/ports"
)

// server is a subject that listens, with the ports and the sandbox that it was given.
type server struct {
	*process.Process
	ports    []int
	releases []func()
	box      *sandbox.Sandbox
}

func newServer(count int) (*server, error) {
	s := &server{}
	for range count {
		port, release, err := ports.Reserve()
		if err != nil {
			return nil, errors.Join(err, s.Close())
		}
		s.ports, s.releases = append(s.ports, port), append(s.releases, release)
	}
	return s, nil
}

// confine returns cmd in a sandbox from which it reaches only the proxy. machine may be nil.
func (s *server) confine(cmd process.Command, site clusters.Site, machine *sandbox.Machine) (process.Command, error) {
	proxy, err := ports.OfLoopback(site.Proxy.Host)
	if err != nil {
		return cmd, err
	}
	s.box, err = sandbox.New(sandbox.Options{Dir: filepath.Join(site.Dir, "sandbox"), Outbound: []int{proxy}, Inbound: s.ports, Machine: machine})
	if err != nil {
		return cmd, err
	}
	return s.box.Command(cmd)
}

// Close also tidies up after a server that never got its process.
func (s *server) Close() (err error) {
	if s.Process != nil {
		err = s.Process.Close()
	}
	if s.box != nil {
		err = errors.Join(err, s.box.Close())
	}
	for _, release := range s.releases {
		release()
	}
	return err
}
