package nvidiadra

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/internal/process"
	"github.com/wedge-k8s/wedge/clusters/internal/shortpath"
	"github.com/wedge-k8s/wedge/fakes/gpu"
	"github.com/wedge-k8s/wedge/fakes/nvml"
)

// machine is a [Machine] with the fake kubelet. The plugin is a plain process,
// which lives as long as its Pod object does.
type machine struct {
	site clusters.Site
	// shortDir is the site's folder, by a path that is short enough for sockets.
	shortDir *shortpath.Dir
	root     *nvml.Root
	plugin   *process.Process

	// life ends with Close.
	life context.Context
	end  context.CancelFunc
	work sync.WaitGroup
	// changed wakes the kubelet, and hasPod is closed once the plugin has had a pod.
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
	short, err := shortpath.Open(site.Dir)
	if err != nil {
		return nil, err
	}
	m := &machine{site: site, shortDir: short, changed: make(chan struct{}, 1), hasPod: make(chan struct{})}
	if err := m.prepare(library); err != nil {
		return nil, errors.Join(err, short.Close())
	}
	m.life, m.end = context.WithCancel(context.Background())
	return m, nil
}

func (m *machine) prepare(library *nvml.Library) (err error) {
	cmd := process.Command{Path: m.site.Binary.Path}
	if m.site.Binary.StandIn {
		cmd, err = process.Helper(standIn)
		if err != nil {
			return err
		}
	}
	paths := m.folders()
	cmd.Args = append(cmd.Args, arguments(paths, m.site.Node, m.site.Args)...)
	cmd.Env = harmlessEnv()
	cmd.Dir = m.site.Dir
	cmd.Log = m.site.Log
	m.plugin = process.New(cmd, nil)
	if err := os.Mkdir(paths.registry, 0o700); err != nil {
		return err
	}
	m.root, err = library.Serve(paths.driver, m.counted)
	return err
}

func (m *machine) folders() folders {
	return folders{
		kubeconfig: m.site.Kubeconfig, driver: filepath.Join(m.site.Dir, "driver"), cdi: filepath.Join(m.site.Dir, "cdi"),
		registry: filepath.Join(m.shortDir.Path, "registry"), plugins: filepath.Join(m.shortDir.Path, "plugins"),
	}
}

func (m *machine) counted(gpus int) {
	m.mu.Lock()
	cards := m.cards
	m.mu.Unlock()
	tellCount(m.life, m.site, gpus, cards)
}

func (m *machine) Node() string { return m.site.Node }

func (*machine) Image() string { return "none" }

func (*machine) Runs(pod *corev1.Pod) bool { return pod.Spec.NodeName != "" }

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
		m.running = ""
		m.failure = errors.Join(m.failure, m.plugin.Err())
	}
	if m.running == "" && m.pod != "" && m.started && m.loaded && m.failure == nil && m.life.Err() == nil {
		m.failure = m.plugin.Start(m.life)
		if m.failure == nil {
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

func (m *machine) Ping(ctx context.Context) error { return ping(ctx, m.folders().registry) }

func (m *machine) Close() error {
	m.end()
	m.work.Wait()
	err := m.plugin.Close()
	m.root.Close()
	return errors.Join(err, m.shortDir.Close())
}
