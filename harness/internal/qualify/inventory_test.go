package qualify_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/manifests"
	"github.com/wedge-k8s/wedge/harness/internal/qualify"
	"github.com/wedge-k8s/wedge/internal/testbed"
	"github.com/wedge-k8s/wedge/remediator"
	"github.com/wedge-k8s/wedge/reports/record"
)

const dump = "testdata/cluster.yaml"

// inventory runs `unwedge inventory`, and plans a qualification of the file that it writes.
func inventory(t *testing.T, args ...string) (_ record.Stack, text string) {
	g := NewWithT(t)
	var out, notes strings.Builder
	g.Expect(remediator.Run(t.Context(), append([]string{"inventory"}, args...), nil, &out, &notes)).To(BeZero(), notes.String())
	path := filepath.Join(t.TempDir(), "stack.yaml")
	g.Expect(os.WriteFile(path, []byte(out.String()), 0o600)).To(Succeed())
	planned, err := qualify.FromFile(flags(), nil, path)
	g.Expect(err).NotTo(HaveOccurred(), out.String())
	return planned.Record(nil).Stack, out.String()
}

func TestUnwedgeWritesAStackThatWedgeTakes(t *testing.T) {
	g := NewWithT(t)
	type gates = map[string]bool
	stack, text := inventory(t, "-f", dump)
	g.Expect(stack.Kubernetes).To(Equal(record.Component{Version: "v1.33.4", Settings: record.Settings{FeatureGates: gates{"WatchList": true}}}))
	g.Expect(stack.Subjects).To(Equal(map[string]record.Component{
		"kubelet":                 {Version: "v1.32.3"},
		"kube-controller-manager": {Version: "v1.33.4", Settings: record.Settings{Args: []string{"--terminated-pod-gc-threshold=100"}}},
		"karpenter-aws":           {Version: "1.0.8", Settings: record.Settings{FeatureGates: gates{"SpotToSpotConsolidation": true}}},
		"kueue": {Version: "v0.17.8", Settings: record.Settings{
			FeatureGates: gates{"WorkloadRequestUseMergePatch": true}, Args: []string{"--zap-log-level=2"},
			Config: map[string]any{"apiVersion": "config.kueue.x-k8s.io/v1beta2", "waitForPodsReady": map[string]any{"timeout": "5m"}},
		}},
	}))
	for _, note := range []string{"the nodes run v1.32.3, v1.33.4", "jobset: left out", "left out webhook", "--controllers", "kube-scheduler: no pod", "(PASSWORD)"} {
		g.Expect(text).To(ContainSubstring(note))
	}
	g.Expect(text).NotTo(ContainSubstring("hunter2"))
}

func TestAClusterGivesTheStackOfItsDump(t *testing.T) {
	g := NewWithT(t)
	cluster := testbed.Start(t, clusters.Spec{})
	admin, err := client.New(cluster.Config(), client.Options{})
	g.Expect(err).NotTo(HaveOccurred())
	text, err := os.ReadFile(dump)
	g.Expect(err).NotTo(HaveOccurred())
	objects, err := manifests.Decode(text)
	g.Expect(err).NotTo(HaveOccurred())
	for _, object := range objects {
		g.Expect(admin.Create(t.Context(), object)).To(Succeed())
	}

	live, _ := inventory(t, "--kubeconfig", testbed.Kubeconfig(t, cluster.Config()))
	saved, _ := inventory(t, "-f", dump)
	g.Expect(live.Subjects).To(Equal(saved.Subjects))
	g.Expect(live.Kubernetes.FeatureGates).To(Equal(saved.Kubernetes.FeatureGates))
	g.Expect(live.Kubernetes.Version).To(ContainSubstring(cluster.Spec().Kubernetes))
}
