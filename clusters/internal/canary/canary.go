// Package canary tells that a controller is ready by giving it a small task and
// seeing it done. A health endpoint answers long before the caches have filled.
package canary

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Controllers returns a function that blocks until those of kube-controller-manager's
// named controllers that have a task here have done it.
func Controllers(admin *rest.Config, controllers []string) (func(context.Context) error, error) {
	var tasks []task
	for _, known := range []struct {
		names []string
		task  task
	}{
		{[]string{"resourceclaim-controller", "resource-claim-controller"}, makeClaim},
		{[]string{"deployment-controller", "deployment"}, observeDeployment},
		{[]string{"replicaset-controller", "replicaset"}, observeReplicaSet},
		{[]string{"garbage-collector-controller", "garbagecollector", "*"}, collectOrphan},
	} {
		named := func(prefix string) bool {
			return slices.ContainsFunc(known.names, func(name string) bool { return slices.Contains(controllers, prefix+name) })
		}
		if named("") && !named("-") {
			tasks = append(tasks, known.task)
		}
	}
	return readiness(admin, tasks...)
}

// Scheduler returns a function that blocks until the scheduler's named profile has judged a pod.
func Scheduler(admin *rest.Config, profile string) (func(context.Context) error, error) {
	return readiness(admin, func(ctx context.Context, c *canary) error { return judgePod(ctx, c, profile) })
}

// task gives a controller something to do, and returns once it is done.
type task func(ctx context.Context, c *canary) error

// canary makes the objects of one task, all of one name, and remembers them for removal.
type canary struct {
	client.Client
	name string
	made []client.Object
}

func readiness(admin *rest.Config, tasks ...task) (func(context.Context) error, error) {
	admin = rest.CopyConfig(admin)
	admin.WarningHandler = rest.NoWarnings{}
	api, err := client.New(admin, client.Options{})
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) error {
		for _, task := range tasks {
			c := &canary{Client: api, name: "wedge-canary-" + rand.String(8)}
			if err := errors.Join(task(ctx, c), c.remove(ctx)); err != nil {
				return err
			}
		}
		return nil
	}, nil
}

func (c *canary) create(ctx context.Context, object client.Object) error {
	object.SetNamespace(metav1.NamespaceDefault)
	object.SetName(c.name)
	c.made = append(c.made, object)
	return c.Create(ctx, object)
}

// await reads the object again and again until done.
func (c *canary) await(ctx context.Context, what string, object client.Object, done func(gone bool) bool) error {
	err := wait.PollUntilContextCancel(ctx, 25*time.Millisecond, true, func(ctx context.Context) (bool, error) {
		err := c.Get(ctx, client.ObjectKeyFromObject(object), object)
		return done(apierrors.IsNotFound(err)), client.IgnoreNotFound(err)
	})
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("it has yet to %s", what)
	}
	return err
}

func (c *canary) remove(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 30*time.Second)
	defer cancel()
	var errs []error
	for _, object := range c.made {
		errs = append(errs, client.IgnoreNotFound(c.Delete(ctx, object, client.GracePeriodSeconds(0))))
	}
	return errors.Join(errs...)
}

// podSpec fits no node, so nothing ever runs it.
func podSpec() corev1.PodSpec {
	return corev1.PodSpec{
		NodeSelector: map[string]string{"wedge-canary": "no-such-node"},
		Containers:   []corev1.Container{{Name: "main", Image: "none"}},
	}
}

func judgePod(ctx context.Context, c *canary, profile string) error {
	pod := &corev1.Pod{Spec: podSpec()}
	pod.Spec.SchedulerName = profile
	if err := c.create(ctx, pod); err != nil {
		return err
	}
	return c.await(ctx, "judge a pod", pod, func(bool) bool { return len(pod.Status.Conditions) > 0 })
}

func collectOrphan(ctx context.Context, c *canary) error {
	orphan := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
		OwnerReferences: []metav1.OwnerReference{{APIVersion: "v1", Kind: "ConfigMap", Name: c.name + "-owner", UID: uuid.NewUUID()}},
	}}
	if err := c.create(ctx, orphan); err != nil {
		return err
	}
	return c.await(ctx, "collect an orphan", orphan, func(gone bool) bool { return gone })
}

func makeClaim(ctx context.Context, c *canary) error {
	kind, err := c.RESTMapper().RESTMapping(schema.GroupKind{Group: "resource.k8s.io", Kind: "ResourceClaimTemplate"})
	if err != nil {
		return fmt.Errorf("the resource claim controller needs a cluster with DRA: %w", err)
	}
	template := &unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{"spec": map[string]any{}}}}
	template.SetGroupVersionKind(kind.GroupVersionKind)
	pod := &corev1.Pod{Spec: podSpec()}
	pod.Spec.SchedulingGates = []corev1.PodSchedulingGate{{Name: "wedge-canary"}}
	pod.Spec.ResourceClaims = []corev1.PodResourceClaim{{Name: "claim", ResourceClaimTemplateName: &c.name}}
	if err := errors.Join(c.create(ctx, template), c.create(ctx, pod)); err != nil {
		return err
	}
	if err := c.await(ctx, "make a pod's claim", pod, func(bool) bool { return len(pod.Status.ResourceClaimStatuses) > 0 }); err != nil {
		return err
	}
	if name := pod.Status.ResourceClaimStatuses[0].ResourceClaimName; name != nil {
		claim := new(unstructured.Unstructured)
		claim.SetGroupVersionKind(kind.GroupVersionKind.GroupVersion().WithKind("ResourceClaim"))
		claim.SetNamespace(pod.Namespace)
		claim.SetName(*name)
		c.made = append(c.made, claim)
	}
	return nil
}

func (c *canary) replicas() (*int32, *metav1.LabelSelector, corev1.PodTemplateSpec) {
	labels := map[string]string{"app": c.name}
	return new(int32), &metav1.LabelSelector{MatchLabels: labels}, corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: podSpec()}
}

func observeDeployment(ctx context.Context, c *canary) error {
	// A paused Deployment of no replicas is observed, but gets no ReplicaSet that would be left over.
	deployment := &appsv1.Deployment{Spec: appsv1.DeploymentSpec{Paused: true}}
	deployment.Spec.Replicas, deployment.Spec.Selector, deployment.Spec.Template = c.replicas()
	if err := c.create(ctx, deployment); err != nil {
		return err
	}
	return c.await(ctx, "observe a Deployment", deployment, func(bool) bool { return deployment.Status.ObservedGeneration > 0 })
}

func observeReplicaSet(ctx context.Context, c *canary) error {
	set := new(appsv1.ReplicaSet)
	set.Spec.Replicas, set.Spec.Selector, set.Spec.Template = c.replicas()
	if err := c.create(ctx, set); err != nil {
		return err
	}
	return c.await(ctx, "observe a ReplicaSet", set, func(bool) bool { return set.Status.ObservedGeneration > 0 })
}
