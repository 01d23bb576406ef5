// Package unwedgechart installs unwedge in a kind cluster as its users do: from
// its chart, with Helm. It knows the program only by its file, its log and its Events.
package unwedgechart

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/clusters/internal/images"
	"github.com/wedge-k8s/wedge/clusters/internal/kind"
	"github.com/wedge-k8s/wedge/clusters/internal/process"
	"github.com/wedge-k8s/wedge/clusters/manifests"
)

// Name is the release's, its namespace's and its Lease's.
const Name = "unwedge"

var (
	//go:embed volume.yaml
	volume string
	//go:embed values.yaml
	values []byte
)

// Tools are what an installation needs of this machine.
type Tools struct{ helm, unwedge string }

// FindTools looks for unwedge beside the running executable and then on the PATH, and for Helm on the PATH.
func FindTools() (t Tools, err error) {
	self, _ := os.Executable()
	t.unwedge, err = exec.LookPath(filepath.Join(filepath.Dir(self), Name))
	if err != nil {
		t.unwedge, err = exec.LookPath(Name)
	}
	if err != nil {
		return t, errors.New("there is no unwedge beside wedge or on the PATH")
	}
	t.helm, err = exec.LookPath("helm")
	if err != nil {
		return t, errors.New("there is no helm on the PATH")
	}
	return t, nil
}

// Release is an installation.
type Release struct {
	tools   Tools
	cluster *kind.Cluster
	dir     string
	removed bool
	// earlierEvents are those that other releases left in the cluster.
	earlierEvents []corev1.Event
}

// Install loads unwedge's image, gives it an empty volume for its backups, and
// installs the chart with settings such as "rules.ghost-pod=repair". Unless it
// fails, the caller must call [Release.Close].
func Install(ctx context.Context, cluster *kind.Cluster, chart fs.FS, settings ...string) (*Release, error) {
	tools, err := FindTools()
	if err != nil {
		return nil, err
	}
	if err := prepare(ctx, cluster, tools); err != nil {
		return nil, err
	}
	folder, err := cluster.NewFolder()
	if err != nil {
		return nil, err
	}
	r := &Release{tools: tools, cluster: cluster, dir: folder.Here}
	r.earlierEvents, err = r.repairEvents(ctx)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(os.CopyFS(filepath.Join(r.dir, "chart"), chart), os.WriteFile(filepath.Join(r.dir, "values.yaml"), values, 0o600)); err != nil {
		return nil, err
	}
	args := []string{"install", Name, "./chart", "--values=values.yaml", "--disable-openapi-validation"}
	for _, setting := range settings {
		args = append(args, "--set="+setting)
	}
	if err := r.helm(ctx, args...); err != nil {
		return nil, errors.Join(err, r.Close(ctx))
	}
	return r, nil
}

func prepare(ctx context.Context, cluster *kind.Cluster, tools Tools) error {
	node := cluster.ControlPlane()
	if err := node.Load(ctx, images.Image{
		Name: "wedge.invalid/unwedge:local", Programs: map[string]string{"/unwedge": tools.unwedge}, Entrypoint: []string{"/unwedge"},
	}); err != nil {
		return err
	}
	// The backups are also what unwedge's breaker counts, and one trial's must not count against the next.
	if _, err := node.Shell(ctx, `rm -rf /var/lib/unwedge; install -d -o 65532 /var/lib/unwedge`); err != nil {
		return err
	}
	objects, err := manifests.Decode([]byte(volume))
	if err != nil {
		return err
	}
	api, err := client.New(cluster.Config(), client.Options{})
	if err != nil {
		return err
	}
	for _, object := range objects {
		if err := api.Create(ctx, object); client.IgnoreAlreadyExists(err) != nil {
			return err
		}
	}
	return node.AwaitReady(ctx)
}

// helm runs Helm with none of the user's own settings or files.
func (r *Release) helm(ctx context.Context, args ...string) error {
	_, err := process.Output(ctx, process.Command{
		Path: r.tools.helm, Dir: r.dir, Args: append(args, "--namespace="+Name, "--kubeconfig="+r.cluster.Kubeconfig()),
		Env: []string{
			"HELM_CACHE_HOME=" + r.dir, "HELM_CONFIG_HOME=" + r.dir, "HELM_DATA_HOME=" + r.dir, "KUBECACHEDIR=" + r.dir,
			"HELM_KUBEAPISERVER=", "HELM_KUBECONTEXT=", "HELM_KUBETOKEN=", "HELM_DRIVER=secret",
		},
	})
	return err
}

// Pods returns the release's pods.
func (r *Release) Pods(ctx context.Context) ([]corev1.Pod, error) {
	pods, err := r.cluster.API().CoreV1().Pods(Name).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	return pods.Items, nil
}

// Log returns what a pod has printed.
func (r *Release) Log(ctx context.Context, pod string) (string, error) {
	log, err := r.cluster.API().CoreV1().Pods(Name).GetLogs(pod, &corev1.PodLogOptions{}).DoRaw(ctx)
	return string(log), err
}

// AwaitLeader returns the name of a pod that has begun its passes.
func (r *Release) AwaitLeader(ctx context.Context) (leader string, err error) {
	last := "it has no pod"
	err = kind.Await(ctx, "unwedge to start", func(ctx context.Context) (bool, error) {
		pods, err := r.Pods(ctx)
		for _, pod := range pods {
			log, err := r.Log(ctx, pod.Name)
			if err == nil && strings.Contains(log, "msg=leading") {
				leader = pod.Name
				return true, nil
			}
			if ctx.Err() == nil {
				last = fmt.Sprintf("its pod is %s\n%s", pod.Status.Phase, log)
			}
		}
		return false, err
	})
	if err != nil {
		err = fmt.Errorf("%w: %s", err, last)
	}
	return leader, err
}

// Uninstall removes the release, and does not wait for its pods to go.
func (r *Release) Uninstall(ctx context.Context) error {
	if r.removed {
		return nil
	}
	err := r.helm(ctx, "uninstall", Name, "--ignore-not-found")
	r.removed = err == nil
	return err
}

// Close returns once nothing of the release can act any more.
func (r *Release) Close(ctx context.Context) error {
	defer os.RemoveAll(r.dir)
	if err := r.Uninstall(ctx); err != nil {
		return err
	}
	if err := kind.Await(ctx, "unwedge's pods to go", func(ctx context.Context) (bool, error) {
		pods, err := r.Pods(ctx)
		return len(pods) == 0, err
	}); err != nil {
		return err
	}
	// The pod lost its rights before it could give up its Lease, and the next would wait that out.
	return client.IgnoreNotFound(r.cluster.API().CoordinationV1().Leases(Name).Delete(ctx, Name, metav1.DeleteOptions{}))
}
