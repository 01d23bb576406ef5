package subjects

import (
	"errors"
	"fmt"
	"os"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"k8s.io/client-go/rest"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/internal/sandbox"
	"github.com/wedge-k8s/wedge/internal/ports"
	"github.com/wedge-k8s/wedge/internal/selfexec"
)

func TestMain(m *testing.M) {
	selfexec.Run(sandbox.Helpers())
	os.Exit(m.Run())
}

// The scenarios' suites run the real Karpenter. Here a shell in its place says which network it has.
func TestKarpenterIsKeptOffTheNetwork(t *testing.T) {
	if err := sandbox.Check(t.Context()); err != nil {
		t.Skip("SKIPPED: ", err)
	}
	g := NewWithT(t)
	ours, err := os.Readlink("/proc/self/ns/net")
	g.Expect(err).NotTo(HaveOccurred())
	port, release, err := ports.Reserve()
	g.Expect(err).NotTo(HaveOccurred())
	defer release()
	run := func(unconfinable error) string {
		log := gbytes.NewBuffer()
		instance, err := newKarpenter(clusters.Site{
			Binary: clusters.Binary{Path: "/bin/sh"}, Args: []string{"-c", "readlink /proc/self/ns/net"},
			Proxy: &rest.Config{Host: fmt.Sprintf("https://127.0.0.1:%d", port)}, Dir: t.TempDir(), Log: log,
		}, unconfinable)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(instance.Start(t.Context())).To(MatchError(ContainSubstring("ended before it was ready")))
		g.Expect(instance.Close()).To(Succeed())
		return string(log.Contents())
	}
	g.Expect(run(nil)).To(And(HavePrefix("net:["), Not(ContainSubstring(ours))))
	g.Expect(run(errors.New("no namespaces"))).To(And(
		ContainSubstring("open on every interface"), ContainSubstring("no namespaces"), ContainSubstring(ours)))
}
