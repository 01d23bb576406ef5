package kubelet

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordinationapply "k8s.io/client-go/applyconfigurations/coordination/v1"
	metaapply "k8s.io/client-go/applyconfigurations/meta/v1"
	coordinationclient "k8s.io/client-go/kubernetes/typed/coordination/v1"

	"github.com/wedge-k8s/wedge/fakes/internal/control"
)

// leaseSeconds is how long a real kubelet says that its Lease lasts.
const leaseSeconds = 40

// renewal renews a node's Lease at each interval, and creates it the first time.
func renewal(leases coordinationclient.LeaseInterface, node *corev1.Node, interval time.Duration) control.Write {
	renew := func(ctx context.Context) error {
		owner := metaapply.OwnerReference().WithAPIVersion("v1").WithKind("Node").WithName(node.Name).WithUID(node.UID)
		spec := coordinationapply.LeaseSpec().
			WithHolderIdentity(node.Name).
			WithLeaseDurationSeconds(leaseSeconds).
			WithRenewTime(metav1.NowMicro())
		lease := coordinationapply.Lease(node.Name, corev1.NamespaceNodeLease).WithOwnerReferences(owner).WithSpec(spec)
		_, err := leases.Apply(ctx, lease, metav1.ApplyOptions{FieldManager: "kubelet", Force: true})
		return err
	}
	// The Lease is an object of its own, so a held write to the node delays no renewal.
	return control.Write{Object: node.UID + "/lease", What: "renewing the Lease of node " + node.Name, Delay: interval, Repeat: true, Do: renew}
}
