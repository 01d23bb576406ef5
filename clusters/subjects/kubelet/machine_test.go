package kubelet_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/subjects/kubelet"
	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/internal/selfexec"
	"github.com/wedge-k8s/wedge/internal/testbed"
)

func TestMain(m *testing.M) {
	selfexec.Run(kubelet.Subject().Helpers)
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestMachine(t *testing.T) {
	subject := kubelet.Subject()
	if err := subject.Check(t.Context()); err != nil {
		t.Skip(err)
	}
	cluster := testbed.Start(t, clusters.Spec{})
	through := must(proxy.Start(cluster.Config()))
	defer through.Close()
	admin := must(client.New(cluster.Config(), client.Options{}))
	var registrations atomic.Int32
	site := func(t *testing.T, node string, args ...string) clusters.Site {
		s := clusters.Site{
			Binary: testbed.Binary(t, subject.Program, cluster.Spec().Kubernetes), Node: node, Args: args, Log: t.Output(),
			Proxy: through.Config("kubelet"), Kubeconfig: filepath.Join(t.TempDir(), "kubeconfig"),
			Dir: filepath.Join(t.TempDir(), strings.Repeat("too-long-for-a-socket-", 6)),
			Act: func(_ context.Context, _, _ string, do func() error) error {
				defer registrations.Add(1)
				return do()
			},
		}
		NewWithT(t).Expect(os.Mkdir(s.Dir, 0o700)).To(Succeed())
		NewWithT(t).Expect(os.WriteFile(s.Kubeconfig, must(proxy.Kubeconfig(s.Proxy)), 0o600)).To(Succeed())
		return s
	}

	t.Run("restart", func(t *testing.T) {
		g, ctx := NewWithT(t), t.Context()
		g.SetDefaultEventuallyTimeout(2 * time.Minute)
		g.SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
		machine := must(subject.Install(ctx, site(t, "node"))).(kubelet.Machine)
		defer machine.Close()
		facts := machine.Facts()
		device := corev1.ResourceName(facts.Resource)
		node := func() corev1.NodeStatus {
			var node corev1.Node
			g.Expect(client.IgnoreNotFound(admin.Get(ctx, client.ObjectKey{Name: facts.Node}, &node))).To(Succeed())
			return node.Status
		}
		devices := func() int64 { return new(node().Allocatable[device]).Value() }
		container := func(name string) func() []corev1.ContainerStatus {
			return func() []corev1.ContainerStatus {
				var pod corev1.Pod
				g.Expect(admin.Get(ctx, client.ObjectKey{Namespace: "default", Name: name}, &pod)).To(Succeed())
				return pod.Status.ContainerStatuses
			}
		}
		run := func(name string, limits corev1.ResourceList) {
			g.Expect(admin.Create(ctx, &corev1.Pod{
				ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: name},
				Spec: corev1.PodSpec{NodeName: facts.Node, Containers: []corev1.Container{
					{Name: "main", Image: facts.Image, Resources: corev1.ResourceRequirements{Limits: limits}},
				}},
			})).To(Succeed())
			g.Eventually(container(name)).Should(ConsistOf(HaveField("Ready", true)))
		}

		g.Expect(machine.Start(ctx)).To(Succeed())
		g.Eventually(devices).Should(BeEquivalentTo(kubelet.Devices))
		run("gpu", corev1.ResourceList{device: resource.MustParse("1")})
		boot, before := node().NodeInfo.BootID, container("gpu")()

		// A restart of the kubelet alone is no reboot.
		machine.Stop()
		g.Expect(machine.Err()).To(Succeed())
		g.Expect(machine.Start(ctx)).To(Succeed())
		run("plain", nil)
		g.Eventually(registrations.Load).Should(BeEquivalentTo(2))
		g.Expect(container("gpu")()).To(ConsistOf(HaveField("ContainerID", before[0].ContainerID)))
		g.Expect(node().NodeInfo.BootID).To(Equal(boot))

		g.Expect(machine.Reboot(ctx, time.Hour)).To(Succeed())
		g.Eventually(node).ShouldNot(HaveField("NodeInfo.BootID", boot))
		g.Eventually(devices).Should(BeZero())
		g.Eventually(container("plain")).Should(ConsistOf(And(HaveField("Ready", true), HaveField("RestartCount", int32(1)))))
		g.Expect(machine.Err()).To(Succeed())
	})

	t.Run("flag", func(t *testing.T) {
		machine := must(subject.Install(t.Context(), site(t, "other", "--no-such-flag")))
		defer machine.Close()
		NewWithT(t).Expect(machine.Start(t.Context())).To(MatchError(ContainSubstring("unknown flag: --no-such-flag")))
	})
}
