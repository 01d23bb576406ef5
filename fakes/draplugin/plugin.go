//go:build cgo

package draplugin

import (
	"context"
	"errors"
	"fmt"
	"log"

	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/dynamic-resource-allocation/kubeletplugin"
)

// plugin answers the kubelet. A fake GPU needs no preparing, so it only confirms what was allocated.
type plugin struct {
	logger *log.Logger
	fail   func(error)
}

func (*plugin) PrepareResourceClaims(_ context.Context, claims []*resourcev1.ResourceClaim) (map[types.UID]kubeletplugin.PrepareResult, error) {
	results := map[types.UID]kubeletplugin.PrepareResult{}
	for _, claim := range claims {
		var result kubeletplugin.PrepareResult
		for _, given := range claim.Status.Allocation.Devices.Results {
			if given.Driver == Driver {
				result.Devices = append(result.Devices, kubeletplugin.Device{Requests: []string{given.Request}, PoolName: given.Pool, DeviceName: given.Device})
			}
		}
		results[claim.UID] = result
	}
	return results, nil
}

func (*plugin) UnprepareResourceClaims(_ context.Context, claims []kubeletplugin.NamespacedObject) (map[types.UID]error, error) {
	results := map[types.UID]error{}
	for _, claim := range claims {
		results[claim.UID] = nil
	}
	return results, nil
}

func (p *plugin) HandleError(_ context.Context, err error, message string) {
	err = fmt.Errorf("%s: %w", message, err)
	if errors.Is(err, kubeletplugin.ErrRecoverable) {
		p.logger.Print(err)
	} else {
		p.fail(err)
	}
}

func (*plugin) WatchHealthStatus(context.Context, chan<- kubeletplugin.DeviceHealthReport) error {
	return kubeletplugin.ErrHealthNotSupported
}
