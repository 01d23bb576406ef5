package nvidiadra

import (
	"context"
	"errors"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"github.com/wedge-k8s/wedge/fakes/kubelet"
)

// runKubelet has the fake kubelet tend this node. The plugin's pod is Running
// once its process is, and every other pod stays Pending.
func (m *machine) runKubelet(ctx context.Context, config *rest.Config) {
	announce := sync.OnceFunc(func() { close(m.hasPod) })
	err := kubelet.Kubelet{
		Namespace: m.Node(),
		Nodes:     func(node *corev1.Node) (bool, error) { return node.Name == m.Node(), nil },
		Wake:      m.changed,
		// This comes before any write, so a deleted pod's process is gone before the pod is.
		Sync: func(pods []*corev1.Pod) {
			var chosen types.UID
			m.change(func() {
				chosen = choosePluginPod(pods, m.pod)
				m.pod = chosen
			})
			if chosen != "" {
				announce()
			}
		},
		Rules: []kubelet.Rule{{When: m.runsPluginOf}, {Phase: corev1.PodPending}},
	}.Run(ctx, config)
	m.change(func() { m.failure = errors.Join(m.failure, err) })
}

func (m *machine) runsPluginOf(pod *corev1.Pod) (bool, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return pod.UID == m.running, nil
}

// choosePluginPod returns the pod to run. It stays with the current one while it can.
func choosePluginPod(pods []*corev1.Pod, current types.UID) (chosen types.UID) {
	for _, pod := range pods {
		isPlugin := pod.Labels["nvidia-dra-driver-gpu-component"] == "kubelet-plugin"
		if isPlugin && pod.DeletionTimestamp == nil && (chosen == "" || pod.UID == current) {
			chosen = pod.UID
		}
	}
	return chosen
}
