// Package nvidiadra is the subject nvidia-dra: NVIDIA's DRA kubelet plugin, or
// the stand-in for it, on a machine with a fake GPU driver.
package nvidiadra

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/internal/process"
	"github.com/wedge-k8s/wedge/clusters/internal/remote"
	"github.com/wedge-k8s/wedge/fakes/draplugin"
	"github.com/wedge-k8s/wedge/fakes/gpu"
	"github.com/wedge-k8s/wedge/fakes/nvml"
)

const (
	name    = "nvidia-dra"
	standIn = "nvidia-dra-stand-in"
)

// Machine is a GPU node whose plugin runs in a DaemonSet's pod. The subject's
// instances are machines.
//
// The plugin starts once Start has been called and the driver is loaded, for
// which NVIDIA's pod waits in an init container. So Start returns as soon as the
// node has that pod. Each time the plugin counts the GPUs, the timeline gets an
// act of the subject's: counts-no-gpus, counts-some-gpus or counts-all-gpus.
type Machine interface {
	clusters.Instance
	// Join adds the machine to the cluster with these cards and no driver, and
	// creates the plugin's DaemonSet. It comes before anything else. Connect
	// returns an actor's way to the API server.
	Join(ctx context.Context, cards []gpu.GPU, connect func(actor string) *rest.Config) error
	// Node returns the name of the machine's Node.
	Node() string
	// Image names an image that the machine has, of a program that runs until it is stopped.
	Image() string
	// Runs reports whether a pod of this machine has got as far as pods get here:
	// to Running under a real kubelet, and otherwise to being bound.
	Runs(*corev1.Pod) bool
	// SetDriver changes the state of the machine's GPU driver.
	SetDriver(gpu.Driver) error
	// Ping asks the plugin who it is, as a kubelet does.
	Ping(ctx context.Context) error
}

// Subject returns the subject. Its versions are the stand-in, and files and
// images of NVIDIA's gpu-kubelet-plugin.
func Subject() clusters.Subject {
	var c compiler
	with := func(install func(context.Context, clusters.Site, *nvml.Library) (Machine, error)) clusters.Subject {
		return clusters.Subject{
			Program: clusters.Program{Name: name, ImagePaths: []string{pluginPath}},
			PerNode: true,
			// NVIDIA's plugin watches its folder of CDI specifications.
			Inotify: 1,
			Helpers: remote.Helpers(map[string]func([]string) int{standIn: draplugin.Main, podHelper: runPluginPod}),
			Check:   c.check,
			Install: func(ctx context.Context, site clusters.Site) (clusters.Instance, error) {
				library, err := c.library(ctx)
				if err != nil {
					return nil, err
				}
				return install(ctx, site, library)
			},
		}
	}
	subject := with(func(_ context.Context, site clusters.Site, library *nvml.Library) (Machine, error) {
		return install(site, library)
	})
	subject.OnNode = new(with(installOnNode))
	return subject
}

// compiler compiles the fake NVML once for all trials.
type compiler struct {
	mu       sync.Mutex
	compiled *nvml.Library
}

func (c *compiler) library(ctx context.Context) (_ *nvml.Library, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.compiled == nil {
		c.compiled, err = nvml.Compile(ctx)
	}
	return c.compiled, err
}

// check has the stand-in list a GPU through the fake library.
func (c *compiler) check(ctx context.Context) error {
	// Elsewhere the stand-in's calls do not reach a library that it has loaded with dlopen.
	if runtime.GOOS != "linux" {
		return fmt.Errorf("the fake GPU driver works on Linux only, not on %s; run wedge in a Linux virtual machine or container", runtime.GOOS)
	}
	if err := draplugin.Available(); err != nil {
		return err
	}
	library, err := c.library(ctx)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "wedge-brief-gpu-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	root, err := library.Serve(dir, nil)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.Set(gpu.NewDriver(gpu.T4("check", 1)...).Ready()); err != nil {
		return err
	}
	cmd, err := process.Helper(standIn, "--list", "--container-driver-root="+dir)
	if err != nil {
		return err
	}
	listed, err := process.Output(ctx, cmd)
	if err != nil {
		return fmt.Errorf("the fake NVML does not load; it needs a dynamically linked wedge, and a TMPDIR that is not mounted noexec: %w", err)
	}
	if gpus := len(strings.Fields(string(listed))); gpus != 1 {
		return fmt.Errorf("the stand-in lists %d GPUs where the fake driver has 1; unset LD_PRELOAD if it names another NVML", gpus)
	}
	return nil
}
