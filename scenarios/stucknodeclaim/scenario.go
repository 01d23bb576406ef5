// Package stucknodeclaim is the scenario stuck-nodeclaim.
//
// A pod's containers ask for 250Mi and 3512M of memory. Karpenter adds them up
// and writes a NodeClaim for 3774144000, which it reads back and prints as
// 3774144k. When the claim is deleted, Karpenter removes its finalizer by
// writing the whole object, new spelling and all. The spec is immutable, so the
// API server refuses, and the claim outlives its machine for ever.
package stucknodeclaim

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/fakes/scheduler"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/scenarios/internal/nodeclaim"
)

var (
	//go:embed schedules
	files embed.FS
	//go:embed pod.yaml
	appPod string
)

var requests = harness.Param[string]{
	Name:    "requests",
	Doc:     "the memory that the pod's containers ask for, in order, joined by +",
	Default: "250Mi+3512M",
	Draw:    drawRequests,
	Check:   checkRequests,
}

// Scenario returns the scenario.
func Scenario() harness.Scenario {
	s := nodeclaim.Scenario()
	s.Name = "stuck-nodeclaim"
	s.Summary = "a Karpenter NodeClaim outlives its machine, over how a quantity is spelt"
	s.Parameters = append(s.Parameters, requests)
	s.Workload = workload
	s.Schedules, _ = fs.Sub(files, "schedules")
	s.Schedule = "round-trip"
	return s
}

func workload(ctx context.Context, t *harness.Trial) error {
	t.Go(func(ctx context.Context) error { return scheduler.Run(ctx, t.Config("scheduler"), t.Name(), nil) })
	nodeclaim.RunKubelets(t)
	if err := nodeclaim.CreatePool(ctx, t); err != nil {
		return err
	}
	if err := t.Create(ctx, appPod, strings.Split(requests.In(t.Values()), "+")); err != nil {
		return err
	}

	var pod corev1.Pod
	var machine nodeclaim.Claim
	err := t.Until(ctx, "Karpenter to launch a machine for the pod", func() (bool, error) {
		if err := t.Reader().Get(ctx, client.ObjectKey{Namespace: t.Name(), Name: "app"}, &pod); err != nil || pod.Spec.NodeName == "" {
			return false, err
		}
		claims, err := nodeclaim.List(ctx, t)
		at := slices.IndexFunc(claims, func(c nodeclaim.Claim) bool { return c.Is("Registered") && c.Status.NodeName == pod.Spec.NodeName })
		if at >= 0 {
			machine = claims[at]
		}
		return at >= 0, err
	})
	if err != nil {
		return err
	}

	// The work is done, and the machine is no longer needed.
	if err := t.Client("user").Delete(ctx, &pod, client.GracePeriodSeconds(0)); err != nil {
		return err
	}
	return nodeclaim.Delete(ctx, t, machine)
}

// drawRequests picks an application and up to two sidecars, in any order, with
// sizes as people write them: mostly in binary units, sometimes in decimal ones.
func drawRequests(r *rand.Rand) string {
	applications := []string{"256Mi", "512Mi", "750Mi", "1Gi", "1500Mi", "2Gi", "4Gi", "500M", "1500M", "2G"}
	sidecars := []string{"32Mi", "50Mi", "64Mi", "100Mi", "128Mi", "250Mi", "50M", "100M"}
	drawn := []string{applications[r.IntN(len(applications))]}
	for range r.IntN(3) {
		drawn = slices.Insert(drawn, r.IntN(len(drawn)+1), sidecars[r.IntN(len(sidecars))])
	}
	return strings.Join(drawn, "+")
}

func checkRequests(value string) error {
	for request := range strings.SplitSeq(value, "+") {
		if quantity, err := resource.ParseQuantity(request); err != nil || quantity.Sign() <= 0 {
			return fmt.Errorf("%q is not an amount of memory, as in 250Mi+3512M", request)
		}
	}
	return nil
}
