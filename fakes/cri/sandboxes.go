package cri

import (
	"context"
	"fmt"
	"path"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"
)

type sandbox struct {
	config  *runtimeapi.PodSandboxConfig
	state   runtimeapi.PodSandboxState
	created int64
	address string
}

func (s *service) RunPodSandbox(_ context.Context, request *runtimeapi.RunPodSandboxRequest) (*runtimeapi.RunPodSandboxResponse, error) {
	if !path.IsAbs(request.GetConfig().GetLogDirectory()) {
		return nil, status.Error(codes.InvalidArgument, "a sandbox needs the absolute path of a log folder")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.addresses++
	id := newID()
	s.sandboxes[id] = &sandbox{
		config: request.GetConfig(), state: runtimeapi.PodSandboxState_SANDBOX_READY, created: now(),
		address: fmt.Sprintf("10.244.%d.%d", s.addresses/250%256, s.addresses%250+1),
	}
	return &runtimeapi.RunPodSandboxResponse{PodSandboxId: id}, nil
}

func (s *service) StopPodSandbox(_ context.Context, request *runtimeapi.StopPodSandboxRequest) (*runtimeapi.StopPodSandboxResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stopSandbox(request.GetPodSandboxId(), exitKilled, "Error")
	return &runtimeapi.StopPodSandboxResponse{}, nil
}

// stopSandbox ends a sandbox and its containers. The caller holds the lock.
func (s *service) stopSandbox(id string, exitCode int32, reason string) {
	if box := s.sandboxes[id]; box != nil {
		box.state = runtimeapi.PodSandboxState_SANDBOX_NOTREADY
		box.address = ""
	}
	for _, c := range s.containers {
		if c.sandbox == id {
			c.exit(exitCode, reason)
		}
	}
}

func (s *service) RemovePodSandbox(_ context.Context, request *runtimeapi.RemovePodSandboxRequest) (*runtimeapi.RemovePodSandboxResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.sandboxes, request.GetPodSandboxId())
	for id, c := range s.containers {
		if c.sandbox == request.GetPodSandboxId() {
			delete(s.containers, id)
		}
	}
	return &runtimeapi.RemovePodSandboxResponse{}, nil
}

func (s *service) PodSandboxStatus(_ context.Context, request *runtimeapi.PodSandboxStatusRequest) (*runtimeapi.PodSandboxStatusResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	id := request.GetPodSandboxId()
	box := s.sandboxes[id]
	if box == nil {
		return nil, status.Errorf(codes.NotFound, "there is no sandbox %q", id)
	}
	return &runtimeapi.PodSandboxStatusResponse{Status: &runtimeapi.PodSandboxStatus{
		Id: id, Metadata: box.config.GetMetadata(), State: box.state, CreatedAt: box.created,
		Labels: box.config.GetLabels(), Annotations: box.config.GetAnnotations(),
		Network: &runtimeapi.PodSandboxNetworkStatus{Ip: box.address},
		// The kubelet replaces a sandbox whose namespaces are not those it asked for.
		Linux: &runtimeapi.LinuxPodSandboxStatus{Namespaces: &runtimeapi.Namespace{
			Options: box.config.GetLinux().GetSecurityContext().GetNamespaceOptions(),
		}},
	}}, nil
}

func (s *service) ListPodSandbox(_ context.Context, request *runtimeapi.ListPodSandboxRequest) (*runtimeapi.ListPodSandboxResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	filter, response := request.GetFilter(), &runtimeapi.ListPodSandboxResponse{}
	for id, box := range s.sandboxes {
		if fits(filter.GetId(), id) && hasLabels(filter.GetLabelSelector(), box.config.GetLabels()) &&
			(filter.GetState() == nil || filter.GetState().GetState() == box.state) {
			response.Items = append(response.Items, &runtimeapi.PodSandbox{
				Id: id, Metadata: box.config.GetMetadata(), State: box.state, CreatedAt: box.created,
				Labels: box.config.GetLabels(), Annotations: box.config.GetAnnotations(),
			})
		}
	}
	return response, nil
}
