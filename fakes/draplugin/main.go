//go:build cgo

package draplugin

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/NVIDIA/go-nvml/pkg/nvml"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/dynamic-resource-allocation/kubeletplugin"
	"k8s.io/dynamic-resource-allocation/resourceslice"

	_ "github.com/wedge-k8s/wedge/fakes/internal/nvmlfuncs" // Lets a program with go-nvml in it start.
)

// Available is nil, since this build has the stand-in.
func Available() error { return nil }

type options struct {
	kubeconfig, node               string
	driverRoot, registrar, plugins string
	retry                          time.Duration
	list                           bool
}

// Main runs the stand-in until it is told to end, and returns its exit status.
func Main(args []string) int {
	logger := log.New(os.Stderr, "stand-in: ", log.Lmicroseconds|log.Lmsgprefix)
	o, err := parse(args)
	if err != nil {
		logger.Print(err)
		return 2
	}
	logger.Print("this is wedge's own program, not NVIDIA's plugin")
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := run(ctx, o, logger); err != nil && !errors.Is(err, context.Canceled) {
		logger.Print(err)
		return 1
	}
	return 0
}

// parse gives no folder a default, so that the stand-in never meets the host's kubelet or driver by accident.
func parse(args []string) (o options, err error) {
	flags := flag.NewFlagSet("the stand-in for nvidia-dra", flag.ContinueOnError)
	flags.StringVar(&o.kubeconfig, "kubeconfig", "", "how to reach the cluster, unless from inside it")
	flags.StringVar(&o.node, "node-name", "", "the node to serve")
	flags.StringVar(&o.driverRoot, "container-driver-root", "", "the folder that holds libnvidia-ml.so.1")
	flags.StringVar(&o.registrar, "kubelet-registrar-directory-path", "", "where the kubelet looks for plugins")
	flags.StringVar(&o.plugins, "kubelet-plugins-directory-path", "", "where plugins keep their sockets")
	flags.DurationVar(&o.retry, "retry-interval", 0, "while there is no GPU, ask again this often; 0 asks once")
	flags.BoolVar(&o.list, "list", false, "print the GPUs' names and end")
	for _, name := range []string{"cdi-root", "image-name", "nvidia-cdi-hook-path"} {
		flags.String(name, "", "ignored; NVIDIA's plugin needs it")
	}
	switch err := flags.Parse(args); {
	case err != nil:
		return o, err
	case flags.NArg() > 0:
		return o, fmt.Errorf("%q is not a flag", flags.Arg(0))
	case o.retry < 0:
		return o, errors.New("--retry-interval is negative")
	case o.driverRoot == "":
		return o, errors.New("--container-driver-root is required")
	case !o.list && (o.node == "" || o.registrar == "" || o.plugins == ""):
		return o, errors.New("--node-name, --kubelet-registrar-directory-path and --kubelet-plugins-directory-path are required")
	}
	return o, nil
}

func run(ctx context.Context, o options, logger *log.Logger) error {
	lib := nvml.New(nvml.WithLibraryPath(filepath.Join(o.driverRoot, "libnvidia-ml.so.1")))
	devices, err := discover(ctx, lib, o.retry, logger)
	if err != nil {
		return err
	}
	if o.list {
		for _, device := range devices {
			fmt.Println(device.Name)
		}
		return nil
	}
	config, err := clientcmd.BuildConfigFromFlags("", o.kubeconfig)
	if err != nil {
		return err
	}
	client, err := kubernetes.NewForConfig(config)
	if err != nil {
		return err
	}
	dir := filepath.Join(o.plugins, Driver)
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	helper, err := kubeletplugin.Start(ctx, &plugin{logger: logger, fail: fail},
		kubeletplugin.DriverName(Driver), kubeletplugin.NodeName(o.node), kubeletplugin.KubeClient(client),
		kubeletplugin.RegistrarDirectoryPath(o.registrar), kubeletplugin.PluginDataDirectoryPath(dir),
		kubeletplugin.HealthService(false))
	if err != nil {
		return err
	}
	defer helper.Stop()
	logger.Printf("publishing %d GPUs", len(devices))
	pools := map[string]resourceslice.Pool{o.node: {Slices: []resourceslice.Slice{{Devices: devices}}}}
	if err := helper.PublishResources(ctx, resourceslice.DriverResources{Pools: pools}); err != nil {
		return err
	}
	<-ctx.Done()
	return context.Cause(ctx)
}
