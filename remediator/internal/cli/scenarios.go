package cli

import "github.com/wedge-k8s/wedge/remediator/internal/rules"

// knownBug is one of wedge's scenarios that no rule is named after.
type knownBug struct {
	name, title string
	// rule is the one that repairs it, if any. The rule then has the rest.
	rule  string
	cause string
	// seen says what unwedge makes of it, and advice what a person can do.
	seen, advice string
	upstream     rules.Upstream
}

func knownBugs() []knownBug {
	return []knownBug{
		{
			name: "second-retry", rule: "stale-retry",
			title: "Kueue never retries a job after its second ProvisioningRequest fails",
		},
		{
			name: "legacy-nodeclaim", rule: "stuck-nodeclaim",
			title: "NodeClaim from before Karpenter v1 cannot be deleted",
		},
		{
			name:  "forgotten-preemptor",
			title: "Kueue never preempts for an urgent Workload once one eviction has failed",
			cause: "The write that evicts the lower-priority Workload fails. The scheduler sets the urgent one aside with those for which there is no room, " +
				"and no timer brings it back.",
			seen:   "There is no repair: the fault is in Kueue's memory, and the objects cannot prove it. `scan` suspects it, as pending-workload, when lower priorities hold enough and none is being preempted.",
			advice: `If Kueue's log has "Failed to preempt workloads", restart its manager. The new process puts every pending Workload in line.`,
			upstream: rules.Upstream{
				URL: "https://github.com/kubernetes-sigs/kueue/pull/7665", FixedIn: "Kueue v0.13.10, v0.14.5 and v0.15.0", Reproduce: "wedge run forgotten-preemptor",
			},
		},
		{
			name:  "double-run",
			title: "Job that is complete gets a second pod",
			cause: "The Job controller's cache of Jobs is behind its cache of pods. It sees a Job with no success and no running pod, and creates one, " +
				"which nothing stops or counts.",
			seen:   "`scan` reports it as extra-pod. There is no repair: only the Job's owner knows whether a second run is better stopped halfway or left to end.",
			advice: "List the Job's pods with kubectl get pods -l batch.kubernetes.io/job-name=NAME, and delete the second if it must not finish.",
			upstream: rules.Upstream{
				URL: "https://github.com/kubernetes/kubernetes/issues/130103", FixedIn: "Kubernetes 1.34.0", Reproduce: "wedge run double-run",
			},
		},
	}
}
