package speed

import (
	"bufio"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/binaries"
	"github.com/wedge-k8s/wedge/internal/testbed"
)

const (
	writes  = 1000
	objects = 3000
	watches = 15
)

// BenchmarkProxy sets `wedge proxy` beside `kubectl proxy`, each a process of its
// own before one API server. They take turns, so that noise hits both alike.
func BenchmarkProxy(b *testing.B) {
	admin := testbed.Start(b, clusters.Spec{}).Config()
	kubeconfig := testbed.Kubeconfig(b, admin)
	ours, theirs, direct := core(b, wedgeProxy(b, kubeconfig)), core(b, kubectlProxy(b, kubeconfig)), core(b, admin)
	for i := range objects {
		object := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("o", i)}, Data: map[string]string{"filler": strings.Repeat("x", 1000)}}
		_, err := direct.ConfigMaps("default").Create(b.Context(), object, metav1.CreateOptions{})
		must(b, err)
	}
	medians := func(n int, do func(*testing.B, typedcorev1.CoreV1Interface)) (wedge, kubectl float64) {
		var took [2][]time.Duration
		for range n {
			for side, through := range []typedcorev1.CoreV1Interface{ours, theirs} {
				began := time.Now()
				do(b, through)
				took[side] = append(took[side], time.Since(began))
			}
		}
		slices.Sort(took[0])
		slices.Sort(took[1])
		return took[0][n/2].Seconds(), took[1][n/2].Seconds()
	}
	for b.Loop() {
		wedge, kubectl := medians(writes, write)
		b.ReportMetric(wedge*1000, "ms/write")
		b.ReportMetric(kubectl*1000, "kubectl-ms/write")
		wedge, kubectl = medians(watches, watchAll)
		b.ReportMetric(objects/wedge, "events/s")
		b.ReportMetric(objects/kubectl, "kubectl-events/s")
	}
}

func write(b *testing.B, through typedcorev1.CoreV1Interface) {
	patch := fmt.Appendf(nil, `{"data":{"at":"%d"}}`, time.Now().UnixNano())
	_, err := through.ConfigMaps("default").Patch(b.Context(), "o0", types.MergePatchType, patch, metav1.PatchOptions{})
	must(b, err)
}

// watchAll reads the events with which a new watch begins. It only counts
// them, so that the client is not what is measured.
func watchAll(b *testing.B, through typedcorev1.CoreV1Interface) {
	stream, err := through.RESTClient().Get().Namespace("default").Resource("configmaps").SetHeader("Accept", "application/json").
		Param("watch", "true").Param("resourceVersion", "0").Stream(b.Context())
	must(b, err)
	defer stream.Close()
	lines := bufio.NewReaderSize(stream, 64<<10)
	for range objects {
		_, err := lines.ReadSlice('\n')
		must(b, err)
	}
}

func core(b *testing.B, config *rest.Config) typedcorev1.CoreV1Interface {
	config = rest.CopyConfig(config)
	config.QPS = -1
	clients, err := kubernetes.NewForConfig(config)
	must(b, err)
	return clients.CoreV1()
}

// serve starts a proxy, and returns the first line that it prints.
func serve(b *testing.B, cmd *exec.Cmd) string {
	output, err := cmd.StdoutPipe()
	must(b, err)
	cmd.Stderr = cmd.Stdout
	must(b, cmd.Start())
	b.Cleanup(func() { _ = cmd.Wait() })
	line, err := bufio.NewReader(output).ReadString('\n')
	must(b, err)
	return strings.TrimSpace(line)
}

func wedgeProxy(b *testing.B, kubeconfig string) *rest.Config {
	serve(b, wedge(b, "proxy", "--kubeconfig", kubeconfig, "--out", kubeconfig+".proxied"))
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig+".proxied")
	must(b, err)
	return config
}

func kubectlProxy(b *testing.B, kubeconfig string) *rest.Config {
	kubectl := testbed.Binary(b, binaries.Kubernetes("kubectl"), binaries.DefaultKubernetes)
	line := serve(b, exec.CommandContext(b.Context(), kubectl.Path, "proxy", "--kubeconfig", kubeconfig, "--port", "0"))
	address, ok := strings.CutPrefix(line, "Starting to serve on ")
	if !ok {
		b.Fatal("kubectl proxy said:", line)
	}
	return &rest.Config{Host: "http://" + address}
}
