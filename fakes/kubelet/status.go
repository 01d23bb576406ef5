package kubelet

import (
	"cmp"
	"context"
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
)

// state is what a pod and its containers have come to.
type state struct {
	phase    corev1.PodPhase
	exitCode int32
	reason   string
}

// report patches a pod's status. As in a real kubelet's patch, the UID keeps it
// from a later pod of the same name, and other writers' conditions stay.
func report(ctx context.Context, api corev1client.PodInterface, pod *corev1.Pod, s state) error {
	patch, err := json.Marshal(struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
		Status   corev1.PodStatus  `json:"status"`
	}{metav1.ObjectMeta{UID: pod.UID}, s.status(pod, metav1.Now())})
	if err != nil {
		return err
	}
	_, err = api.Patch(ctx, pod.Name, types.StrategicMergePatchType, patch, metav1.PatchOptions{}, "status")
	return ignoreGone(err)
}

func (s state) status(pod *corev1.Pod, now metav1.Time) corev1.PodStatus {
	started := cmp.Or(pod.Status.StartTime, &now)
	status := corev1.PodStatus{Phase: s.phase, Reason: s.reason, StartTime: started}

	ready := corev1.PodCondition{Status: corev1.ConditionTrue, LastTransitionTime: now}
	switch s.phase {
	case corev1.PodSucceeded:
		ready.Status = corev1.ConditionFalse
		ready.Reason = "PodCompleted"
	case corev1.PodFailed:
		ready.Status = corev1.ConditionFalse
		ready.Reason = "PodFailed"
	}
	status.Conditions = []corev1.PodCondition{{Type: corev1.PodInitialized, Status: corev1.ConditionTrue, LastTransitionTime: *started}}
	for _, kind := range []corev1.PodConditionType{corev1.ContainersReady, corev1.PodReady} {
		ready.Type = kind
		status.Conditions = append(status.Conditions, ready)
	}

	for _, container := range pod.Spec.InitContainers {
		// A sidecar runs as long as the pod, and any other init container has completed.
		own := state{phase: corev1.PodSucceeded}
		if policy := container.RestartPolicy; policy != nil && *policy == corev1.ContainerRestartPolicyAlways && !isFinal(s.phase) {
			own = s
		}
		status.InitContainerStatuses = append(status.InitContainerStatuses, own.containerStatus(container, *started, now))
	}
	for _, container := range pod.Spec.Containers {
		status.ContainerStatuses = append(status.ContainerStatuses, s.containerStatus(container, *started, now))
	}
	return status
}

func (s state) containerStatus(container corev1.Container, started, now metav1.Time) corev1.ContainerStatus {
	running := s.phase == corev1.PodRunning
	status := corev1.ContainerStatus{Name: container.Name, Image: container.Image, Ready: running, Started: &running}
	if running {
		status.State.Running = &corev1.ContainerStateRunning{StartedAt: started}
		return status
	}
	reason := "Completed"
	if s.phase == corev1.PodFailed {
		reason = cmp.Or(s.reason, "Error")
	}
	status.State.Terminated = &corev1.ContainerStateTerminated{ExitCode: s.exitCode, Reason: reason, StartedAt: started, FinishedAt: now}
	return status
}
