package kubelet

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	corev1apply "k8s.io/client-go/applyconfigurations/core/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/wedge-k8s/wedge/fakes/internal/control"
)

// Node returns a Linux node for [Kubelet.Register]. It has 64 CPUs, 256Gi of
// memory, 1Ti of disk and room for 110 pods, unless resources says otherwise.
func Node(name string, resources corev1.ResourceList) *corev1.Node {
	capacity := corev1.ResourceList{
		corev1.ResourceCPU:              resource.MustParse("64"),
		corev1.ResourceMemory:           resource.MustParse("256Gi"),
		corev1.ResourceEphemeralStorage: resource.MustParse("1Ti"),
		corev1.ResourcePods:             resource.MustParse("110"),
	}
	maps.Copy(capacity, resources)
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{
			Name:   name,
			Labels: map[string]string{corev1.LabelHostname: name, corev1.LabelOSStable: "linux"},
		},
		Status: corev1.NodeStatus{Capacity: capacity, Allocatable: capacity.DeepCopy()},
	}
}

// register creates a node once. Like a real kubelet, it does not bring back one that is deleted.
func register(api corev1client.CoreV1Interface, node *corev1.Node) control.Write {
	return control.Write{
		Object: types.UID(node.Name),
		What:   "registering node " + node.Name,
		Do: func(ctx context.Context) error {
			_, err := api.Nodes().Create(ctx, node.DeepCopy(), metav1.CreateOptions{})
			if apierrors.IsAlreadyExists(err) {
				return nil
			}
			return err
		},
	}
}

// heartbeat reports a node as ready: at once if it is not, and then at each interval.
func heartbeat(api corev1client.CoreV1Interface, node *corev1.Node, interval time.Duration) control.Write {
	ready := slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
	})
	report := func(ctx context.Context) error {
		now := metav1.Now()
		// The API server keeps only a timestamp's seconds, and drops a write that
		// changes nothing. With the time in the message, every heartbeat is an event.
		condition := corev1apply.NodeCondition().
			WithType(corev1.NodeReady).
			WithStatus(corev1.ConditionTrue).
			WithReason("KubeletReady").
			WithMessage("wedge's fake kubelet is ready at " + now.UTC().Format(time.RFC3339Nano)).
			WithLastHeartbeatTime(now)
		if !ready {
			condition.WithLastTransitionTime(now)
		}
		patch, err := json.Marshal(corev1apply.Node(node.Name).WithStatus(corev1apply.NodeStatus().WithConditions(condition)))
		if err != nil {
			return err
		}
		_, err = api.Nodes().PatchStatus(ctx, node.Name, patch)
		return ignoreGone(err)
	}
	if !ready {
		what := fmt.Sprintf("reporting node %s as ready after version %s", node.Name, node.ResourceVersion)
		return control.Write{Object: node.UID, What: what, Do: report}
	}
	return control.Write{Object: node.UID, What: "sending the heartbeat of node " + node.Name, Delay: interval, Repeat: true, Do: report}
}
