// Package secondretry is the scenario second-retry.
//
// It is stale-retry's story with one more refusal by the cloud. Kueue gets past
// the first one, but never counts beyond one attempt. So after the second it
// writes Retry again and again, one of those writes outlives the eviction's
// reset, and no third request is ever made.
package secondretry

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
	s := queuedjob.Scenario(2)
	s.Name = "second-retry"
	s.Summary = "a Kueue job is never retried after its second ProvisioningRequest fails"
	s.Links = []string{"https://github.com/kubernetes-sigs/kueue/issues/6323"}
	s.Schedules, _ = fs.Sub(files, "schedules")
	s.Schedule = "second-failure"
	return s
}
