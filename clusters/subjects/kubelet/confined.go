package kubelet

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/internal/process"
	"github.com/wedge-k8s/wedge/clusters/internal/sandbox"
	"github.com/wedge-k8s/wedge/clusters/internal/shortpath"
	"github.com/wedge-k8s/wedge/fakes/cri"
	"github.com/wedge-k8s/wedge/fakes/deviceplugin"
	"github.com/wedge-k8s/wedge/internal/pause"
)

// bootLimit ends the wait for a kubelet that neither comes up nor dies.
const bootLimit = 2 * time.Minute

// confined is a [Machine] in a sandbox.
type confined struct {
	site clusters.Site
	// shortDir is the site's folder, by a path that is short enough for sockets.
	shortDir *shortpath.Dir
	sandbox  *sandbox.Sandbox
	runtime  *cri.Runtime
	kubelet  *process.Process
	plugin   deviceplugin.Options

	pluginErr atomic.Pointer[error]

	// power is held while the kubelet is turned on or off. stopPlugin is nil while it is off.
	power      sync.Mutex
	stopPlugin func()
}

func (m *confined) Facts() Facts {
	return Facts{Node: m.site.Node, Resource: deviceplugin.Resource(m.plugin.Profile), Image: "registry.invalid/idle:1"}
}

// Start does nothing to a kubelet that is on, since a schedule that stopped it
// may find that a reboot has started it meanwhile.
func (m *confined) Start(ctx context.Context) error {
	m.power.Lock()
	defer m.power.Unlock()
	if m.stopPlugin != nil {
		return m.Err()
	}
	return m.turnOn(ctx, 0)
}

// Stop leaves the containers running, as the death of a kubelet does.
func (m *confined) Stop() {
	m.power.Lock()
	defer m.power.Unlock()
	m.turnOff()
}

func (m *confined) Reboot(ctx context.Context, pluginDelay time.Duration) error {
	m.power.Lock()
	defer m.power.Unlock()
	m.turnOff()
	// A new start would hide a crash.
	if err := m.Err(); err != nil {
		return err
	}
	m.runtime.Reboot()
	if err := m.sandbox.NewBootID(); err != nil {
		return err
	}
	return m.turnOn(ctx, pluginDelay)
}

func (m *confined) turnOn(ctx context.Context, pluginDelay time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, bootLimit)
	defer cancel()
	if err := m.kubelet.Start(ctx); err != nil {
		return fmt.Errorf("starting the kubelet: %w", err)
	}
	m.stopPlugin = inBackground(func(life context.Context) {
		if err := m.runPlugin(life, pluginDelay); err != nil && life.Err() == nil {
			m.pluginErr.Store(&err)
		}
	})
	return nil
}

// inBackground starts work, and returns a function that ends it and waits.
func inBackground(work func(context.Context)) (stop func()) {
	life, end := context.WithCancel(context.Background())
	var working sync.WaitGroup
	working.Go(func() { work(life) })
	return func() {
		end()
		working.Wait()
	}
}

func (m *confined) runPlugin(ctx context.Context, delay time.Duration) error {
	if err := pause.For(ctx, delay); err != nil {
		return err
	}
	var plugin *deviceplugin.Plugin
	err := m.site.Act(ctx, "device-plugin", "register", func() (err error) {
		plugin, err = deviceplugin.Register(ctx, m.plugin)
		return err
	})
	if plugin != nil {
		defer plugin.Close()
	}
	if err == nil {
		<-ctx.Done()
	}
	return err
}

// turnOff kills the kubelet first: in a power cut it never learns that its plugin has gone.
func (m *confined) turnOff() {
	m.kubelet.Stop()
	if m.stopPlugin != nil {
		m.stopPlugin()
		m.stopPlugin = nil
	}
	m.pluginErr.Store(nil)
}

func (m *confined) Err() error {
	if err := m.kubelet.Err(); err != nil {
		return fmt.Errorf("the kubelet's %w", err)
	}
	// A registration also fails when the kubelet is killed on purpose.
	if err := m.pluginErr.Load(); err != nil && m.kubelet.Pid() != 0 {
		return *err
	}
	return nil
}

func (m *confined) Close() error {
	err := m.kubelet.Close()
	m.Stop()
	m.runtime.Close()
	return errors.Join(err, m.sandbox.Close(), m.shortDir.Close())
}
