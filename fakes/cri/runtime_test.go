package cri_test

import (
	"net"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	api "k8s.io/cri-api/pkg/apis/runtime/v1"

	"github.com/wedge-k8s/wedge/fakes/cri"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type bench struct {
	*testing.T
	api.RuntimeServiceClient
	runtime *cri.Runtime
}

func newBench(t *testing.T) bench {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	runtime := cri.Serve(listener)
	t.Cleanup(runtime.Close)
	conn := must(grpc.NewClient(listener.Addr().String(), grpc.WithTransportCredentials(insecure.NewCredentials())))
	t.Cleanup(func() { _ = conn.Close() })
	return bench{t, api.NewRuntimeServiceClient(conn), runtime}
}

// runPod starts a sandbox with one container, both labelled with the pod's name.
func (b bench) runPod(name string) (sandbox, container string) {
	labels := map[string]string{"pod": name}
	sandbox = must(b.RunPodSandbox(b.Context(), &api.RunPodSandboxRequest{
		Config: &api.PodSandboxConfig{LogDirectory: "/logs/" + name, Labels: labels},
	})).GetPodSandboxId()
	container = must(b.CreateContainer(b.Context(), &api.CreateContainerRequest{
		PodSandboxId: sandbox, Config: &api.ContainerConfig{LogPath: "main/0.log", Labels: labels},
	})).GetContainerId()
	must(b.StartContainer(b.Context(), &api.StartContainerRequest{ContainerId: container}))
	return sandbox, container
}

func (b bench) status(container string) *api.ContainerStatus {
	return must(b.ContainerStatus(b.Context(), &api.ContainerStatusRequest{ContainerId: container})).GetStatus()
}

func TestEveryContainerHasALogPath(t *testing.T) {
	b := newBench(t)
	sandbox, container := b.runPod("a")
	if got := b.status(container).GetLogPath(); got != "/logs/a/main/0.log" {
		t.Errorf("the log is at %q", got)
	}
	if _, err := b.CreateContainer(t.Context(), &api.CreateContainerRequest{PodSandboxId: sandbox}); status.Code(err) != codes.InvalidArgument {
		t.Errorf("a container without a log path: %v", err)
	}
	if _, err := b.RunPodSandbox(t.Context(), &api.RunPodSandboxRequest{}); status.Code(err) != codes.InvalidArgument {
		t.Errorf("a sandbox without a log folder: %v", err)
	}
}

func TestRebootEndsWhatRanAndRemembersIt(t *testing.T) {
	b := newBench(t)
	sandbox, running := b.runPod("a")
	_, stopped := b.runPod("b")
	must(b.StopContainer(t.Context(), &api.StopContainerRequest{ContainerId: stopped}))
	b.runtime.Reboot()
	for container, code := range map[string]int32{running: 255, stopped: 0} {
		if got := b.status(container); got.GetState() != api.ContainerState_CONTAINER_EXITED || got.GetExitCode() != code {
			t.Errorf("got %v, want it exited with %d", got, code)
		}
	}
	box := must(b.PodSandboxStatus(t.Context(), &api.PodSandboxStatusRequest{PodSandboxId: sandbox})).GetStatus()
	if box.GetState() != api.PodSandboxState_SANDBOX_NOTREADY {
		t.Errorf("the sandbox is %s", box.GetState())
	}
	if _, err := b.StartContainer(t.Context(), &api.StartContainerRequest{ContainerId: running}); status.Code(err) != codes.FailedPrecondition {
		t.Errorf("starting an exited container: %v", err)
	}
	must(b.RemovePodSandbox(t.Context(), &api.RemovePodSandboxRequest{PodSandboxId: sandbox}))
	if _, err := b.ContainerStatus(t.Context(), &api.ContainerStatusRequest{ContainerId: running}); status.Code(err) != codes.NotFound {
		t.Errorf("the container of a removed sandbox: %v", err)
	}
}

func TestListsAreFiltered(t *testing.T) {
	b := newBench(t)
	sandbox, container := b.runPod("a")
	stopped, _ := b.runPod("b")
	must(b.StopPodSandbox(t.Context(), &api.StopPodSandboxRequest{PodSandboxId: stopped}))
	labels := map[string]string{"pod": "a"}
	for _, filter := range []*api.ContainerFilter{
		{Id: container}, {PodSandboxId: sandbox}, {LabelSelector: labels},
		{State: &api.ContainerStateValue{State: api.ContainerState_CONTAINER_RUNNING}},
	} {
		if got := must(b.ListContainers(t.Context(), &api.ListContainersRequest{Filter: filter})).GetContainers(); len(got) != 1 || got[0].GetId() != container {
			t.Errorf("%v gave %v", filter, got)
		}
	}
	for _, filter := range []*api.PodSandboxFilter{
		{Id: sandbox}, {LabelSelector: labels}, {State: &api.PodSandboxStateValue{State: api.PodSandboxState_SANDBOX_READY}},
	} {
		if got := must(b.ListPodSandbox(t.Context(), &api.ListPodSandboxRequest{Filter: filter})).GetItems(); len(got) != 1 || got[0].GetId() != sandbox {
			t.Errorf("%v gave %v", filter, got)
		}
	}
	if got := must(b.ListContainers(t.Context(), &api.ListContainersRequest{})).GetContainers(); len(got) != 2 {
		t.Errorf("no filter gave %v", got)
	}
}
