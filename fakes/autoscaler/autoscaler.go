// Package autoscaler stands in for a cloud's cluster autoscaler. It answers
// ProvisioningRequests, and makes no nodes.
package autoscaler

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"

	"github.com/wedge-k8s/wedge/internal/pause"
)

//go:embed crd.yaml
var crd string

// Manifests returns the CRD of ProvisioningRequest as YAML. It validates nothing.
func Manifests() string { return crd }

// Answer is what the cloud says to one request.
type Answer struct {
	// After is how long the cloud takes.
	After time.Duration
	// Failure is the message of a refusal. Without one the request is provisioned.
	Failure string
}

// Run answers the requests of a namespace until ctx ends. It asks decide about
// each new one, counting from 1.
func Run(ctx context.Context, config *rest.Config, namespace string, decide func(nth int) Answer) error {
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return err
	}
	requests := client.Resource(schema.GroupVersionResource{Group: "autoscaling.x-k8s.io", Version: "v1", Resource: "provisioningrequests"}).Namespace(namespace)
	list, err := requests.List(ctx, metav1.ListOptions{})
	if err != nil {
		return fmt.Errorf("listing ProvisioningRequests: %w", err)
	}
	watcher, err := watchtools.NewRetryWatcherWithContext(ctx, list.GetResourceVersion(), &cache.ListWatch{WatchFuncWithContext: requests.Watch})
	if err != nil {
		return err
	}
	defer watcher.Stop()
	var waiting []string
	for _, request := range list.Items {
		waiting = append(waiting, request.GetName())
	}
	for nth := 1; ; nth++ {
		for len(waiting) == 0 {
			event, open := <-watcher.ResultChan()
			if !open {
				return fmt.Errorf("the watch on ProvisioningRequests ended: %w", context.Cause(ctx))
			}
			if request, ok := event.Object.(metav1.Object); ok && event.Type == watch.Added {
				waiting = append(waiting, request.GetName())
			}
		}
		if err := answer(ctx, requests, waiting[0], decide(nth)); err != nil && !apierrors.IsNotFound(err) {
			return fmt.Errorf("answering ProvisioningRequest %s: %w", waiting[0], err)
		}
		waiting = waiting[1:]
	}
}

func answer(ctx context.Context, requests dynamic.ResourceInterface, name string, a Answer) error {
	if err := pause.For(ctx, a.After); err != nil {
		return err
	}
	condition := metav1.Condition{Type: "Provisioned", Reason: "Provisioned", Status: metav1.ConditionTrue, LastTransitionTime: metav1.Now()}
	if a.Failure != "" {
		condition.Type, condition.Reason, condition.Message = "Failed", "OutOfResources", a.Failure
	}
	conditions, err := json.Marshal([]metav1.Condition{condition})
	if err != nil {
		return err
	}
	_, err = requests.Patch(ctx, name, types.MergePatchType, fmt.Appendf(nil, `{"status":{"conditions":%s}}`, conditions), metav1.PatchOptions{}, "status")
	return err
}
