package subjects

import (
	"context"
	"os"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/manifests"
	"github.com/wedge-k8s/wedge/internal/logtail"
	"github.com/wedge-k8s/wedge/internal/selfexec"
	"github.com/wedge-k8s/wedge/internal/testbed"
)

func TestMain(m *testing.M) {
	helpers := Helpers()
	helpers["toy"] = runToy
	selfexec.Run(helpers)
	log.SetLogger(logr.Discard())
	SetDefaultEventuallyTimeout(time.Minute)
	SetDefaultEventuallyPollingInterval(50 * time.Millisecond)
	os.Exit(m.Run())
}

// bench is a control plane on which subjects run with no proxy.
type bench struct {
	*WithT
	t       *testing.T
	cluster clusters.Cluster
	admin   client.Client
	log     *logtail.Tail
}

func newBench(t *testing.T) *bench {
	return (&bench{cluster: testbed.Start(t, clusters.Spec{})}).in(t)
}

// in returns the same control plane for a subtest.
func (b *bench) in(t *testing.T) *bench {
	sub := &bench{WithT: NewWithT(t), t: t, cluster: b.cluster, log: &logtail.Tail{Size: 1 << 20}}
	var err error
	sub.admin, err = client.New(b.cluster.Config(), client.Options{})
	sub.Expect(err).NotTo(HaveOccurred())
	return sub
}

func (b *bench) site(binary clusters.Binary, args ...string) clusters.Site {
	return clusters.Site{
		Cluster: b.cluster, Binary: binary, Args: args, Dir: b.t.TempDir(), Log: b.log,
		Proxy: b.cluster.Config(), Kubeconfig: testbed.Kubeconfig(b.t, b.cluster.Config()),
	}
}

// patience is a context for one start or failover.
func (b *bench) patience() context.Context {
	ctx, cancel := context.WithTimeout(b.t.Context(), 2*time.Minute)
	b.t.Cleanup(cancel)
	return ctx
}

// installed takes the results of an Install, and closes the instance when the test ends.
func (b *bench) installed(instance clusters.Instance, err error) clusters.Instance {
	b.t.Helper()
	b.Expect(err).NotTo(HaveOccurred())
	b.t.Cleanup(func() { b.Expect(instance.Close()).To(Succeed()) })
	return instance
}

func (b *bench) start(subject clusters.Subject, binary clusters.Binary, args ...string) clusters.Instance {
	b.t.Helper()
	instance := b.installed(subject.Install(b.patience(), b.site(binary, args...)))
	b.Expect(instance.Start(b.patience())).To(Succeed())
	return instance
}

func (b *bench) object(yaml string) *unstructured.Unstructured {
	objects, err := manifests.Decode([]byte(yaml))
	b.Expect(err).NotTo(HaveOccurred())
	return objects[0]
}

// admitted returns an object as admission leaves it, without storing it.
func (b *bench) admitted(yaml string) (*unstructured.Unstructured, error) {
	object := b.object(yaml)
	return object, b.admin.Create(b.t.Context(), object, client.DryRunAll)
}

func (b *bench) leaseHolder(namespace, name string) string {
	lease := b.object(`{apiVersion: coordination.k8s.io/v1, kind: Lease}`)
	b.Expect(b.admin.Get(b.t.Context(), client.ObjectKey{Namespace: namespace, Name: name}, lease)).To(Succeed())
	holder, _, _ := unstructured.NestedString(lease.Object, "spec", "holderIdentity")
	return holder
}

func (b *bench) logged() string { return string(b.log.Bytes()) }
