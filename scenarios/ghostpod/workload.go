package ghostpod

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/clusters/subjects/kubelet"
	"github.com/wedge-k8s/wedge/harness"
)

const (
	rebootAct = "reboot"
	// server and agent are the names, and the app labels, in workload.yaml.
	server, agent = "server", "agent"
	restartedAt   = "kubectl.kubernetes.io/restartedAt"
)

//go:embed workload.yaml
var manifest string

// workload runs a Deployment on a GPU node, reboots the node, and rolls the Deployment.
func workload(ctx context.Context, t *harness.Trial) error {
	machine := machineOf(t)
	if err := machine.Start(ctx); err != nil {
		return err
	}
	if err := awaitNode(ctx, t, ""); err != nil {
		return err
	}
	if err := t.Create(ctx, manifest, struct {
		kubelet.Facts
		Replicas int
	}{machine.Facts(), replicas.In(t.Values())}); err != nil {
		return err
	}
	if _, err := awaitPods(ctx, t, "the node's agent to run", agent, 1, nil); err != nil {
		return err
	}
	before, err := awaitPods(ctx, t, "the Deployment's pods to run", server, replicas.In(t.Values()), nil)
	if err != nil {
		return err
	}

	if err := t.Act(ctx, "machine", rebootAct, func() error { return machine.Reboot(ctx, pluginDelay.In(t.Values())) }); err != nil {
		return err
	}
	// For ten seconds the API shows a refused pod as Running. A rollout would
	// delete it in that time, and a stuck trial would look clean.
	if _, err := awaitPods(ctx, t, "every pod to fail or to run anew after the reboot", server, replicas.In(t.Values()), before); err != nil {
		return err
	}
	return restartRollout(ctx, t)
}

func machineOf(t *harness.Trial) kubelet.Machine { return t.Subject().(kubelet.Machine) }

func readNode(ctx context.Context, t *harness.Trial) (*corev1.Node, error) {
	var node corev1.Node
	return &node, t.Reader().Get(ctx, client.ObjectKey{Name: machineOf(t).Facts().Node}, &node)
}

// awaitNode waits until the node is ready and offers its devices, in a boot other than the one given.
func awaitNode(ctx context.Context, t *harness.Trial, oldBoot string) error {
	return t.Until(ctx, "the node to be ready with its devices", func() (bool, error) {
		node, err := readNode(ctx, t)
		devices := node.Status.Allocatable[corev1.ResourceName(machineOf(t).Facts().Resource)]
		return node.Status.NodeInfo.BootID != oldBoot && devices.Value() == kubelet.Devices &&
			slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
				return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
			}), err
	})
}

func listPods(ctx context.Context, t *harness.Trial, app string) ([]corev1.Pod, error) {
	var pods corev1.PodList
	err := t.Reader().List(ctx, &pods, client.InNamespace(t.Name()), client.MatchingLabels{"app": app})
	return pods.Items, err
}

// awaitPods waits until an app has that many ready pods, none of them in one of
// the old containers, and all its other pods have failed. It returns their containers.
func awaitPods(ctx context.Context, t *harness.Trial, what, app string, count int, old []string) (containers []string, err error) {
	err = t.Until(ctx, what, func() (bool, error) {
		pods, err := listPods(ctx, t, app)
		var decided bool
		containers, decided = running(pods, old)
		return decided && len(containers) == count, err
	})
	return containers, err
}

// running returns the containers of the ready pods. It reports false while any
// pod has neither failed nor got ready in a container other than the old ones.
func running(pods []corev1.Pod, old []string) (containers []string, decided bool) {
	for _, pod := range pods {
		if pod.Status.Phase == corev1.PodFailed {
			continue
		}
		if !ready(pod) || slices.Contains(old, pod.Status.ContainerStatuses[0].ContainerID) {
			return nil, false
		}
		containers = append(containers, pod.Status.ContainerStatuses[0].ContainerID)
	}
	return containers, true
}

func ready(pod corev1.Pod) bool {
	return pod.DeletionTimestamp == nil && len(pod.Status.ContainerStatuses) > 0 && pod.Status.ContainerStatuses[0].Ready
}

// restartRollout does what kubectl rollout restart does.
func restartRollout(ctx context.Context, t *harness.Trial) error {
	patch := fmt.Appendf(nil, `{"spec":{"template":{"metadata":{"annotations":{%q:%q}}}}}`, restartedAt, time.Now().Format(time.RFC3339))
	deployment := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: t.Name(), Name: server}}
	return t.Client("user").Patch(ctx, deployment, client.RawPatch(types.MergePatchType, patch))
}
