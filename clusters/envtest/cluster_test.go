package envtest_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/binaries"
	"github.com/wedge-k8s/wedge/clusters/envtest"
	"github.com/wedge-k8s/wedge/clusters/internal/process"
	"github.com/wedge-k8s/wedge/clusters/manifests"
	"github.com/wedge-k8s/wedge/internal/selfexec"
	"github.com/wedge-k8s/wedge/internal/testbed"
)

func TestMain(m *testing.M) {
	selfexec.Run(map[string]func([]string) int{"owner": func(args []string) int {
		spec := clusters.Spec{Kubernetes: binaries.DefaultKubernetes}
		cluster, err := envtest.Start(context.Background(), envtest.Options{Spec: spec, Etcd: args[0], APIServer: args[1], Dir: args[2]})
		if err != nil {
			fmt.Println(err)
			return 1
		}
		defer cluster.Close()
		time.Sleep(time.Hour)
		return 0
	}})
	SetDefaultEventuallyTimeout(2 * time.Minute)
	SetDefaultEventuallyPollingInterval(50 * time.Millisecond)
	os.Exit(m.Run())
}

func options(t *testing.T, spec clusters.Spec) envtest.Options {
	return envtest.Options{
		Spec: spec, Dir: t.TempDir(),
		Etcd:      testbed.Binary(t, binaries.Etcd(), binaries.EtcdVersion).Path,
		APIServer: testbed.Binary(t, binaries.Kubernetes("kube-apiserver"), spec.Kubernetes).Path,
	}
}

// running returns the IDs of the processes whose command lines hold text.
func running(g Gomega, text string) []int {
	out, err := exec.Command("ps", "-Aww", "-o", "pid=,args=").Output()
	g.Expect(err).NotTo(HaveOccurred())
	var pids []int
	for line := range strings.Lines(string(out)) {
		if pid, err := strconv.Atoi(strings.Fields(line)[0]); err == nil && strings.Contains(line, text) {
			pids = append(pids, pid)
		}
	}
	return pids
}

