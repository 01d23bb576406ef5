package nvidiadra

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const retryAfter = 200 * time.Millisecond

// tendPods does a kubelet's work for the plugin's pods on this node.
func (m *machine) tendPods(ctx context.Context, core corev1client.CoreV1Interface) {
	store, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ObjectType: &corev1.Pod{},
		ListerWatcher: cache.NewFilteredListWatchFromClient(core.RESTClient(), "pods", m.Node(), func(o *metav1.ListOptions) {
			o.FieldSelector, o.LabelSelector = "spec.nodeName="+m.Node(), "nvidia-dra-driver-gpu-component=kubelet-plugin"
		}),
		Handler: cache.ResourceEventHandlerFuncs{
			AddFunc: func(any) { m.wake() }, UpdateFunc: func(_, _ any) { m.wake() }, DeleteFunc: func(any) { m.wake() },
		},
	})
	m.work.Go(func() { informer.RunWithContext(ctx) })
	announce := sync.OnceFunc(func() { close(m.hasPod) })
	for {
		select {
		case <-m.changed:
		case <-ctx.Done():
			return
		}
		var pods []*corev1.Pod
		for _, object := range store.List() {
			pods = append(pods, object.(*corev1.Pod))
		}
		var running types.UID
		m.change(func() { m.pod, running = choose(pods, m.pod), m.running })
		if len(pods) > 0 {
			announce()
		}
		if err := report(ctx, core.Pods(m.Node()), pods, running); err != nil && ctx.Err() == nil {
			fmt.Fprintf(m.site.Log, "wedge, as the kubelet, will try again: %v\n", err)
			time.AfterFunc(retryAfter, m.wake)
		}
	}
}

// choose returns the pod to run. It stays with the current one while it can.
func choose(pods []*corev1.Pod, current types.UID) (chosen types.UID) {
	for _, pod := range pods {
		if pod.DeletionTimestamp == nil && (chosen == "" || pod.UID == current) {
			chosen = pod.UID
		}
	}
	return chosen
}

// report finishes the deletion of pods, whose process is gone by now, and marks the running one.
func report(ctx context.Context, api corev1client.PodInterface, pods []*corev1.Pod, running types.UID) (failures error) {
	for _, pod := range pods {
		var err error
		switch {
		case pod.DeletionTimestamp != nil:
			err = api.Delete(ctx, pod.Name, metav1.DeleteOptions{GracePeriodSeconds: new(int64(0)), Preconditions: metav1.NewUIDPreconditions(string(pod.UID))})
		case pod.UID == running && pod.Status.Phase != corev1.PodRunning:
			pod, now := pod.DeepCopy(), metav1.Now()
			pod.Status.Phase, pod.Status.StartTime = corev1.PodRunning, &now
			pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastTransitionTime: now})
			_, err = api.UpdateStatus(ctx, pod, metav1.UpdateOptions{})
		}
		failures = errors.Join(failures, client.IgnoreNotFound(err))
	}
	return failures
}
