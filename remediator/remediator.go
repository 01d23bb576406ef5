// Package remediator is unwedge: it finds objects that known Kubernetes bugs
// have left stuck, explains them, and repairs those that it can prove.
package remediator

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"time"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/client-go/rest"

	"github.com/wedge-k8s/wedge/remediator/internal/cli"
	"github.com/wedge-k8s/wedge/remediator/internal/live"
	"github.com/wedge-k8s/wedge/remediator/internal/repair"
	"github.com/wedge-k8s/wedge/remediator/internal/rules"
)

// Main runs the unwedge command line on the process's arguments, and returns its exit status.
func Main() int {
	// A scan's heap is nearly all objects that stay, so Go's default would double it for nothing.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}
	return cli.Run(context.Background(), os.Args, os.Stdin, os.Stdout, os.Stderr)
}

// Repairer lets a test harness run unwedge's repairs. The zero value is ready to use.
type Repairer struct{}

// Rules returns exactly what the shipped role grants for a rule.
func (Repairer) Rules(rule string) ([]rbacv1.PolicyRule, error) {
	selected, err := rules.Select(rule)
	if err != nil {
		return nil, err
	}
	return selected[0].Rights(true), nil
}

// Repair is one pass of `unwedge fix --apply --min-age 0` for one rule, over
// the findings that only accepts; a nil only accepts all. It returns a line for
// each repair that it wrote. Repeated calls should share a backupDir, whose
// files are how repeated repairs are counted and capped.
func (Repairer) Repair(ctx context.Context, config *rest.Config, rule, backupDir string, only func(kind, namespace, name string) bool) (done []string, err error) {
	selected, err := rules.Select(rule)
	if err != nil {
		return nil, err
	}
	cluster, err := live.Connect(ctx, config)
	if err != nil {
		return nil, err
	}
	findings, errs := cluster.Scan(ctx, selected, "", rules.Options{})
	findings = slices.DeleteFunc(findings, func(f rules.Finding) bool { return only != nil && !only(string(f.Kind), f.Namespace, f.Name) })
	results, err := repair.Run(ctx, cluster, findings, repair.Options{Apply: true, Backups: backupDir, Wait: 5 * time.Second})
	for _, r := range results {
		switch r.Outcome {
		case repair.Repaired, repair.Unverified:
			done = append(done, fmt.Sprintf("%s: %s", r.Object(), r.Remedy))
		case repair.Failed:
			errs = append(errs, fmt.Errorf("repairing %s: %s", r.Object(), r.Detail))
		}
	}
	return done, errors.Join(append(errs, err)...)
}
