// Package staleretry is the scenario stale-retry.
//
// A Job waits in Kueue for GPU nodes, and the cloud refuses its first request.
// Kueue's provisioning controller sets the admission check to Retry, and the
// eviction that follows resets it to Pending. If the controller runs once more
// on a stale cache, it writes Retry again, now after the reset. Nothing resets
// it a second time, and the Job never starts.
package staleretry

import (
	"embed"
	"io/fs"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/scenarios/internal/queuedjob"
)

//go:embed schedules
var files embed.FS

// Scenario returns the scenario.
func Scenario() harness.Scenario {
	s := queuedjob.Scenario(1)
	s.Name = "stale-retry"
	s.Summary = "a Kueue job is never retried after its ProvisioningRequest fails"
	s.Links = []string{"https://github.com/kubernetes-sigs/kueue/issues/5129"}
	s.Schedules, _ = fs.Sub(files, "schedules")
	s.Schedule = "stale-write"
	return s
}
