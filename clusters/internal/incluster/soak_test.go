//go:build kind

package incluster

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/wedge-k8s/wedge/clusters/binaries"
	"github.com/wedge-k8s/wedge/clusters/internal/images"
	"github.com/wedge-k8s/wedge/clusters/internal/kind"
	"github.com/wedge-k8s/wedge/clusters/manifests"
)

const soakVolume = `
apiVersion: v1
kind: Namespace
metadata:
  name: soak
  labels: {pod-security.kubernetes.io/enforce: restricted}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: soak}
spec:
  capacity: {storage: 20Gi}
  accessModes: [ReadWriteMany]
  storageClassName: standard
  hostPath: {path: $FOLDER}
  claimRef: {namespace: soak, name: wedge-soak}
`

// TestSoak runs the shipped Job in a restricted namespace. Only the image, the
// run's length and scenario, and the requests for CPU and memory are its own.
func TestSoak(t *testing.T) {
	if testing.Short() {
		t.Skip("two pods each start two control planes")
	}
	cluster := provider.Cluster
	wedge, err := exec.LookPath("wedge")
	must(t, err)
	image := images.Image{Name: "wedge.invalid/soak:local", Programs: map[string]string{"/usr/local/bin/wedge": wedge, "/bin/sh": "/bin/sh", "/usr/bin/env": "/usr/bin/env"}}
	must(t, cluster.Worker().Load(t.Context(), image))
	volume, err := cluster.NewFolder()
	must(t, err)
	copyCache(t, filepath.Join(volume.Here, "cache"), "etcd-*", "kube-apiserver-"+binaries.DefaultKubernetes+"-*", "karpenter-v1.0.[12]-*")
	own := func(user int) {
		_, err := cluster.Worker().Shell(context.Background(), `chown -R "$1" "$2"`, fmt.Sprint(user), volume.OnNode)
		must(t, err)
	}
	own(65532)
	defer own(os.Getuid())
	apply(t, soakVolume, "$FOLDER", volume.OnNode)
	runJob(t, image.Name, "--seed=1", "--trials=4", "--parallel=2", "stuck-nodeclaim")
	own(os.Getuid())

	merged, err := exec.CommandContext(t.Context(), wedge, "report", "-o", "json", filepath.Join(volume.Here, "records")).Output()
	if err != nil {
		t.Fatalf("wedge report: %v\n%s", err, merged)
	}
	var report struct {
		Results []struct {
			Arms []struct {
				Verdict string
				Trials  int
			}
		}
	}
	must(t, json.Unmarshal(merged, &report))
	if got, want := fmt.Sprint(report.Results), "[{[{reproduced 4} {fixed 4} {healed 4}]}]"; got != want {
		t.Errorf("the merged shards have the verdicts and trials %s, not %s", got, want)
	}
	if exec.CommandContext(t.Context(), wedge, "report", filepath.Join(volume.Here, "records", "shard-0")).Run() == nil {
		t.Error("one shard passes for the whole run")
	}
}

// copyCache hands the pods the binaries that they could not fetch on a closed network.
func copyCache(t *testing.T, to string, patterns ...string) {
	store, err := binaries.Open(binaries.Options{})
	must(t, err)
	for _, pattern := range patterns {
		entries, _ := filepath.Glob(filepath.Join(store.Dir(), "*", "*", "entries", pattern))
		if len(entries) == 0 {
			t.Fatalf("the cache has no %s: run `wedge fetch stuck-nodeclaim` first", pattern)
		}
		for _, entry := range entries {
			within, err := filepath.Rel(store.Dir(), entry)
			must(t, err)
			must(t, os.CopyFS(filepath.Join(to, within), os.DirFS(entry)))
		}
	}
}

func runJob(t *testing.T, image string, args ...string) {
	objects, err := manifests.ReadDir("../../../deploy/soak.yaml")
	must(t, err)
	claim, job, api := objects[0], new(batchv1.Job), provider.Cluster.API()
	claim.SetNamespace("soak")
	must(t, manifests.Apply(t.Context(), provider.Cluster.Config(), claim))
	text, err := objects[1].MarshalJSON()
	must(t, err)
	must(t, yaml.UnmarshalStrict(text, job))
	container := &job.Spec.Template.Spec.Containers[0]
	container.Image, container.Args, container.Resources = image, args, corev1.ResourceRequirements{}
	container.ImagePullPolicy = corev1.PullNever
	_, err = api.BatchV1().Jobs("soak").Create(t.Context(), job, metav1.CreateOptions{})
	must(t, err)

	ctx, cancel := context.WithTimeout(t.Context(), 15*time.Minute)
	defer cancel()
	failure := kind.Await(ctx, "both shards", func(ctx context.Context) (bool, error) {
		now, err := api.BatchV1().Jobs("soak").Get(ctx, job.Name, metav1.GetOptions{})
		if err == nil && now.Status.Failed > 0 {
			err = fmt.Errorf("%d pods failed", now.Status.Failed)
		}
		return err == nil && now.Status.Succeeded == 2, err
	})
	pods, err := api.CoreV1().Pods("soak").List(t.Context(), metav1.ListOptions{})
	must(t, err)
	for _, pod := range pods.Items {
		log, _ := api.CoreV1().Pods("soak").GetLogs(pod.Name, &corev1.PodLogOptions{}).DoRaw(t.Context())
		t.Logf("%s is %s:\n%s", pod.Name, pod.Status.Phase, log)
	}
	must(t, failure)
}
