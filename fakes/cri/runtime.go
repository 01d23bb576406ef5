// Package cri is a container runtime that runs nothing. It keeps the books of
// sandboxes and containers as a kubelet expects, and has every image.
package cri

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"net"
	"sync"
	"time"

	"google.golang.org/grpc"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"
)

// exitPowerCut is the exit code that containerd reports for what it finds dead after a reboot.
const exitPowerCut = 255

// Runtime is a running fake runtime.
type Runtime struct {
	server  *grpc.Server
	service *service
}

// Serve serves the runtime and image services on the listener.
func Serve(listener net.Listener) *Runtime {
	r := &Runtime{
		server:  grpc.NewServer(),
		service: &service{sandboxes: map[string]*sandbox{}, containers: map[string]*container{}},
	}
	runtimeapi.RegisterRuntimeServiceServer(r.server, r.service)
	runtimeapi.RegisterImageServiceServer(r.server, images{})
	go func() { _ = r.server.Serve(listener) }() // It returns only when Close is called.
	return r
}

// Reboot ends every sandbox and container, and remembers them as ended.
func (r *Runtime) Reboot() {
	r.service.mu.Lock()
	defer r.service.mu.Unlock()
	for id := range r.service.sandboxes {
		r.service.stopSandbox(id, exitPowerCut, "Unknown")
	}
}

// Close stops serving.
func (r *Runtime) Close() { r.server.Stop() }

// service answers with new messages only, since gRPC encodes them outside the lock.
type service struct {
	runtimeapi.UnimplementedRuntimeServiceServer

	mu         sync.Mutex
	sandboxes  map[string]*sandbox
	containers map[string]*container
	addresses  int
}

func (*service) Version(context.Context, *runtimeapi.VersionRequest) (*runtimeapi.VersionResponse, error) {
	return &runtimeapi.VersionResponse{Version: "0.1.0", RuntimeName: "fake", RuntimeVersion: "1.0.0", RuntimeApiVersion: "v1"}, nil
}

func (*service) Status(context.Context, *runtimeapi.StatusRequest) (*runtimeapi.StatusResponse, error) {
	return &runtimeapi.StatusResponse{Status: &runtimeapi.RuntimeStatus{Conditions: []*runtimeapi.RuntimeCondition{
		{Type: runtimeapi.RuntimeReady, Status: true},
		{Type: runtimeapi.NetworkReady, Status: true},
	}}}, nil
}

func (*service) RuntimeConfig(context.Context, *runtimeapi.RuntimeConfigRequest) (*runtimeapi.RuntimeConfigResponse, error) {
	return &runtimeapi.RuntimeConfigResponse{Linux: &runtimeapi.LinuxRuntimeConfiguration{CgroupDriver: runtimeapi.CgroupDriver_CGROUPFS}}, nil
}

// ListContainerStats has nothing to say, since nothing runs. The kubelet asks on behalf of its evictions.
func (*service) ListContainerStats(context.Context, *runtimeapi.ListContainerStatsRequest) (*runtimeapi.ListContainerStatsResponse, error) {
	return &runtimeapi.ListContainerStatsResponse{}, nil
}

func newID() string {
	var id [16]byte
	_, _ = rand.Read(id[:])
	return hex.EncodeToString(id[:])
}

func now() int64 { return time.Now().UnixNano() }

// fits reports whether a value passes one field of a filter.
func fits(wanted, value string) bool { return wanted == "" || wanted == value }

func hasLabels(wanted, labels map[string]string) bool {
	for key, value := range wanted {
		if got, ok := labels[key]; !ok || got != value {
			return false
		}
	}
	return true
}
