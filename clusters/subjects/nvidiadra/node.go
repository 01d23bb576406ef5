package nvidiadra

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/internal/kind"
	"github.com/wedge-k8s/wedge/clusters/internal/remote"
	"github.com/wedge-k8s/wedge/fakes/gpu"
	"github.com/wedge-k8s/wedge/fakes/nvml"
	"github.com/wedge-k8s/wedge/internal/ports"
)

//go:embed node_daemonset.yaml
var nodeDaemonSet string

const pluginPath = "/usr/bin/gpu-kubelet-plugin"

// onNode is a [Machine] that is kind's worker, whose own kubelet runs the
// plugin's pod and the victim. Trials use it one after another.
type onNode struct {
	site    clusters.Site
	cluster *kind.Cluster
	folder  kind.Folder
	image   string
	command []string
	root    *nvml.Root
	pods    *remote.Listener
	stopLog func()

	life context.Context
	end  context.CancelFunc
	work sync.WaitGroup

	cards   atomic.Int64
	failure atomic.Pointer[error]

	mu              sync.Mutex
	loaded, started bool
}

func installOnNode(ctx context.Context, site clusters.Site, library *nvml.Library) (_ Machine, err error) {
	cluster, ok := site.Cluster.(*kind.Cluster)
	if !ok {
		return nil, errors.New("this cluster has no real node")
	}
	m := &onNode{site: site, cluster: cluster}
	m.folder, err = cluster.NewFolder()
	if err != nil {
		return nil, err
	}
	if err := m.prepare(ctx); err != nil {
		return nil, err
	}
	m.pods, err = remote.Listen(m.folder.Here)
	if err != nil {
		return nil, err
	}
	m.stopLog, err = remote.Follow(m.path("log"), site.Log)
	if err != nil {
		return nil, errors.Join(err, m.pods.Close())
	}
	m.life, m.end = context.WithCancel(context.Background())
	m.root, err = library.Serve(m.path("driver"), func(gpus int) { tellCount(m.life, site, gpus, int(m.cards.Load())) })
	if err != nil {
		return nil, errors.Join(err, m.Close())
	}
	m.work.Go(m.tend)
	return m, nil
}

func (m *onNode) path(name string) string { return filepath.Join(m.folder.Here, name) }

// prepare gives the node the images, and a way to the proxy.
func (m *onNode) prepare(ctx context.Context) error {
	node := m.cluster.Worker()
	image, err := remote.Image()
	if err != nil {
		return err
	}
	if err := node.Load(ctx, image); err != nil {
		return err
	}
	m.command, err = remote.Command(standIn)
	if err != nil {
		return err
	}
	if !m.site.Binary.StandIn {
		image.Name = "wedge.invalid/" + name + ":" + m.site.Binary.SHA256
		image.Programs[pluginPath] = m.site.Binary.Path
		if err := node.Load(ctx, image); err != nil {
			return err
		}
		m.command = []string{pluginPath}
	}
	m.image = image.Name
	m.command = append(m.command, arguments(podFolders(), node.Name, m.site.Args)...)
	port, err := ports.OfLoopback(m.site.Proxy.Host)
	if err != nil {
		return err
	}
	return errors.Join(remote.Copy(m.site.Kubeconfig, m.path("kubeconfig")), m.cluster.Expose(ctx, port), node.AwaitReady(ctx))
}

func (m *onNode) Join(ctx context.Context, cards []gpu.GPU, connect func(actor string) *rest.Config) error {
	m.cards.Store(int64(len(cards)))
	labels := fmt.Appendf(nil, `{"metadata":{"labels":{"nvidia.com/gpu.present":"true","nvidia.com/gpu.count":"%d"}}}`, len(cards))
	if _, err := m.cluster.API().CoreV1().Nodes().Patch(ctx, m.Node(), types.MergePatchType, labels, metav1.PatchOptions{}); err != nil {
		return err
	}
	command, err := remote.Command(podHelper)
	if err != nil {
		return err
	}
	return create(ctx, connect("user"), strings.NewReplacer("$TRIAL", m.site.Node, "$NODE", m.Node(),
		"$IMAGE", m.image, "$COMMAND", strings.Join(command, ", "), "$FOLDER", m.folder.OnNode).Replace(nodeDaemonSet))
}

func (m *onNode) Node() string { return m.cluster.Worker().Name }

func (*onNode) Image() string { return remote.ImageName }

func (*onNode) Runs(pod *corev1.Pod) bool { return pod.Status.Phase == corev1.PodRunning }

func (m *onNode) SetDriver(driver gpu.Driver) error {
	if err := m.root.Set(driver); err != nil {
		return err
	}
	_, err := driver.GPUs()
	m.change(func() { m.loaded = err == nil })
	return nil
}

func (m *onNode) Start(ctx context.Context) error {
	if _, err := m.pods.Await(ctx); err != nil {
		return fmt.Errorf("the node never ran the plugin's pod: %w", err)
	}
	m.change(func() { m.started = true })
	return m.Err()
}

func (m *onNode) Stop() { m.change(func() { m.started = false }) }

// tend starts the plugin in each pod that takes the place of another.
func (m *onNode) tend() {
	for {
		pod, err := m.pods.Await(m.life)
		if err != nil {
			return
		}
		m.change(func() {})
		select {
		case <-pod.Gone():
		case <-m.life.Done():
			return
		}
	}
}

// change edits the machine's state, and starts or kills the plugin to match.
func (m *onNode) change(edit func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	edit()
	switch {
	case !m.started:
		m.call("Stop", true)
	case m.loaded && m.failure.Load() == nil:
		m.call("Start", m.command)
	}
}

// call takes only a pod's own answer for a failure, since a pod may be deleted at any time.
func (m *onNode) call(method string, argument any) {
	pod := m.pods.Pod()
	if pod == nil {
		return
	}
	ctx, cancel := context.WithTimeout(m.life, time.Minute)
	defer cancel()
	if err := pod.Call(ctx, method, argument); remote.Refused(err) {
		m.failure.CompareAndSwap(nil, new(fmt.Errorf("%w\n%s", err, remote.LastLines(m.path("log")))))
	}
}

func (m *onNode) Err() error {
	m.call("Err", true)
	if err := m.failure.Load(); err != nil {
		return *err
	}
	return nil
}

func (m *onNode) Ping(ctx context.Context) error {
	pod, err := m.pods.Await(ctx)
	if err != nil {
		return err
	}
	return pod.Call(ctx, "Ping", true)
}

func (m *onNode) Close() error {
	m.Stop()
	m.end()
	m.work.Wait()
	if m.root != nil {
		m.root.Close()
	}
	m.stopLog()
	return errors.Join(m.pods.Close(), os.RemoveAll(m.folder.Here))
}
