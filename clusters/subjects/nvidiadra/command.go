package nvidiadra

import (
	"context"
	"path/filepath"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	registration "k8s.io/kubelet/pkg/apis/pluginregistration/v1"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/fakes/draplugin"
)

// folders are the paths that the plugin is given.
type folders struct{ kubeconfig, driver, registry, plugins, cdi string }

// arguments replace each of NVIDIA's defaults that names a folder of the host.
// They are flags, so that a version that lacks one fails and does not fall back.
func arguments(f folders, node string, more []string) []string {
	return append([]string{
		"--kubeconfig=" + f.kubeconfig,
		"--node-name=" + node,
		"--container-driver-root=" + f.driver,
		"--kubelet-registrar-directory-path=" + f.registry,
		"--kubelet-plugins-directory-path=" + f.plugins,
		"--cdi-root=" + f.cdi,
		"--nvidia-cdi-hook-path=/bin/true",
		"--image-name=none",
	}, more...)
}

// harmlessEnv overrides what, inherited, could open a port on every interface or reach for the host's PCI devices.
func harmlessEnv() []string { return []string{"HEALTHCHECK_PORT=-1", "FEATURE_GATES="} }

// tellCount puts it on the timeline that the plugin has counted so many of a machine's cards.
func tellCount(ctx context.Context, site clusters.Site, gpus, cards int) {
	act := "counts-some-gpus"
	switch gpus {
	case 0:
		act = "counts-no-gpus"
	case cards:
		act = "counts-all-gpus"
	}
	// The plugin gets its answer, whatever a schedule does to the record of it.
	_ = site.Act(ctx, name, act, func() error { return nil })
}

func ping(ctx context.Context, registry string) error {
	conn, err := grpc.NewClient("unix:"+filepath.Join(registry, draplugin.Driver+"-reg.sock"), grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		return err
	}
	defer conn.Close()
	_, err = registration.NewRegistrationClient(conn).GetInfo(ctx, &registration.InfoRequest{})
	return err
}
