// Package kubelet stands in for the kubelets of a trial's nodes. It sends the
// nodes' heartbeats, and starts, ends and removes their pods by rule. It runs no containers.
package kubelet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	coordinationclient "k8s.io/client-go/kubernetes/typed/coordination/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/wedge-k8s/wedge/fakes/internal/control"
)

const defaultHeartbeat = 10 * time.Second

// Kubelet tends the bound pods of one namespace, and the nodes that go with it.
// Its functions are called one at a time, and must not change their arguments.
// An error of theirs ends the run.
type Kubelet struct {
	Namespace string
	// Register lists nodes to create at the start. They are tended whatever Nodes says.
	Register []*corev1.Node
	// Nodes selects the nodes to tend. Without it, those are the nodes that have
	// Namespace in their name or in a label's value. A pod on any other node is
	// left alone, but one whose node does not exist is tended.
	Nodes func(*corev1.Node) (bool, error)
	// Heartbeat is the time between two reports of a node's status. The default is 10 s.
	Heartbeat time.Duration
	// Lease, if set, is the time between two renewals of a node's Lease in
	// kube-node-lease. Without it, nodes have no Lease.
	Lease time.Duration
	// Silent selects the nodes that have lost contact. Nothing is written for
	// them or their pods while it says so.
	Silent func(*corev1.Node) (bool, error)
	// Rules say what becomes of pods. A pod follows the first that selects it
	// at the time. With none, it runs until it is deleted, and then goes at once.
	Rules []Rule
	// Sync, if set, is given the tended pods before the rules are asked about
	// them. It lets a caller run something real in a pod's place.
	Sync func([]*corev1.Pod)
	// Wake, if set, has the functions asked again although no pod or node has changed.
	Wake <-chan struct{}
}

// Run works until ctx ends, and then returns nil. A write that fails is tried
// again, unless the API server keeps rejecting it, which ends the run with that error.
func (k Kubelet) Run(ctx context.Context, config *rest.Config) error {
	if err := k.check(); err != nil {
		return err
	}
	api, err := corev1client.NewForConfig(config)
	if err != nil {
		return err
	}
	coordination, err := coordinationclient.NewForConfig(config)
	if err != nil {
		return err
	}
	leases := coordination.Leases(corev1.NamespaceNodeLease)
	loop := control.NewLoop(ctx)
	source := func(resource, namespace string) cache.ListerWatcher {
		return cache.NewListWatchFromClient(api.RESTClient(), resource, namespace, fields.Everything())
	}
	pods := control.Watch(loop, "pods", source("pods", k.Namespace), &corev1.Pod{})
	nodes := control.Watch(loop, "nodes", source("nodes", metav1.NamespaceAll), &corev1.Node{})
	return loop.Run(k.Wake, func() ([]control.Write, error) { return k.plan(api, leases, nodes(), pods()) })
}

func (k Kubelet) check() error {
	if k.Namespace == "" {
		return errors.New("the fake kubelet needs a namespace")
	}
	if k.Heartbeat < 0 {
		return errors.New("the fake kubelet's heartbeat cannot be negative")
	}
	if k.Lease < 0 {
		return errors.New("the time between the fake kubelet's renewals of a Lease cannot be negative")
	}
	for i, rule := range k.Rules {
		if err := rule.check(); err != nil {
			return fmt.Errorf("the fake kubelet's rule %d: %w", i+1, err)
		}
	}
	return nil
}

func (k Kubelet) plan(api corev1client.CoreV1Interface, leases coordinationclient.LeaseInterface, nodes []*corev1.Node, pods []*corev1.Pod) ([]control.Write, error) {
	var writes []control.Write
	for _, node := range k.Register {
		writes = append(writes, register(api, node))
	}
	untended := map[string]bool{"": true}
	for _, node := range nodes {
		tended, err := k.tends(node)
		if err != nil {
			return nil, fmt.Errorf("the fake kubelet's nodes: %w", err)
		}
		untended[node.Name] = !tended
		if tended {
			writes = append(writes, heartbeat(api, node, cmp.Or(k.Heartbeat, defaultHeartbeat)))
		}
		if tended && k.Lease > 0 {
			writes = append(writes, renewal(leases, node, k.Lease))
		}
	}
	pods = slices.DeleteFunc(pods, func(pod *corev1.Pod) bool { return untended[pod.Spec.NodeName] })
	if k.Sync != nil {
		k.Sync(pods)
	}
	for _, pod := range pods {
		rule, err := k.ruleFor(pod)
		if err != nil {
			return nil, err
		}
		writes = append(writes, rule.next(api.Pods(pod.Namespace), pod)...)
	}
	return writes, nil
}

func (k Kubelet) tends(node *corev1.Node) (bool, error) {
	selected, err := control.Ask(k.Nodes, node, control.BelongsTo(node, k.Namespace))
	registered := slices.ContainsFunc(k.Register, func(n *corev1.Node) bool { return n.Name == node.Name })
	if err != nil || !selected && !registered {
		return false, err
	}
	silent, err := control.Ask(k.Silent, node, false)
	return !silent, err
}

func (k Kubelet) ruleFor(pod *corev1.Pod) (Rule, error) {
	for i, rule := range k.Rules {
		selected, err := control.Ask(rule.When, pod, true)
		if err != nil {
			return Rule{}, fmt.Errorf("the fake kubelet's rule %d: %w", i+1, err)
		}
		if selected {
			return rule, nil
		}
	}
	return Rule{}, nil
}

// ignoreGone drops the error of a write whose object has been deleted.
func ignoreGone(err error) error {
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
