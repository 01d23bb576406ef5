package kubelet

import (
	"context"
	"sync"

	"github.com/wedge-k8s/wedge/clusters/internal/remote"
	"github.com/wedge-k8s/wedge/fakes/deviceplugin"
)

const pluginHelper = "device-plugin"

// pluginPod is the device plugin as it runs in a DaemonSet's pod. It registers
// when wedge says so, which is how a schedule can hold that back.
type pluginPod struct {
	mu     sync.Mutex
	plugin *deviceplugin.Plugin
}

func runPluginPod([]string) int { return remote.Serve(new(pluginPod)) }

// Register offers a machine's devices to the kubelet.
func (p *pluginPod) Register(machine string, _ *struct{}) (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.plugin != nil {
		p.plugin.Close()
	}
	p.plugin, err = deviceplugin.Register(context.Background(), deviceplugin.Options{
		Dir: "/var/lib/kubelet/device-plugins", Driver: driver(machine), Profile: profile,
	})
	return err
}
