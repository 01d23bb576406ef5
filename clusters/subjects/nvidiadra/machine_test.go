package nvidiadra

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/fakes/draplugin"
	"github.com/wedge-k8s/wedge/fakes/gpu"
	"github.com/wedge-k8s/wedge/fakes/nvml"
	"github.com/wedge-k8s/wedge/internal/selfexec"
)

func TestMain(m *testing.M) {
	selfexec.Run(Subject().Helpers)
	os.Exit(m.Run())
}

// scripted returns a machine whose plugin is a shell script, and on whose node is a pod.
func scripted(t *testing.T, script string) *machine {
	t.Helper()
	g := NewWithT(t)
	dir := t.TempDir()
	binary := clusters.Binary{Path: filepath.Join(dir, "plugin")}
	g.Expect(os.WriteFile(binary.Path, []byte("#!/bin/sh\n"+script+"\n"), 0o700)).To(Succeed())
	installed, err := install(clusters.Site{Binary: binary, Dir: dir, Log: io.Discard, Node: "node"}, new(nvml.Library))
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { g.Expect(installed.Close()).To(Succeed()) })
	m := installed.(*machine)
	m.setPod("first")
	close(m.hasPod)
	return m
}

func (m *machine) setPod(uid types.UID) { m.change(func() { m.pod = uid }) }

func TestPluginLivesAsLongAsItsPod(t *testing.T) {
	g, m, driver := NewWithT(t), scripted(t, "exec sleep 600"), gpu.NewDriver(gpu.T4("node", 1)...)
	g.Expect(m.Start(t.Context())).To(Succeed())
	g.Expect(m.SetDriver(driver.Install())).To(Succeed())
	g.Expect(m.plugin.Pid()).To(BeZero(), "before the driver is loaded")

	g.Expect(m.SetDriver(driver.Load())).To(Succeed())
	first := m.plugin.Pid()
	g.Expect(first).NotTo(BeZero())
	g.Expect(m.SetDriver(driver.Ready())).To(Succeed())
	g.Expect(m.plugin.Pid()).To(Equal(first), "GPUs that appear must not restart it")

	m.setPod("second")
	g.Expect(m.plugin.Pid()).NotTo(BeElementOf(0, first), "in a new pod")
	m.setPod("")
	g.Expect(m.plugin.Pid()).To(BeZero(), "with no pod")

	m.Stop()
	m.setPod("third")
	g.Expect(m.plugin.Pid()).To(BeZero(), "while stopped")
	g.Expect(m.Start(t.Context())).To(Succeed())
	g.Expect(m.plugin.Pid()).NotTo(BeZero())
	g.Expect(m.Err()).NotTo(HaveOccurred())

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	g.Expect(m.Ping(ctx)).NotTo(Succeed(), "a process that serves nothing")
}

func TestNewPodDoesNotHideACrash(t *testing.T) {
	g, m := NewWithT(t), scripted(t, "echo no luck; exit 3")
	g.Expect(m.Start(t.Context())).To(Succeed())
	g.Expect(m.SetDriver(gpu.NewDriver().Load())).To(Succeed())
	g.Eventually(m.Err, time.Minute).Should(HaveOccurred())
	m.setPod("second")
	g.Expect(m.Err()).To(MatchError(And(ContainSubstring("exit status 3"), ContainSubstring("no luck"))))
}

func TestCheckTriesAndNamesTheWayOut(t *testing.T) {
	g := NewWithT(t)
	if runtime.GOOS != "linux" {
		g.Expect(Subject().Check(t.Context())).To(MatchError(ContainSubstring("Linux only")))
		return
	}
	if draplugin.Available() != nil {
		g.Expect(Subject().Check(t.Context())).To(MatchError(ContainSubstring("CGO_ENABLED=1")))
		return
	}
	long := filepath.Join(t.TempDir(), strings.Repeat("too-long-for-a-socket-", 6))
	g.Expect(os.Mkdir(long, 0o700)).To(Succeed())
	t.Setenv("TMPDIR", long)
	g.Expect(Subject().Check(t.Context())).To(Succeed())
	t.Setenv("CC", "no-such-compiler")
	g.Expect(Subject().Check(t.Context())).To(MatchError(ContainSubstring("install gcc or clang")))
}
