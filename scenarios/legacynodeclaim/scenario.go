// Package legacynodeclaim is the scenario legacy-nodeclaim.
//
// A Karpenter from before v1 launched a machine, and its NodeClaim names the
// node class by name alone. Then Karpenter is upgraded, and v1 requires a group
// and a kind as well. When the claim is deleted, Karpenter removes its finalizer
// by writing the whole object, with both fields added empty. The spec is
// immutable, so the API server refuses, and the claim outlives its machine for ever.
package legacynodeclaim

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/manifests"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/scenarios/internal/nodeclaim"
)

var (
	//go:embed schedules
	files embed.FS
	//go:embed machine.yaml
	oldMachine string
)

var ratcheting = harness.Param[bool]{
	Name:    "ratcheting",
	Doc:     "whether the API server accepts an invalid field that a write leaves unchanged; false runs on Kubernetes 1.32.3",
	Default: true,
}

// Scenario returns the scenario.
func Scenario() harness.Scenario {
	s := nodeclaim.Scenario()
	s.Name = "legacy-nodeclaim"
	s.Summary = "a NodeClaim from before Karpenter v1 outlives its machine"
	s.Cluster = cluster
	s.Setup = requireOldAPI
	s.Parameters = append(s.Parameters, ratcheting)
	s.Workload = workload
	s.Schedules, _ = fs.Sub(files, "schedules")
	s.Schedule = "after-upgrade"
	return s
}

func cluster(values harness.Values) clusters.Spec {
	if ratcheting.In(values) {
		return clusters.Spec{}
	}
	// From 1.33 it cannot be turned off.
	return clusters.Spec{Kubernetes: "1.32.3", FeatureGates: map[string]bool{"CRDValidationRatcheting": false}}
}

func requireOldAPI(ctx context.Context, admin *rest.Config) error {
	client, err := discovery.NewDiscoveryClientForConfig(admin)
	if err != nil {
		return err
	}
	var served metav1.APIResourceList
	if err := client.RESTClient().Get().AbsPath("/apis/karpenter.sh/v1beta1").Do(ctx).Into(&served); err != nil && !apierrors.IsNotFound(err) {
		return err
	}
	if !slices.ContainsFunc(served.APIResources, func(r metav1.APIResource) bool { return r.Kind == "NodeClaim" }) {
		return harness.NotApplicable("this Karpenter does not serve NodeClaims in v1beta1, so none can be left from before v1")
	}
	return nil
}

func workload(ctx context.Context, t *harness.Trial) error {
	if err := nodeclaim.CreatePool(ctx, t); err != nil {
		return err
	}
	// Before the upgrade the subject is not there, or it would launch the claim itself.
	t.Subject().Stop()
	if err := launchAsOldKarpenter(ctx, t); err != nil {
		return err
	}
	if err := t.Act(ctx, "operator", "upgrade", func() error { return t.Subject().Start(ctx) }); err != nil {
		return err
	}
	nodeclaim.RunKubelets(t)

	claims, err := nodeclaim.List(ctx, t)
	if err != nil {
		return err
	}
	if len(claims) != 1 {
		return fmt.Errorf("the pool has %d NodeClaims after the upgrade, not one", len(claims))
	}
	return nodeclaim.Delete(ctx, t, claims[0])
}

// launchAsOldKarpenter leaves a healthy machine, written through v1beta1.
func launchAsOldKarpenter(ctx context.Context, t *harness.Trial) error {
	objects, err := manifests.Decode([]byte(strings.ReplaceAll(oldMachine, "{{trial}}", t.Name())))
	if err != nil {
		return err
	}
	old := t.Client("old-karpenter")
	for _, object := range objects {
		status := object.Object["status"]
		if err := old.Create(ctx, object); err != nil {
			return err
		}
		// A create keeps a Node's status, and drops a custom resource's.
		if object.GetKind() == "Node" {
			continue
		}
		object.Object["status"] = status
		if err := old.Status().Update(ctx, object); err != nil {
			return err
		}
	}
	return nil
}
