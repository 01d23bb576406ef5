package kind

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
)

// realLabel tells kind's nodes from the Node objects that scenarios make up.
const realLabel = "wedge-k8s.github.io/real"

// settle makes of the cluster that kubeadm left one on which trials can run.
func (c *Cluster) settle(ctx context.Context, without []string) error {
	// kubeadm insists on seeing a scheduler come up, so it can only be taken away afterwards.
	if slices.Contains(without, scheduler) {
		const script = `rm /etc/kubernetes/manifests/kube-scheduler.yaml; while pgrep -x kube-scheduler; do sleep 0.2; done`
		if _, err := c.ControlPlane().Shell(ctx, script); err != nil {
			return fmt.Errorf("ending the cluster's own scheduler: %w", err)
		}
	}
	// Otherwise made-up nodes would get pods that never start, and an autoscaler
	// would add those pods' requests to the ones that a scenario has chosen.
	daemonSets := c.api.AppsV1().DaemonSets(metav1.NamespaceSystem)
	list, err := daemonSets.List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	for _, set := range list.Items {
		patch := fmt.Appendf(nil, `{"spec":{"updateStrategy":{"type":"OnDelete","rollingUpdate":null},"template":{"spec":{"nodeSelector":{%q:"true"}}}}}`, realLabel)
		if _, err := daemonSets.Patch(ctx, set.Name, types.MergePatchType, patch, metav1.PatchOptions{}); err != nil {
			return err
		}
	}
	if slices.Contains(without, "*") {
		return nil
	}
	return Await(ctx, "the default service account", func(ctx context.Context) (bool, error) {
		_, err := c.api.CoreV1().ServiceAccounts(metav1.NamespaceDefault).Get(ctx, "default", metav1.GetOptions{})
		return err == nil, nil
	})
}

// AwaitNodes returns once every node takes pods.
func (c *Cluster) AwaitNodes(ctx context.Context) error {
	for _, n := range c.nodes {
		if err := n.AwaitReady(ctx); err != nil {
			return err
		}
	}
	return nil
}

// AwaitReady returns once the node takes pods.
func (n *Node) AwaitReady(ctx context.Context) error {
	return Await(ctx, "the node "+n.Name+" to be ready", func(ctx context.Context) (bool, error) {
		node, err := n.cluster.api.CoreV1().Nodes().Get(ctx, n.Name, metav1.GetOptions{})
		return err == nil &&
			!slices.ContainsFunc(node.Spec.Taints, func(t corev1.Taint) bool { return t.Key == corev1.TaintNodeNotReady }) &&
			slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
				return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
			}), nil
	})
}

// Await asks done again and again, and says what it waited for if it fails.
func Await(ctx context.Context, what string, done func(context.Context) (bool, error)) error {
	if err := wait.PollUntilContextCancel(ctx, 100*time.Millisecond, true, done); err != nil {
		return fmt.Errorf("waiting for %s: %w", what, err)
	}
	return nil
}
