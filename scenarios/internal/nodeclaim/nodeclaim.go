// Package nodeclaim holds what the two scenarios about Karpenter's NodeClaims
// share: the subject, a NodePool, the machines' kubelets, the deletion and the oracle.
package nodeclaim

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/clusters/subjects"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/scenarios/internal/conditions"
)

const (
	poolLabel = "karpenter.sh/nodepool"
	// heartbeat is far shorter than a kubelet's. Karpenter can miss a Node's only
	// event, or sleep five seconds for want of one.
	heartbeat = 250 * time.Millisecond
)

//go:embed pool.yaml
var pool string

var target = harness.Param[string]{
	Name:    "delete",
	Doc:     "what the user deletes to be rid of the machine: nodeclaim or node",
	Default: "nodeclaim",
	Draw:    func(r *rand.Rand) string { return []string{"nodeclaim", "node"}[r.IntN(2)] },
	Check: func(value string) error {
		if value != "nodeclaim" && value != "node" {
			return errors.New("it must be nodeclaim or node")
		}
		return nil
	},
}

// Scenario returns the parts that the scenarios have in common.
func Scenario() harness.Scenario {
	return harness.Scenario{
		Victim:     "the deleted NodeClaim to go",
		Links:      []string{"https://github.com/kubernetes-sigs/karpenter/issues/1578"},
		Subject:    subjects.Karpenter(),
		Unfixed:    "v1.0.1",
		Fixed:      "v1.0.2",
		Parameters: []harness.Parameter{target},
		Oracle: harness.Oracle{
			Look: look,
			// Karpenter's first retry comes after a second.
			Settle:   1500 * time.Millisecond,
			Deadline: time.Minute,
			WhyFinal: "Karpenter has tried to remove its finalizer and was refused. It retries for ever, but always " +
				"with the same write, and the spec that makes that write invalid is immutable.",
		},
		Rule: "stuck-nodeclaim",
	}
}

// CreatePool creates a NodePool and its node class, both named after the trial.
// It waits for the pool to be ready, or Karpenter would put a pod off for ten seconds.
func CreatePool(ctx context.Context, t *harness.Trial) error {
	if err := t.Create(ctx, pool, nil); err != nil {
		return err
	}
	return t.Until(ctx, "the NodePool to be ready", func() (bool, error) {
		pools, err := harness.List[conditions.Object](ctx, t, schema.GroupKind{Group: "karpenter.sh", Kind: "NodePool"})
		return slices.ContainsFunc(pools, func(p conditions.Object) bool {
			return p.Name == t.Name() && p.Is("Ready")
		}), err
	})
}

// Claim is what the scenarios read of a NodeClaim.
type Claim struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		NodeClassRef map[string]string `json:"nodeClassRef"`
		Resources    struct {
			// Requests are text, since how they are spelt is the point.
			Requests map[string]string `json:"requests"`
		} `json:"resources"`
	} `json:"spec"`
	Status struct {
		NodeName   string             `json:"nodeName"`
		Conditions []metav1.Condition `json:"conditions"`
	} `json:"status"`
}

// Is reports whether a condition is true.
func (c Claim) Is(condition string) bool {
	return meta.IsStatusConditionTrue(c.Status.Conditions, condition)
}

// List returns the claims of the trial's pool.
func List(ctx context.Context, t *harness.Trial) ([]Claim, error) {
	claims, err := harness.List[Claim](ctx, t, schema.GroupKind{Group: "karpenter.sh", Kind: "NodeClaim"})
	return slices.DeleteFunc(claims, func(c Claim) bool { return c.Labels[poolLabel] != t.Name() }), err
}

// Delete deletes a machine as a user would: by its claim or by its Node.
func Delete(ctx context.Context, t *harness.Trial, claim Claim) error {
	doomed := new(unstructured.Unstructured)
	doomed.SetGroupVersionKind(schema.GroupVersionKind{Group: "karpenter.sh", Version: "v1", Kind: "NodeClaim"})
	doomed.SetName(claim.Name)
	if target.In(t.Values()) == "node" {
		doomed.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("Node"))
		doomed.SetName(claim.Status.NodeName)
	}
	if err := t.Client("user").Delete(ctx, doomed); err != nil {
		return err
	}
	return t.Until(ctx, "the claim's deletion to begin", func() (bool, error) {
		claims, err := List(ctx, t)
		return !slices.ContainsFunc(claims, func(c Claim) bool { return c.Name == claim.Name && c.DeletionTimestamp == nil }), err
	})
}

// RunKubelets reports each Node of the trial's pool as ready, again and again, until the trial ends.
func RunKubelets(t *harness.Trial) {
	t.Go(func(ctx context.Context) error {
		for beat := time.Tick(heartbeat); ; {
			if err := reportReady(ctx, t); err != nil && ctx.Err() == nil {
				return fmt.Errorf("a kubelet's heartbeat: %w", err)
			}
			select {
			case <-beat:
			case <-ctx.Done():
				return nil
			}
		}
	})
}

func reportReady(ctx context.Context, t *harness.Trial) error {
	var nodes corev1.NodeList
	if err := t.Reader().List(ctx, &nodes, client.MatchingLabels{poolLabel: t.Name()}); err != nil {
		return err
	}
	// The time goes into the message, for the API server keeps only a timestamp's seconds and drops a write that changes nothing.
	patch := fmt.Appendf(nil, `{"status":{"conditions":[{"type":"Ready","status":"True","reason":"KubeletReady","message":"%s is ready at %s"}]}}`,
		t.Name(), time.Now().UTC().Format(time.RFC3339Nano))
	for _, node := range nodes.Items {
		err := t.Client("kubelet").Status().Patch(ctx, &node, client.RawPatch(types.StrategicMergePatchType, patch))
		if client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return nil
}
