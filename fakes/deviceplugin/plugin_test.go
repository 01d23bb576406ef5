package deviceplugin_test

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	api "k8s.io/kubelet/pkg/apis/deviceplugin/v1beta1"

	"github.com/wedge-k8s/wedge/fakes/deviceplugin"
	"github.com/wedge-k8s/wedge/fakes/gpu"
)

type registry struct {
	api.UnimplementedRegistrationServer
	requests chan *api.RegisterRequest
}

func (r registry) Register(_ context.Context, request *api.RegisterRequest) (*api.Empty, error) {
	r.requests <- request
	return &api.Empty{}, nil
}

func TestPluginOffersTheDriversUsableInstances(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir, err := os.MkdirTemp("", "") // The test's own folder is too long for a socket on macOS.
	check(err)
	defer os.RemoveAll(dir)
	cards := gpu.A30("test", 2)
	options := deviceplugin.Options{Dir: dir, Driver: gpu.NewDriver(cards...).Ready().Lose(cards[1].UUID), Profile: "1g.6gb"}
	if _, err := deviceplugin.Register(t.Context(), options); err == nil || !strings.Contains(err.Error(), deviceplugin.KubeletSocket) {
		t.Fatalf("got %v, want the missing kubelet's socket named", err)
	}

	listener, err := net.Listen("unix", filepath.Join(dir, deviceplugin.KubeletSocket))
	check(err)
	kubelet, requests := grpc.NewServer(), make(chan *api.RegisterRequest, 1)
	api.RegisterRegistrationServer(kubelet, registry{requests: requests})
	go func() { _ = kubelet.Serve(listener) }()
	defer kubelet.Stop()
	plugin, err := deviceplugin.Register(t.Context(), options)
	check(err)
	defer plugin.Close()
	request := <-requests
	if request.GetResourceName() != "nvidia.com/mig-1g.6gb" {
		t.Errorf("it registered %q", request.GetResourceName())
	}

	conn, err := grpc.NewClient("unix:"+filepath.Join(dir, request.GetEndpoint()), grpc.WithTransportCredentials(insecure.NewCredentials()))
	check(err)
	defer conn.Close()
	client := api.NewDevicePluginClient(conn)
	stream, err := client.ListAndWatch(t.Context(), &api.Empty{})
	check(err)
	list, err := stream.Recv()
	check(err)
	if len(list.GetDevices()) != 4 || list.GetDevices()[0].GetHealth() != api.Healthy {
		t.Errorf("got %v, want the four of the card that is not lost", list)
	}
	for id, want := range map[string]codes.Code{cards[0].Instances[0].UUID: codes.OK, cards[1].Instances[0].UUID: codes.NotFound} {
		_, err := client.Allocate(t.Context(), &api.AllocateRequest{ContainerRequests: []*api.ContainerAllocateRequest{{DevicesIds: []string{id}}}})
		if status.Code(err) != want {
			t.Errorf("allocating %s: got %v, want %s", id, err, want)
		}
	}
}
