//go:build cgo

package draplugin

import (
	"context"
	"errors"
	"io"
	"log"
	"strings"
	"testing"
	"time"

	gonvml "github.com/NVIDIA/go-nvml/pkg/nvml"
	resourcev1 "k8s.io/api/resource/v1"

	"github.com/wedge-k8s/wedge/fakes/gpu"
	"github.com/wedge-k8s/wedge/fakes/nvml"
)

func TestDiscover(t *testing.T) {
	cards := gpu.T4("node", 4)
	d := gpu.NewDriver(cards...)
	for _, c := range []struct {
		name  string
		retry time.Duration
		// looks is the driver's state at each look. All must be used.
		looks []gpu.Driver
		want  int
		err   string
	}{
		{name: "all at once", looks: []gpu.Driver{d.Ready()}, want: 4},
		{name: "none, believed", looks: []gpu.Driver{d.Load()}},
		{name: "none, retried", retry: 1, looks: []gpu.Driver{d.Load(), d.Load(), d.Ready()}, want: 4},
		{name: "some end the retry", retry: 1, looks: []gpu.Driver{d.Load(), d.Bind(1)}, want: 1},
		{name: "not loaded", retry: 1, looks: []gpu.Driver{d.Install()}, err: "DRIVER_NOT_LOADED"},
		{name: "one lost", looks: []gpu.Driver{d.Ready().Lose(cards[0].UUID)}, err: "GPU_IS_LOST"},
	} {
		look := -1
		lib := nvml.Mock(func() gpu.Driver { return c.looks[look] })
		initialize := lib.InitFunc
		lib.InitFunc = func() gonvml.Return { look++; return initialize() }
		devices, err := discover(t.Context(), lib, c.retry, log.New(io.Discard, "", 0))
		if len(devices) != c.want || look != len(c.looks)-1 || (err == nil) != (c.err == "") || err != nil && !strings.Contains(err.Error(), c.err) {
			t.Errorf("%s: %d devices after %d looks, error %v", c.name, len(devices), look+1, err)
		}
	}
}

func TestRetryEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := discover(ctx, nvml.Mock(gpu.NewDriver().Load), time.Hour, log.New(io.Discard, "", 0)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestParseRefuses(t *testing.T) {
	for args, want := range map[string]string{
		"--list":                    "--container-driver-root is required",
		"--container-driver-root=d": "--node-name",
		"--retry-interval=-1s":      "negative",
		"--list stray":              `"stray" is not a flag`,
	} {
		if _, err := parse(strings.Fields(args)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", args, err, want)
		}
	}
}

func TestPrepareConfirmsOnlyItsOwnDevices(t *testing.T) {
	claim := &resourcev1.ResourceClaim{}
	claim.UID, claim.Status.Allocation = "u", &resourcev1.AllocationResult{}
	claim.Status.Allocation.Devices.Results = []resourcev1.DeviceRequestAllocationResult{
		{Driver: "nic.example.com", Device: "nic-0"}, {Driver: Driver, Device: "gpu-1"},
	}
	results, err := new(plugin).PrepareResourceClaims(t.Context(), []*resourcev1.ResourceClaim{claim})
	if devices := results["u"].Devices; err != nil || len(devices) != 1 || devices[0].DeviceName != "gpu-1" {
		t.Errorf("prepared %v, error %v", results, err)
	}
}
