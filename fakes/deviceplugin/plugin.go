// Package deviceplugin is a kubelet's device plugin for the MIG instances of a
// modelled GPU driver.
package deviceplugin

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	pluginapi "k8s.io/kubelet/pkg/apis/deviceplugin/v1beta1"

	"github.com/wedge-k8s/wedge/fakes/gpu"
)

const (
	// KubeletSocket is the name of the kubelet's socket in its folder of device plugins.
	KubeletSocket = "kubelet.sock"
	ownSocket     = "mig.sock"
)

// Options describe a plugin.
type Options struct {
	// Dir is the kubelet's folder of device plugins.
	Dir string
	// Driver has the devices, and Profile says which of them to offer, such as "1g.6gb".
	Driver  gpu.Driver
	Profile string
	// Listen, if set, opens the plugin's Unix socket in place of [net.Listen].
	Listen func(path string) (net.Listener, error)
}

// Resource returns the name by which pods ask for a MIG profile.
func Resource(profile string) string { return "nvidia.com/mig-" + profile }

// Plugin is a plugin that has registered.
type Plugin struct{ server *grpc.Server }

// Register serves a plugin and registers it with a kubelet that is listening.
// A kubelet forgets its plugins when it starts, so each start needs a new one.
func Register(ctx context.Context, options Options) (*Plugin, error) {
	listen := options.Listen
	if listen == nil {
		listen = func(path string) (net.Listener, error) { return net.Listen("unix", path) }
	}
	path := filepath.Join(options.Dir, ownSocket)
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	listener, err := listen(path)
	if err != nil {
		return nil, fmt.Errorf("starting the device plugin: %w", err)
	}
	s := &service{}
	for _, instance := range options.Driver.Instances(options.Profile) {
		s.devices = append(s.devices, instance.UUID)
	}
	p := &Plugin{server: grpc.NewServer()}
	pluginapi.RegisterDevicePluginServer(p.server, s)
	go func() { _ = p.server.Serve(listener) }() // It returns only when Close is called.
	if err := announce(ctx, options); err != nil {
		p.Close()
		return nil, fmt.Errorf("registering the device plugin: %w", err)
	}
	return p, nil
}

func announce(ctx context.Context, options Options) error {
	conn, err := grpc.NewClient("unix:"+filepath.Join(options.Dir, KubeletSocket), grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		return err
	}
	defer conn.Close()
	_, err = pluginapi.NewRegistrationClient(conn).Register(ctx, &pluginapi.RegisterRequest{
		Version: pluginapi.Version, Endpoint: ownSocket, ResourceName: Resource(options.Profile),
	})
	return err
}

// Close stops the plugin.
func (p *Plugin) Close() { p.server.Stop() }

type service struct {
	pluginapi.UnimplementedDevicePluginServer
	devices []string
}

func (*service) GetDevicePluginOptions(context.Context, *pluginapi.Empty) (*pluginapi.DevicePluginOptions, error) {
	return &pluginapi.DevicePluginOptions{}, nil
}

func (s *service) ListAndWatch(_ *pluginapi.Empty, stream pluginapi.DevicePlugin_ListAndWatchServer) error {
	list := &pluginapi.ListAndWatchResponse{}
	for _, id := range s.devices {
		list.Devices = append(list.Devices, &pluginapi.Device{ID: id, Health: pluginapi.Healthy})
	}
	if err := stream.Send(list); err != nil {
		return err
	}
	// The kubelet takes the end of the stream for the plugin's death.
	<-stream.Context().Done()
	return nil
}

func (s *service) Allocate(_ context.Context, request *pluginapi.AllocateRequest) (*pluginapi.AllocateResponse, error) {
	response := &pluginapi.AllocateResponse{}
	for _, container := range request.GetContainerRequests() {
		for _, id := range container.GetDevicesIds() {
			if !slices.Contains(s.devices, id) {
				return nil, status.Errorf(codes.NotFound, "there is no device %q", id)
			}
		}
		response.ContainerResponses = append(response.ContainerResponses, &pluginapi.ContainerAllocateResponse{
			Envs: map[string]string{"NVIDIA_VISIBLE_DEVICES": strings.Join(container.GetDevicesIds(), ",")},
		})
	}
	return response, nil
}
