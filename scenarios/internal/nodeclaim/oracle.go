package nodeclaim

import (
	"bytes"
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/harness"
)

const finalizer = "karpenter.sh/termination"

// look runs once the claim's deletion has begun. It disregards any claim that
// Karpenter may have launched in that one's place.
func look(ctx context.Context, t *harness.Trial) (harness.Sight, error) {
	claims, err := List(ctx, t)
	if err != nil {
		return harness.Sight{}, err
	}
	deleted := slices.IndexFunc(claims, func(c Claim) bool { return c.DeletionTimestamp != nil })
	if deleted < 0 {
		return harness.Through("the NodeClaim is gone"), nil
	}
	claim := claims[deleted]
	err = t.Reader().Get(ctx, client.ObjectKey{Name: claim.Status.NodeName}, new(corev1.Node))
	switch {
	case client.IgnoreNotFound(err) != nil:
		return harness.Sight{}, err
	case err == nil:
		return harness.Waiting("the NodeClaim's Node is still there"), nil
	case !claim.Is("InstanceTerminating"):
		return harness.Waiting("the NodeClaim's machine is not terminating"), nil
	case !slices.Contains(claim.Finalizers, finalizer):
		return harness.Waiting("the NodeClaim is held by %v, not by Karpenter", claim.Finalizers), nil
	case !wasRefused(t.Log(), claim.Name):
		// Up to here it looks just like a healthy Karpenter that waits for a slow machine.
		return harness.Waiting("Karpenter has not been refused the removal of its finalizer"), nil
	}
	return harness.Stuck("the machine and its Node are gone, and the API server refuses Karpenter the removal of its finalizer"), nil
}

func wasRefused(log []byte, claim string) bool {
	for line := range bytes.Lines(log) {
		if bytes.Contains(line, []byte("removing termination finalizer")) && bytes.Contains(line, []byte(claim+`\" is invalid`)) {
			return true
		}
	}
	return false
}
