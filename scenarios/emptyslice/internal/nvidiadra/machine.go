package nvidiadra

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"k8s.io/apimachinery/pkg/types"
	registration "k8s.io/kubelet/pkg/apis/pluginregistration/v1"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/fakes/gpu"
	"github.com/wedge-k8s/wedge/fakes/nvml"
	"github.com/wedge-k8s/wedge/internal/clusters/process"
	"github.com/wedge-k8s/wedge/internal/fakes/draplugin"
)

// machine is a [Machine] that has no kubelet. The plugin is a plain process,
// which lives as long as its Pod object does.
type machine struct {
	site   clusters.Site
	root   *nvml.Root
	plugin *process.Process

	// life ends with Close.
	life context.Context
	end  context.CancelFunc
	work sync.WaitGroup
	// changed wakes the work on the node's pods, and hasPod is closed once there has been one.
	changed chan struct{}
	hasPod  chan struct{}

	mu      sync.Mutex
	cards   int
	loaded  bool
	started bool
	// pod is the plugin's pod, and running the one for which the process was started.
	pod, running types.UID
	failure      error
}

func install(site clusters.Site, library *nvml.Library) (Machine, error) {
	m := &machine{site: site, changed: make(chan struct{}, 1), hasPod: make(chan struct{})}
	cmd, err := m.command()
	if err != nil {
		return nil, err
	}
	if err := os.Mkdir(m.path("registry"), 0o700); err != nil {
		return nil, err
	}
	if m.root, err = library.Serve(m.path("driver"), m.counted); err != nil {
		return nil, err
	}
	m.plugin = process.New(cmd, nil)
	m.life, m.end = context.WithCancel(context.Background())
	return m, nil
}

func (m *machine) path(name string) string { return filepath.Join(m.site.Dir, name) }

// command replaces each of NVIDIA's defaults that names a folder of the host.
// It uses flags, so that a version that lacks one fails and does not fall back.
func (m *machine) command() (cmd process.Command, err error) {
	if cmd.Path = m.site.Binary.Path; m.site.Binary.StandIn {
		if cmd, err = process.Helper(standIn); err != nil {
			return cmd, err
		}
	}
	cmd.Args = append(cmd.Args,
		"--kubeconfig="+m.site.Kubeconfig,
		"--node-name="+m.site.Node,
		"--container-driver-root="+m.path("driver"),
		"--kubelet-registrar-directory-path="+m.path("registry"),
		"--kubelet-plugins-directory-path="+m.path("plugins"),
		"--cdi-root="+m.path("cdi"),
		"--nvidia-cdi-hook-path=/bin/true",
		"--image-name=none",
	)
	cmd.Args = append(cmd.Args, m.site.Args...)
	// Inherited, these could open a port on every interface, or reach for the host's PCI devices.
	cmd.Env = append(cmd.Env, "HEALTHCHECK_PORT=-1", "FEATURE_GATES=")
	cmd.Dir, cmd.Log = m.site.Dir, m.site.Log
	return cmd, nil
}

func (m *machine) counted(gpus int) {
	m.mu.Lock()
	act := "counts-some-gpus"
	switch gpus {
	case 0:
		act = "counts-no-gpus"
	case m.cards:
		act = "counts-all-gpus"
	}
	m.mu.Unlock()
	// The plugin gets its answer, whatever a schedule does to the record of it.
	_ = m.site.Act(m.life, name, act, func() error { return nil })
}

func (m *machine) Node() string { return m.site.Node }

func (m *machine) SetDriver(driver gpu.Driver) error {
	if err := m.root.Set(driver); err != nil {
		return err
	}
	_, err := driver.GPUs()
	m.change(func() { m.loaded = err == nil })
	return nil
}

func (m *machine) Start(ctx context.Context) error {
	m.change(func() { m.started = true })
	select {
	case <-m.hasPod:
		return m.Err()
	case <-ctx.Done():
		return fmt.Errorf("the node never got the plugin's pod: %w", context.Cause(ctx))
	}
}

func (m *machine) Stop() { m.change(func() { m.started = false }) }

// change edits the machine's state, and starts or kills the plugin to match. A
// plugin that ends by itself stays ended, so that Err tells of it.
func (m *machine) change(edit func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	pod, running := m.pod, m.running
	edit()
	if m.running != "" && (m.running != m.pod || !m.started) {
		m.plugin.Stop()
		m.running, m.failure = "", errors.Join(m.failure, m.plugin.Err())
	}
	if m.running == "" && m.pod != "" && m.started && m.loaded && m.failure == nil && m.life.Err() == nil {
		if m.failure = m.plugin.Start(m.life); m.failure == nil {
			m.running = m.pod
		}
	}
	if m.pod != pod || m.running != running {
		m.wake()
	}
}

func (m *machine) wake() {
	select {
	case m.changed <- struct{}{}:
	default:
	}
}

func (m *machine) Err() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.failure != nil {
		return m.failure
	}
	return m.plugin.Err()
}

func (m *machine) Ping(ctx context.Context) error {
	socket := filepath.Join(m.path("registry"), draplugin.Driver+"-reg.sock")
	conn, err := grpc.NewClient("unix:"+socket, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		return err
	}
	defer conn.Close()
	_, err = registration.NewRegistrationClient(conn).GetInfo(ctx, &registration.InfoRequest{})
	return err
}

func (m *machine) Close() error {
	m.end()
	m.work.Wait()
	err := m.plugin.Close()
	m.root.Close()
	return err
}
