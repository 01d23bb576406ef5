package subjects

import (
	"maps"

	"github.com/wedge-k8s/wedge/internal/ports"
)

// webhookPort is the name of the port to which webhooks are sent.
const webhookPort = "webhook"

// portTable holds one replica's ports.
type portTable struct {
	// named gives the port on which the replica listens, by name.
	named map[string]int
	// onHost gives, for a port of the replica, the port at which the host reaches it.
	// The two differ only for a fixed port, which is in a network of the replica's own.
	onHost   map[int]int
	releases []func()
}

func newPortTable(fixed map[string]int) *portTable {
	t := &portTable{named: map[string]int{}, onHost: map[int]int{}}
	maps.Copy(t.named, fixed)
	return t
}

// port returns the replica's port of that name, and chooses a free one for a new name.
func (t *portTable) port(name string) (int, error) {
	if port, ok := t.named[name]; ok {
		return port, nil
	}
	port, err := t.reserve()
	t.named[name] = port
	t.onHost[port] = port
	return port, err
}

// reach returns the host's port that leads to a port of the replica.
func (t *portTable) reach(port int) (int, error) {
	if hostPort, ok := t.onHost[port]; ok {
		return hostPort, nil
	}
	hostPort, err := t.reserve()
	t.onHost[port] = hostPort
	return hostPort, err
}

func (t *portTable) reserve() (int, error) {
	port, release, err := ports.Reserve()
	if err == nil {
		t.releases = append(t.releases, release)
	}
	return port, err
}

func (t *portTable) release() {
	for _, release := range t.releases {
		release()
	}
}
