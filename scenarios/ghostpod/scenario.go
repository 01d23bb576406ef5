// Package ghostpod reproduces pods that stay in UnexpectedAdmissionError after
// their node reboots.
//
// The kubelet admits its pods again when it starts, and refuses those whose
// device plugin has not registered yet. Their ReplicaSet replaces them, but
// nothing deletes them, not even a rollout.
package ghostpod

import (
	"embed"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/subjects"
	"github.com/wedge-k8s/wedge/clusters/subjects/kubelet"
	"github.com/wedge-k8s/wedge/harness"
)

//go:embed late-plugin.yaml
var schedules embed.FS

var (
	pluginDelay = harness.Param[time.Duration]{
		Name: "plugin-delay",
		Doc:  "how long after the rebooted kubelet opens its socket the device plugin starts",
		Draw: func(r *rand.Rand) time.Duration { return time.Duration(r.IntN(3000)) * time.Millisecond },
		Check: func(d time.Duration) error {
			if d > deadline/2 {
				return fmt.Errorf("%s is more than %s, and the trial would run out of time", d, deadline/2)
			}
			return nil
		},
	}
	replicas = harness.Param[int]{
		Name:    "replicas",
		Doc:     "the Deployment's pods, each with one MIG device",
		Default: 2,
		Draw:    func(r *rand.Rand) int { return 1 + r.IntN(kubelet.Devices) },
		Check: func(n int) error {
			if n < 1 || n > kubelet.Devices {
				return fmt.Errorf("the node has devices for 1 to %d pods, not %d", kubelet.Devices, n)
			}
			return nil
		},
	}
)

// Scenario returns the scenario ghost-pod.
func Scenario() harness.Scenario {
	return harness.Scenario{
		Name:    "ghost-pod",
		Summary: "after a reboot, pods that need a GPU stay in UnexpectedAdmissionError beside their replacements",
		Victim:  "the failed pods to go",
		Links: []string{
			"https://github.com/k3s-io/k3s/issues/11530",
			"https://github.com/kubernetes/kubernetes/issues/125579",
		},
		Subject:    kubelet.Subject(),
		Unfixed:    "1.34.3",
		Mitigation: &harness.Mitigation{Description: "drain before the reboot", Act: rebootAct, Around: drained},
		Support: []clusters.Subject{
			// The pod garbage collector runs so that it is seen not to help.
			subjects.ControllerManager("deployment-controller", "replicaset-controller", "daemonset-controller", "pod-garbage-collector-controller"),
			subjects.Scheduler(),
		},
		Parameters: []harness.Parameter{pluginDelay, replicas},
		Workload:   workload,
		Schedules:  schedules,
		Schedule:   "late-plugin",
		Oracle:     oracle(),
		Rule:       "ghost-pod",
	}
}
