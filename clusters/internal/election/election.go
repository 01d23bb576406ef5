// Package election follows the Lease on which a subject's replicas elect their leader.
package election

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/client-go/util/retry"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Election is one subject's. It is not safe for concurrent use.
type Election struct {
	Admin client.Client
	// Lease is found by its holder if it has no name.
	Lease client.ObjectKey
	// Hostnames are those that only the subject's replicas have. By convention a holder's identity begins with one.
	Hostnames []string
}

// IsKnown reports whether the subject is known to elect a leader.
func (e *Election) IsKnown() bool { return e.Lease.Name != "" }

// Release frees the Lease of a leader that was killed. The next leader then does not have to wait for it to expire.
func (e *Election) Release(ctx context.Context) error {
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		lease, err := e.held(ctx)
		if lease == nil {
			return err
		}
		lease.Spec.HolderIdentity = nil
		return e.Admin.Update(ctx, lease)
	})
	if err != nil {
		return fmt.Errorf("releasing the dead leader's Lease: %w", err)
	}
	return nil
}

// HasLeader returns nil if the Lease is held.
func (e *Election) HasLeader(ctx context.Context) error {
	lease, err := e.held(ctx)
	switch {
	case lease != nil || err != nil:
		return err
	case e.IsKnown():
		return fmt.Errorf("it has yet to take the Lease %s", e.Lease)
	}
	return errors.New("it has yet to take a Lease, so its leader election may be off")
}

// held returns the Lease, or nil if nobody holds it.
func (e *Election) held(ctx context.Context) (*coordinationv1.Lease, error) {
	if !e.IsKnown() {
		return e.find(ctx)
	}
	lease := new(coordinationv1.Lease)
	if err := e.Admin.Get(ctx, e.Lease, lease); err != nil || holder(lease) == "" {
		return nil, client.IgnoreNotFound(err)
	}
	return lease, nil
}

func (e *Election) find(ctx context.Context) (*coordinationv1.Lease, error) {
	if len(e.Hostnames) == 0 {
		return nil, nil
	}
	var leases coordinationv1.LeaseList
	if err := e.Admin.List(ctx, &leases); err != nil {
		return nil, err
	}
	for _, lease := range leases.Items {
		if slices.ContainsFunc(e.Hostnames, func(name string) bool { return strings.HasPrefix(holder(&lease), name) }) {
			e.Lease = client.ObjectKeyFromObject(&lease)
			return &lease, nil
		}
	}
	return nil, nil
}

func holder(lease *coordinationv1.Lease) string { return ptr.Deref(lease.Spec.HolderIdentity, "") }