const widgets = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
---
{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}, colour: %s}
`

func TestCluster(t *testing.T) {
	g, ctx := NewWithT(t), t.Context()
	t.Setenv("ETCD_DATA_DIR", filepath.Join(t.TempDir(), "would-conflict-with-the-flag"))
	o := options(t, clusters.Spec{Kubernetes: binaries.DefaultKubernetes, DRA: true})
	o.Dir = filepath.Join(o.Dir, strings.Repeat("too-long-for-a-socket-", 6))
	cluster, err := envtest.Start(ctx, o)
	g.Expect(err).NotTo(HaveOccurred())
	defer cluster.Close()
	admin := kubernetes.NewForConfigOrDie(cluster.Config())

	t.Run("serves every version of DRA", func(t *testing.T) {
		for _, version := range []string{"v1beta1", "v1beta2", "v1"} {
			NewWithT(t).Expect(admin.Discovery().ServerResourcesForGroupVersion("resource.k8s.io/" + version)).NotTo(BeNil())
		}
	})
	t.Run("enforces RBAC", func(t *testing.T) {
		config := cluster.Config()
		config.Impersonate.UserName = "nobody"
		_, err := kubernetes.NewForConfigOrDie(config).CoreV1().Pods("default").List(ctx, metav1.ListOptions{})
		NewWithT(t).Expect(err).To(MatchError(apierrors.IsForbidden, "IsForbidden"))
	})
	t.Run("keeps etcd from other users", func(t *testing.T) {
		g := NewWithT(t)
		sockets, err := filepath.Glob(filepath.Join(o.Dir, "*", "*:0"))
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(sockets).To(HaveLen(2), "one for clients and one for peers")
		g.Expect(os.Stat(filepath.Dir(sockets[0]))).To(HaveField("Mode()", os.ModeDir|0o700))
	})
	t.Run("takes a CRD with its objects, twice", func(t *testing.T) {
		g := NewWithT(t)
		for _, colour := range []string{"red", "blue"} {
			objects, err := manifests.Decode(fmt.Appendf(nil, widgets, colour))
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(manifests.Apply(ctx, cluster.Config(), objects...)).To(Succeed())
			g.Expect(admin.RESTClient().Get().AbsPath("/apis/example.com/v1/namespaces/default/widgets/w").DoRaw(ctx)).
				To(ContainSubstring(`"colour":%q`, colour))
		}
		unknown, err := manifests.Decode([]byte(`{apiVersion: example.com/v2, kind: Widget, metadata: {name: w}}`))
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(manifests.Apply(ctx, cluster.Config(), unknown...)).To(MatchError(ContainSubstring("does not serve Widget in example.com/v2")))
	})

	g.Expect(cluster.Err()).To(Succeed())
	etcd := running(g, "--data-dir="+o.Dir)
	g.Expect(etcd).NotTo(BeEmpty())
	for _, pid := range etcd {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
	g.Eventually(cluster.Err).Should(MatchError(And(ContainSubstring("etcd ended"), ContainSubstring("--data-dir="))))

	g.Expect(cluster.Close()).To(Succeed())
	g.Expect(os.ReadDir(o.Dir)).To(BeEmpty())
	g.Eventually(func() []int { return running(g, o.Dir) }).Should(BeEmpty())
}

func TestNothingOutlivesItsOwner(t *testing.T) {
	g := NewWithT(t)
	o := options(t, clusters.Spec{Kubernetes: binaries.DefaultKubernetes})
	helper, err := process.Helper("owner", o.Etcd, o.APIServer, o.Dir)
	g.Expect(err).NotTo(HaveOccurred())
	owner := exec.Command(helper.Path, helper.Args...)
	g.Expect(owner.Start()).To(Succeed())
	defer func() { _ = owner.Process.Kill() }()
	g.Eventually(func() []int { return running(g, "--cert-dir="+o.Dir) }).ShouldNot(BeEmpty())

	g.Expect(owner.Process.Kill()).To(Succeed())
	g.Expect(owner.Wait()).To(MatchError(ContainSubstring("killed")))
	g.Eventually(func() []int { return running(g, o.Dir) }).Should(BeEmpty())
}

func TestFailedStarts(t *testing.T) {
	refused := errors.New("the user lost patience")
	for name, test := range map[string]struct {
		spec   clusters.Spec
		cancel bool
		want   []string
	}{
		"unknown gate": {
			spec: clusters.Spec{Kubernetes: binaries.DefaultKubernetes, FeatureGates: map[string]bool{"NoSuchGate": true}},
			want: []string{"unrecognized feature gate: NoSuchGate", "--feature-gates=NoSuchGate=true"},
		},
		"DRA too early": {spec: clusters.Spec{Kubernetes: "1.31.4", DRA: true}, want: []string{"needs Kubernetes 1.32"}},
		"cancelled":     {spec: clusters.Spec{Kubernetes: binaries.DefaultKubernetes}, cancel: true, want: []string{refused.Error()}},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			o := options(t, clusters.Spec{Kubernetes: binaries.DefaultKubernetes})
			o.Spec = test.spec
			ctx, cancel := context.WithCancelCause(t.Context())
			defer cancel(nil)
			if test.cancel {
				cancel(refused)
			}
			_, err := envtest.Start(ctx, o)
			for _, want := range test.want {
				g.Expect(err).To(MatchError(ContainSubstring(want)))
			}
			g.Expect(os.ReadDir(o.Dir)).To(BeEmpty())
			g.Eventually(func() []int { return running(g, o.Dir) }).Should(BeEmpty())
		})
	}
}

// TestVersions starts the releases named in WEDGE_TEST_KUBERNETES, a comma-separated list.
func TestVersions(t *testing.T) {
	versions := os.Getenv("WEDGE_TEST_KUBERNETES")
	if versions == "" {
		t.Skip("set WEDGE_TEST_KUBERNETES to the releases to start")
	}
	for version := range strings.SplitSeq(versions, ",") {
		t.Run(version, func(t *testing.T) {
			config := testbed.Start(t, clusters.Spec{Kubernetes: version, DRA: version >= "1.32"}).Config()
			g := NewWithT(t)
			g.Expect(kubernetes.NewForConfigOrDie(config).Discovery().ServerVersion()).To(HaveField("GitVersion", HavePrefix("v"+version)))
			host, _, _ := net.SplitHostPort(strings.TrimPrefix(config.Host, "https://"))
			g.Expect(host).To(Equal("127.0.0.1"))
		})
	}
}
