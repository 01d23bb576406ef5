// Package kubelet runs the real kubelet as a subject: on a machine that can be
// rebooted, made of a sandbox, a fake container runtime and a fake device plugin,
// or else a node of kind.
package kubelet

import (
	"context"
	_ "embed"
	"errors"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"time"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/binaries"
	"github.com/wedge-k8s/wedge/clusters/internal/process"
	"github.com/wedge-k8s/wedge/clusters/internal/remote"
	"github.com/wedge-k8s/wedge/clusters/internal/sandbox"
	"github.com/wedge-k8s/wedge/clusters/internal/shortpath"
	"github.com/wedge-k8s/wedge/fakes/cri"
	"github.com/wedge-k8s/wedge/fakes/deviceplugin"
	"github.com/wedge-k8s/wedge/fakes/gpu"
	"github.com/wedge-k8s/wedge/internal/ports"
)

// Devices is the number of devices that a machine has.
const Devices = 8

const (
	profile = "1g.6gb"
	// address is from a range kept for documentation. The kubelet refuses loopback as a node's.
	address = "192.0.2.10"
)

//go:embed config.yaml
var config string

// Machine is the computer that a kubelet runs on, and the subject's instance.
// After every start of the kubelet its device plugin registers, in the
// background, as the act "register" of the actor "device-plugin".
type Machine interface {
	clusters.Instance
	// Facts says what a pod needs to know to run here.
	Facts() Facts
	// Reboot cuts the power, keeps the disk, and returns once the kubelet is up
	// again. The device plugin starts pluginDelay after that.
	Reboot(ctx context.Context, pluginDelay time.Duration) error
}

// Facts describe a machine.
type Facts struct {
	// Node is the name of its Node, and its host name.
	Node string
	// Resource is the name by which a pod asks for one of its devices.
	Resource string
	// Image is one that it has, of a program that runs until it is stopped.
	Image string
}

// Subject returns the kubelet. Its instances are of type [Machine].
func Subject() clusters.Subject {
	onNode := clusters.Subject{Program: binaries.Kubernetes("kubelet"), PerNode: true, Skew: 3, Install: installOnNode}
	subject := onNode
	subject.Install = install
	subject.Check = sandbox.CheckMachine
	subject.Inotify = 5
	subject.OnNode = &onNode
	subject.Helpers = remote.Helpers(sandbox.Helpers(), map[string]func([]string) int{pluginHelper: runPluginPod})
	subject.With = overridable(subject)
	onNode.With = overridable(onNode)
	return subject
}

func install(_ context.Context, site clusters.Site) (_ clusters.Instance, err error) {
	short, err := shortpath.Open(site.Dir)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, short.Close())
		}
	}()
	m := &confined{site: site, shortDir: short, plugin: deviceplugin.Options{
		Dir: filepath.Join(short.Path, "disk", "device-plugins"), Listen: sandbox.Listen,
		Driver: driver(site.Node), Profile: profile,
	}}
	registry := filepath.Join(m.plugin.Dir, deviceplugin.KubeletSocket)
	port, err := ports.OfLoopback(site.Proxy.Host)
	if err != nil {
		return nil, err
	}
	kubeconfig, err := os.ReadFile(site.Kubeconfig)
	if err != nil {
		return nil, err
	}
	m.sandbox, err = sandbox.New(sandbox.Options{
		Dir: filepath.Join(site.Dir, "sandbox"), Outbound: []int{port},
		Machine: &sandbox.Machine{
			Hostname: site.Node, Address: netip.MustParseAddr(address),
			Files: map[string]string{"/etc/kubelet/config.yaml": config, "/etc/kubelet/kubeconfig": string(kubeconfig)},
			Disks: map[string]string{"/var/lib/kubelet": filepath.Join(site.Dir, "disk"), "/run/cri": filepath.Join(site.Dir, "cri")},
		},
	})
	if err != nil {
		return nil, err
	}
	cmd, err := m.sandbox.Command(process.Command{Path: site.Binary.Path, Log: site.Log, Args: append([]string{
		"--config=/etc/kubelet/config.yaml", "--kubeconfig=/etc/kubelet/kubeconfig", "--node-ip=" + address,
		"--v=2", // The level at which it says why it refuses a pod.
	}, site.Args...)})
	if err != nil {
		return nil, errors.Join(err, m.sandbox.Close())
	}
	listener, err := sandbox.Listen(filepath.Join(short.Path, "cri", "cri.sock"))
	if err != nil {
		return nil, errors.Join(err, m.sandbox.Close())
	}
	m.runtime = cri.Serve(listener)
	m.kubelet = process.New(cmd, func(ctx context.Context) error { return awaitSocket(ctx, registry) })
	return m, nil
}

func driver(machine string) gpu.Driver { return gpu.NewDriver(gpu.A30(machine, Devices/4)...).Ready() }

// awaitSocket tries often, since a plugin's delay counts from the moment it returns.
func awaitSocket(ctx context.Context, path string) error {
	for tick := time.Tick(10 * time.Millisecond); ; {
		conn, err := net.Dial("unix", path)
		if err == nil {
			return conn.Close()
		}
		select {
		case <-tick:
		case <-ctx.Done():
			return err
		}
	}
}
