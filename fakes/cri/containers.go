package cri

import (
	"context"
	"path"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"
)

const exitKilled = 137

type container struct {
	sandbox                    string
	config                     *runtimeapi.ContainerConfig
	log                        string
	state                      runtimeapi.ContainerState
	created, started, finished int64
	exitCode                   int32
	reason                     string
}

func (c *container) exit(code int32, reason string) {
	if c.state != runtimeapi.ContainerState_CONTAINER_EXITED {
		c.state = runtimeapi.ContainerState_CONTAINER_EXITED
		c.finished = now()
		c.exitCode = code
		c.reason = reason
	}
}

func noContainer(id string) error {
	return status.Errorf(codes.NotFound, "there is no container %q", id)
}

func (s *service) CreateContainer(_ context.Context, request *runtimeapi.CreateContainerRequest) (*runtimeapi.CreateContainerResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	box := s.sandboxes[request.GetPodSandboxId()]
	switch {
	case box == nil:
		return nil, status.Errorf(codes.NotFound, "there is no sandbox %q", request.GetPodSandboxId())
	case box.state != runtimeapi.PodSandboxState_SANDBOX_READY:
		return nil, status.Errorf(codes.FailedPrecondition, "the sandbox %q has stopped", request.GetPodSandboxId())
	case request.GetConfig().GetLogPath() == "":
		// With a container the kubelet removes every file that begins with its log's
		// path, which for an empty one is all of its working directory.
		return nil, status.Error(codes.InvalidArgument, "a container needs a log path")
	}
	id := newID()
	s.containers[id] = &container{
		sandbox: request.GetPodSandboxId(), config: request.GetConfig(), state: runtimeapi.ContainerState_CONTAINER_CREATED,
		created: now(), log: path.Join(box.config.GetLogDirectory(), request.GetConfig().GetLogPath()),
	}
	return &runtimeapi.CreateContainerResponse{ContainerId: id}, nil
}

func (s *service) StartContainer(_ context.Context, request *runtimeapi.StartContainerRequest) (*runtimeapi.StartContainerResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.containers[request.GetContainerId()]
	switch {
	case c == nil:
		return nil, noContainer(request.GetContainerId())
	case c.state != runtimeapi.ContainerState_CONTAINER_CREATED:
		return nil, status.Errorf(codes.FailedPrecondition, "the container %q is %s", request.GetContainerId(), c.state)
	}
	c.state = runtimeapi.ContainerState_CONTAINER_RUNNING
	c.started = now()
	return &runtimeapi.StartContainerResponse{}, nil
}

// StopContainer plays a program that ends cleanly as soon as it is asked to.
func (s *service) StopContainer(_ context.Context, request *runtimeapi.StopContainerRequest) (*runtimeapi.StopContainerResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if c := s.containers[request.GetContainerId()]; c != nil {
		c.exit(0, "Completed")
	}
	return &runtimeapi.StopContainerResponse{}, nil
}

func (s *service) RemoveContainer(_ context.Context, request *runtimeapi.RemoveContainerRequest) (*runtimeapi.RemoveContainerResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.containers, request.GetContainerId())
	return &runtimeapi.RemoveContainerResponse{}, nil
}

func (*service) ReopenContainerLog(context.Context, *runtimeapi.ReopenContainerLogRequest) (*runtimeapi.ReopenContainerLogResponse, error) {
	return &runtimeapi.ReopenContainerLogResponse{}, nil
}

func (s *service) ContainerStatus(_ context.Context, request *runtimeapi.ContainerStatusRequest) (*runtimeapi.ContainerStatusResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	id := request.GetContainerId()
	c := s.containers[id]
	if c == nil {
		return nil, noContainer(id)
	}
	return &runtimeapi.ContainerStatusResponse{Status: &runtimeapi.ContainerStatus{
		Id: id, Metadata: c.config.GetMetadata(), State: c.state, ExitCode: c.exitCode, Reason: c.reason,
		CreatedAt: c.created, StartedAt: c.started, FinishedAt: c.finished,
		Image: c.config.GetImage(), ImageRef: c.config.GetImage().GetImage(), LogPath: c.log,
		Labels: c.config.GetLabels(), Annotations: c.config.GetAnnotations(), Mounts: c.config.GetMounts(),
	}}, nil
}

func (s *service) ListContainers(_ context.Context, request *runtimeapi.ListContainersRequest) (*runtimeapi.ListContainersResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	filter, response := request.GetFilter(), &runtimeapi.ListContainersResponse{}
	for id, c := range s.containers {
		if fits(filter.GetId(), id) && fits(filter.GetPodSandboxId(), c.sandbox) && hasLabels(filter.GetLabelSelector(), c.config.GetLabels()) &&
			(filter.GetState() == nil || filter.GetState().GetState() == c.state) {
			response.Containers = append(response.Containers, &runtimeapi.Container{
				Id: id, PodSandboxId: c.sandbox, Metadata: c.config.GetMetadata(), State: c.state, CreatedAt: c.created,
				Image: c.config.GetImage(), ImageRef: c.config.GetImage().GetImage(),
				Labels: c.config.GetLabels(), Annotations: c.config.GetAnnotations(),
			})
		}
	}
	return response, nil
}
