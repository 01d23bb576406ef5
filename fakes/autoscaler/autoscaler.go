// Package autoscaler stands in for a cloud's cluster autoscaler. It answers
// ProvisioningRequests, and makes no nodes.
package autoscaler

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"

	"github.com/wedge-k8s/wedge/fakes/reactor"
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

// Run answers the requests of a namespace until ctx ends, and then returns the
// cause. It asks decide about each new one, counting from 1.
func Run(ctx context.Context, config *rest.Config, namespace string, decide func(nth int) Answer) error {
	answers := map[int]Answer{}
	err := reactor.Reactor{
		Resource:  schema.GroupVersionResource{Group: "autoscaling.x-k8s.io", Version: "v1", Resource: "provisioningrequests"},
		Namespace: namespace,
		Rules: []reactor.Rule{{
			Delay: func(request reactor.Object) time.Duration {
				answers[request.Nth] = decide(request.Nth)
				return answers[request.Nth].After
			},
			Patch:       func(request reactor.Object) ([]byte, error) { return answers[request.Nth].patch() },
			Subresource: "status",
		}},
	}.Run(ctx, config)
	if err != nil {
		return fmt.Errorf("answering ProvisioningRequests: %w", err)
	}
	return context.Cause(ctx)
}

func (a Answer) patch() ([]byte, error) {
	condition := metav1.Condition{Type: "Provisioned", Reason: "Provisioned"}
	if a.Failure != "" {
		condition = metav1.Condition{Type: "Failed", Reason: "OutOfResources", Message: a.Failure}
	}
	condition.Status = metav1.ConditionTrue
	condition.LastTransitionTime = metav1.Now()
	conditions, err := json.Marshal([]metav1.Condition{condition})
	return fmt.Appendf(nil, `{"status":{"conditions":%s}}`, conditions), err
}
