// Package scheduler stands in for kube-scheduler where the real one is not part
// of the story. It marks pods unschedulable and binds them, at scripted or seeded times.
//
// A pod fits a node that is ready, is not cordoned, has no taint that keeps pods
// away, and has the labels of the pod's node selector. Resources, affinity and
// tolerations play no part.
package scheduler

import (
	"context"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
)

// Delays are the times that the scheduler takes over one pod.
type Delays struct {
	// Refuse passes between finding that no node fits and marking the pod unschedulable.
	Refuse time.Duration
	// Bind passes between finding a node that fits and binding the pod.
	Bind time.Duration
}

// Script gives the delays for the pod of a name.
type Script func(pod string) Delays

// Seeded is a script whose delays lie between zero and longest. They depend on
// the seed and the pod's name alone, not on the order in which pods come.
func Seeded(seed uint64, longest time.Duration) Script {
	return func(pod string) Delays {
		name := fnv.New64a()
		_, _ = name.Write([]byte(pod))
		random, bound := rand.New(rand.NewPCG(seed, name.Sum64())), int64(max(longest, 0))+1
		return Delays{Refuse: time.Duration(random.Int64N(bound)), Bind: time.Duration(random.Int64N(bound))}
	}
}

// Run schedules the pods of a namespace until ctx ends, and then returns nil.
// A nil script has no delays. A write that fails is tried again, unless the
// API server rejects it for good, which ends the run with that error.
func Run(ctx context.Context, config *rest.Config, namespace string, script Script) error {
	api, err := corev1client.NewForConfig(config)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &scheduler{api: api, script: script, changed: make(chan struct{}, 1), since: map[decision]time.Time{}}
	pods, podsSynced := s.watch(ctx, "pods", namespace, &corev1.Pod{})
	nodes, nodesSynced := s.watch(ctx, "nodes", metav1.NamespaceAll, &corev1.Node{})
	for !podsSynced() || !nodesSynced() {
		if !s.pause(ctx, 5*time.Millisecond) {
			return nil
		}
	}
	for {
		next, err := s.pass(ctx, pods.List(), nodes.List())
		if err != nil && ctx.Err() == nil {
			return err
		}
		if !s.pause(ctx, next) {
			return nil
		}
	}
}

const retryAfter = 100 * time.Millisecond

type scheduler struct {
	api     corev1client.CoreV1Interface
	script  Script
	changed chan struct{}
	// since holds when each decision that is still to be carried out was reached.
	since map[decision]time.Time
}

// decision is to bind a pod to a node, or to refuse it if node is empty.
type decision struct {
	pod  types.UID
	node string
}

func (s *scheduler) watch(ctx context.Context, resource, namespace string, kind runtime.Object) (cache.Store, func() bool) {
	wake := func() {
		select {
		case s.changed <- struct{}{}:
		default:
		}
	}
	store, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: cache.NewListWatchFromClient(s.api.RESTClient(), resource, namespace, fields.Everything()),
		ObjectType:    kind,
		Handler: cache.ResourceEventHandlerFuncs{
			AddFunc: func(any) { wake() }, UpdateFunc: func(_, _ any) { wake() }, DeleteFunc: func(any) { wake() },
		},
	})
	go informer.RunWithContext(ctx)
	return store, informer.HasSynced
}

// pause waits for a change or for the time to pass, and reports whether to go on.
func (s *scheduler) pause(ctx context.Context, longest time.Duration) bool {
	select {
	case <-s.changed:
	case <-time.After(longest):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// pass carries out the decisions that are due, and returns the time until the next one.
func (s *scheduler) pass(ctx context.Context, pods, nodes []any) (next time.Duration, err error) {
	next, before := time.Hour, s.since
	s.since = map[decision]time.Time{}
	for _, item := range pods {
		pod := item.(*corev1.Pod)
		d := decision{pod.UID, pickNode(pod, nodes)}
		if !waiting(pod) || d.node == "" && refused(pod) {
			continue
		}
		if s.since[d] = before[d]; s.since[d].IsZero() {
			s.since[d] = time.Now()
		}
		if left := s.delay(pod, d) - time.Since(s.since[d]); left > 0 {
			next = min(next, left)
			continue
		}
		switch err := s.carryOut(ctx, pod, d); {
		case apierrors.IsForbidden(err), apierrors.IsUnauthorized(err), apierrors.IsInvalid(err):
			return 0, fmt.Errorf("scheduling pod %s: %w", pod.Name, err)
		case err != nil:
			next = min(next, retryAfter)
		}
	}
	return next, nil
}

func (s *scheduler) delay(pod *corev1.Pod, d decision) time.Duration {
	switch {
	case s.script == nil:
		return 0
	case d.node == "":
		return s.script(pod.Name).Refuse
	}
	return s.script(pod.Name).Bind
}

func (s *scheduler) carryOut(ctx context.Context, pod *corev1.Pod, d decision) error {
	if d.node != "" {
		return s.api.Pods(pod.Namespace).Bind(ctx, &corev1.Binding{
			ObjectMeta: metav1.ObjectMeta{Name: pod.Name, UID: pod.UID},
			Target:     corev1.ObjectReference{Kind: "Node", Name: d.node},
		}, metav1.CreateOptions{})
	}
	pod = pod.DeepCopy()
	others := slices.DeleteFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == corev1.PodScheduled })
	pod.Status.Conditions = append(others, corev1.PodCondition{
		Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable,
		Message: "no node fits the pod", LastTransitionTime: metav1.Now(),
	})
	_, err := s.api.Pods(pod.Namespace).UpdateStatus(ctx, pod, metav1.UpdateOptions{})
	return err
}

func waiting(pod *corev1.Pod) bool {
	return pod.Spec.NodeName == "" && pod.DeletionTimestamp == nil && len(pod.Spec.SchedulingGates) == 0
}

func refused(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodScheduled && c.Reason == corev1.PodReasonUnschedulable
	})
}

// pickNode returns the first node by name that fits, or "".
func pickNode(pod *corev1.Pod, nodes []any) (name string) {
	for _, item := range nodes {
		if node := item.(*corev1.Node); fits(pod, node) && (name == "" || node.Name < name) {
			name = node.Name
		}
	}
	return name
}

func fits(pod *corev1.Pod, node *corev1.Node) bool {
	ready := slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
	})
	tainted := slices.ContainsFunc(node.Spec.Taints, func(t corev1.Taint) bool { return t.Effect != corev1.TaintEffectPreferNoSchedule })
	return ready && !tainted && !node.Spec.Unschedulable && node.DeletionTimestamp == nil &&
		labels.SelectorFromSet(pod.Spec.NodeSelector).Matches(labels.Set(node.Labels))
}
