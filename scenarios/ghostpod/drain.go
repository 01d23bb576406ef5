package ghostpod

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/harness"
)

// drained is the mitigation. An operator drains the node, reboots it, and
// uncordons it once it offers its devices again.
func drained(ctx context.Context, t *harness.Trial, reboot func() error) error {
	operator := t.Client("operator")
	node, err := readNode(ctx, t)
	if err != nil {
		return err
	}
	if err := cordon(ctx, operator, node, true); err != nil {
		return err
	}
	if err := t.Until(ctx, "the node to be drained", func() (bool, error) { return evict(ctx, t, operator) }); err != nil {
		return err
	}
	if err := reboot(); err != nil {
		return err
	}
	// Until the kubelet reports again, the Node still offers the devices of the
	// last boot, and pods scheduled onto those would be refused like the others.
	if err := awaitNode(ctx, t, node.Status.NodeInfo.BootID); err != nil {
		return err
	}
	return cordon(ctx, operator, node, false)
}

func cordon(ctx context.Context, operator client.Client, node *corev1.Node, on bool) error {
	return operator.Patch(ctx, node, client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec":{"unschedulable":%t}}`, on)))
}

// evict evicts the Deployment's pods from the node, and reports whether none is
// left. A scheduler that has not heard of the cordon yet may add more.
func evict(ctx context.Context, t *harness.Trial, operator client.Client) (empty bool, err error) {
	pods, err := listPods(ctx, t, server)
	if err != nil {
		return false, err
	}
	empty = true
	for _, pod := range pods {
		if pod.Spec.NodeName == "" {
			continue
		}
		empty = false
		if pod.DeletionTimestamp == nil {
			if err := operator.SubResource("eviction").Create(ctx, &pod, &policyv1.Eviction{}); err != nil {
				return false, err
			}
		}
	}
	return empty, nil
}
