package harness

import (
	"context"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/client-go/rest"
)

// Remediator repairs stuck states in the remediated arm.
type Remediator interface {
	// Rules returns the rights that a rule needs. Repair is given no others.
	Rules(rule string) ([]rbacv1.PolicyRule, error)
	// Repair makes one pass of a rule over the objects that only accepts, and
	// returns a line for each repair that it made.
	Repair(ctx context.Context, config *rest.Config, rule, backupDir string, only func(kind, namespace, name string) bool) ([]string, error)
}
