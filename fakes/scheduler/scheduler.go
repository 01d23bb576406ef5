// Package scheduler stands in for kube-scheduler where the real one is not part
// of the story. It marks pods unschedulable and binds them, at scripted or seeded times.
//
// Pods take their turn by priority and then by age. Each gets the first node by
// name that is ready, is not cordoned, has only taints that the pod tolerates,
// meets its node selector and required node affinity, and has room for its
// requests, GPUs and other extended resources included. A node that reports no
// allocatable resources at all has room for anything. There is no preemption,
// and ResourceClaims, volumes and affinity between pods play no part.
package scheduler

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/types"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	corev1helpers "k8s.io/component-helpers/scheduling/corev1"

	"github.com/wedge-k8s/wedge/fakes/internal/control"
)

// Scheduler schedules the pods of one namespace, and counts only those against
// a node's resources. Its functions are called one at a time, and must not
// change their arguments. An error of theirs ends the run.
type Scheduler struct {
	Namespace string
	// Nodes selects the nodes to use. Without it, those are the nodes that have
	// Namespace in their name or in a label's value.
	Nodes func(*corev1.Node) (bool, error)
	// Pods selects the pods to schedule. Without it, those are all.
	Pods func(*corev1.Pod) (bool, error)
	// Script is the scheduler's timing. Without it there are no delays.
	Script Script
	// Wake, if set, has the functions asked again although no pod or node has changed.
	Wake <-chan struct{}
}

// Run is [Scheduler.Run] with every node of the cluster.
func Run(ctx context.Context, config *rest.Config, namespace string, script Script) error {
	every := func(*corev1.Node) (bool, error) { return true, nil }
	return Scheduler{Namespace: namespace, Nodes: every, Script: script}.Run(ctx, config)
}

// Run works until ctx ends, and then returns nil. A write that fails is tried
// again, unless the API server keeps rejecting it, which ends the run with that error.
func (s Scheduler) Run(ctx context.Context, config *rest.Config) error {
	api, err := corev1client.NewForConfig(config)
	if err != nil {
		return err
	}
	if s.Script == nil {
		s.Script = Constant(0)
	}
	loop := control.NewLoop(ctx)
	source := func(resource, namespace string) cache.ListerWatcher {
		return cache.NewListWatchFromClient(api.RESTClient(), resource, namespace, fields.Everything())
	}
	pods := control.Watch(loop, "pods", source("pods", s.Namespace), &corev1.Pod{})
	nodes := control.Watch(loop, "nodes", source("nodes", metav1.NamespaceAll), &corev1.Node{})
	p := &planner{Scheduler: s, api: api}
	return loop.Run(s.Wake, func() ([]control.Write, error) { return p.plan(nodes(), pods()) })
}

// planner is a running scheduler.
type planner struct {
	Scheduler
	api corev1client.CoreV1Interface
	// assumed holds the node of each pod whose binding has not been seen yet.
	// As in kube-scheduler, the pod takes its room from the decision on.
	assumed map[types.UID]string
}

func (p *planner) plan(nodes []*corev1.Node, pods []*corev1.Pod) ([]control.Write, error) {
	hosts, err := p.hosts(nodes)
	if err != nil {
		return nil, err
	}
	var queue []*corev1.Pod
	for _, pod := range pods {
		if !waiting(pod) {
			hosts.add(pod, pod.Spec.NodeName)
			continue
		}
		selected, err := control.Ask(p.Pods, pod, true)
		if err != nil {
			return nil, fmt.Errorf("the fake scheduler's pods: %w", err)
		}
		if selected {
			queue = append(queue, pod)
		}
	}
	slices.SortStableFunc(queue, func(a, b *corev1.Pod) int {
		return cmp.Compare(corev1helpers.PodPriority(b), corev1helpers.PodPriority(a))
	})
	p.assume(hosts, queue)

	var writes []control.Write
	for _, pod := range queue {
		if node := p.assumed[pod.UID]; node != "" {
			writes = append(writes, p.bind(pod, node))
		} else if !refused(pod) {
			writes = append(writes, p.refuse(pod))
		}
	}
	return writes, nil
}

func (p *planner) hosts(nodes []*corev1.Node) (hosts, error) {
	var all hosts
	for _, node := range nodes {
		selected, err := control.Ask(p.Nodes, node, control.BelongsTo(node, p.Namespace))
		if err != nil {
			return nil, fmt.Errorf("the fake scheduler's nodes: %w", err)
		}
		if selected {
			all = append(all, &host{node: node, used: corev1.ResourceList{}})
		}
	}
	slices.SortFunc(all, func(a, b *host) int { return cmp.Compare(a.node.Name, b.node.Name) })
	return all, nil
}

// assume gives nodes to the pods of the queue. Earlier decisions stand while their nodes still fit.
func (p *planner) assume(all hosts, queue []*corev1.Pod) {
	before := p.assumed
	p.assumed = map[types.UID]string{}
	for _, pod := range queue {
		if h := all.find(before[pod.UID]); h != nil && h.fits(pod) {
			p.assumed[pod.UID] = h.node.Name
			all.add(pod, h.node.Name)
		}
	}
	for _, pod := range queue {
		if p.assumed[pod.UID] == "" {
			p.assumed[pod.UID] = all.firstFit(pod)
			all.add(pod, p.assumed[pod.UID])
		}
	}
}

func (p *planner) bind(pod *corev1.Pod, node string) control.Write {
	return control.Write{
		Object: pod.UID,
		What:   "binding pod " + pod.Name + " to node " + node,
		Delay:  p.Script(pod.Name).Bind,
		Do: func(ctx context.Context) error {
			return p.api.Pods(pod.Namespace).Bind(ctx, &corev1.Binding{
				ObjectMeta: metav1.ObjectMeta{Name: pod.Name, UID: pod.UID},
				Target:     corev1.ObjectReference{Kind: "Node", Name: node},
			}, metav1.CreateOptions{})
		},
	}
}

func (p *planner) refuse(pod *corev1.Pod) control.Write {
	return control.Write{
		Object: pod.UID,
		What:   "marking pod " + pod.Name + " unschedulable",
		Delay:  p.Script(pod.Name).Refuse,
		Do: func(ctx context.Context) error {
			pod := pod.DeepCopy()
			others := slices.DeleteFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == corev1.PodScheduled })
			pod.Status.Conditions = append(others, corev1.PodCondition{
				Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable,
				Message: "no node fits the pod", LastTransitionTime: metav1.Now(),
			})
			_, err := p.api.Pods(pod.Namespace).UpdateStatus(ctx, pod, metav1.UpdateOptions{})
			return err
		},
	}
}

func waiting(pod *corev1.Pod) bool {
	return pod.Spec.NodeName == "" && pod.DeletionTimestamp == nil && len(pod.Spec.SchedulingGates) == 0 && !ended(pod)
}

func ended(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

func refused(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodScheduled && c.Reason == corev1.PodReasonUnschedulable
	})
}
