package kubelet

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/internal/kind"
	"github.com/wedge-k8s/wedge/clusters/internal/remote"
	"github.com/wedge-k8s/wedge/fakes/deviceplugin"
	"github.com/wedge-k8s/wedge/internal/pause"
)

// awaitKubelet returns once the kubelet takes plugins, or has left the file $1.
const awaitKubelet = `until grep -q device-plugins/kubelet.sock /proc/net/unix || test -e "$1"; do sleep 0.1; done`

// onNode is a [Machine] that is a node of kind, with its own systemd and
// containerd. Its device plugin is a DaemonSet's pod.
type onNode struct {
	site    clusters.Site
	node    *kind.Node
	folder  kind.Folder
	pods    *remote.Listener
	stopLog func()

	// on is set while an end of the kubelet would be a crash. A failure stays.
	on      atomic.Bool
	failure atomic.Pointer[error]

	// power is held while the kubelet is turned on or off. stopPlugin is nil while it is off.
	power      sync.Mutex
	stopPlugin func()
	stopErr    error
}

func (m *onNode) Facts() Facts {
	return Facts{Node: m.node.Name, Resource: deviceplugin.Resource(profile), Image: remote.ImageName}
}

func (m *onNode) Start(ctx context.Context) error {
	m.power.Lock()
	defer m.power.Unlock()
	if m.stopPlugin != nil {
		return m.Err()
	}
	return m.turnOn(ctx, 0, func(ctx context.Context) error {
		_, err := m.node.Shell(ctx, "systemctl start kubelet")
		return err
	})
}

func (m *onNode) Stop() {
	m.power.Lock()
	defer m.power.Unlock()
	m.expectEnd()
	ctx, cancel := context.WithTimeout(context.Background(), bootLimit)
	defer cancel()
	_, m.stopErr = m.node.Shell(ctx, "systemctl stop kubelet")
}

func (m *onNode) Reboot(ctx context.Context, pluginDelay time.Duration) error {
	m.power.Lock()
	defer m.power.Unlock()
	m.expectEnd()
	return m.turnOn(ctx, pluginDelay, m.node.Reboot)
}

// expectEnd comes before the kubelet is ended on purpose.
func (m *onNode) expectEnd() {
	_ = m.Err() // This records a crash that has already happened.
	m.on.Store(false)
	if m.stopPlugin != nil {
		m.stopPlugin()
		m.stopPlugin = nil
	}
}

func (m *onNode) turnOn(ctx context.Context, pluginDelay time.Duration, start func(context.Context) error) error {
	// A new start would hide a crash.
	if err := m.Err(); err != nil {
		return err
	}
	if err := os.Remove(m.path("ended")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, bootLimit)
	defer cancel()
	if err := start(ctx); err != nil {
		return err
	}
	m.on.Store(true)
	if _, err := m.node.Shell(ctx, awaitKubelet, m.folder.OnNode+"/ended"); err != nil {
		return fmt.Errorf("starting the kubelet: %w", err)
	}
	m.stopPlugin = inBackground(func(life context.Context) {
		if err := m.register(life, pluginDelay); remote.Refused(err) && life.Err() == nil {
			m.failure.CompareAndSwap(nil, &err)
		}
	})
	return m.Err()
}

func (m *onNode) register(ctx context.Context, delay time.Duration) error {
	if err := pause.For(ctx, delay); err != nil {
		return err
	}
	pod, err := m.pods.Await(ctx)
	if err != nil {
		return err
	}
	return m.site.Act(ctx, "device-plugin", "register", func() error { return pod.Call(ctx, "Register", m.site.Node) })
}

func (m *onNode) Err() error {
	if m.on.Load() {
		// Check m.on again, in case the kubelet was stopped on purpose while the file was read.
		if how, _ := os.ReadFile(m.path("ended")); len(how) > 0 && m.on.Load() {
			m.failure.CompareAndSwap(nil, new(fmt.Errorf("the kubelet on %s ended: %s\n%s", m.node.Name, strings.TrimSpace(string(how)), remote.LastLines(m.path("log")))))
		}
	}
	if err := m.failure.Load(); err != nil {
		return *err
	}
	return nil
}
