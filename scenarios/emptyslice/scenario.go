// Package emptyslice is the scenario empty-slice.
//
// NVIDIA's DRA plugin lists a node's GPUs once, when it starts. On a new node
// the driver may be loaded and not have bound them yet, and then says that all
// is well and there are none. The plugin publishes a ResourceSlice with no
// devices, and no pod gets a GPU there until the plugin is restarted.
package emptyslice

import (
	"embed"
	"time"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/subjects"
	"github.com/wedge-k8s/wedge/clusters/subjects/nvidiadra"
	"github.com/wedge-k8s/wedge/harness"
)

//go:embed hold-the-gpus.yaml
var schedules embed.FS

// Scenario returns the scenario. Unless the user supplies NVIDIA's binary, its
// subject is a stand-in.
func Scenario() harness.Scenario {
	return harness.Scenario{
		Name:    "empty-slice",
		Summary: "a GPU plugin that starts before its driver has the GPUs publishes none, for good",
		Victim:  "a pod that needs the node's GPUs to be bound",
		Links: []string{
			"https://github.com/kubernetes-sigs/dra-driver-nvidia-gpu/issues/1008",
			"https://github.com/kubernetes-sigs/dra-driver-nvidia-gpu/pull/1009",
		},
		Subject: nvidiadra.Subject(),
		Unfixed: clusters.StandIn,
		Fixed:   clusters.StandIn,
		Mitigation: &harness.Mitigation{
			Description: "retry until GPUs appear",
			SubjectArgs: []string{"--retry-interval=1s"},
		},
		Support:    []clusters.Subject{subjects.ControllerManager("daemonset-controller"), subjects.Scheduler()},
		Cluster:    func(harness.Values) clusters.Spec { return clusters.Spec{DRA: true} },
		Parameters: []harness.Parameter{driverDelay, bindGap, gpus},
		Workload:   workload,
		Schedules:  schedules,
		Schedule:   "hold-the-gpus",
		Oracle: harness.Oracle{
			Look:     look,
			Settle:   6 * time.Second,
			Probe:    probe,
			Deadline: time.Minute,
			WhyFinal: "The plugin has finished starting and never lists the GPUs again. The settling time outlasts " +
				"the 5 s between tries of the retry that was proposed upstream, and the scheduler can only allocate what is published.",
		},
		Rule: "empty-slice",
	}
}
