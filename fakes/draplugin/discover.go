//go:build cgo

package draplugin

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/NVIDIA/go-nvlib/pkg/nvlib/device"
	"github.com/NVIDIA/go-nvml/pkg/nvml"
	resourcev1 "k8s.io/api/resource/v1"

	"github.com/wedge-k8s/wedge/internal/pause"
)

// discover lists the GPUs. With no retry it believes a driver that says there
// are none, which is the bug. With one it still believes a driver that has only some.
func discover(ctx context.Context, lib nvml.Interface, retry time.Duration, logger *log.Logger) ([]resourcev1.Device, error) {
	for {
		devices, err := list(lib)
		if err != nil || len(devices) > 0 || retry == 0 {
			return devices, err
		}
		logger.Printf("the driver has no GPU; asking again in %s", retry)
		if pause.For(ctx, retry) != nil {
			return nil, ctx.Err()
		}
	}
}

func list(lib nvml.Interface) (devices []resourcev1.Device, err error) {
	if ret := lib.Init(); ret != nvml.SUCCESS {
		return nil, fmt.Errorf("initializing NVML: %w", ret)
	}
	defer func() { _ = lib.Shutdown() }()
	err = device.New(lib).VisitDevices(func(i int, card device.Device) error {
		uuid, ret := card.GetUUID()
		if ret != nvml.SUCCESS {
			return fmt.Errorf("GPU %d's UUID: %w", i, ret)
		}
		name, ret := card.GetName()
		if ret != nvml.SUCCESS {
			return fmt.Errorf("GPU %d's name: %w", i, ret)
		}
		devices = append(devices, resourcev1.Device{
			Name: fmt.Sprintf("gpu-%d", i),
			Attributes: map[resourcev1.QualifiedName]resourcev1.DeviceAttribute{
				"type": {StringValue: new("gpu")}, "uuid": {StringValue: &uuid}, "productName": {StringValue: &name},
			},
		})
		return nil
	})
	return devices, err
}
