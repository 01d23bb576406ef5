package format

import (
	"go.yaml.in/yaml/v3"

	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/document"
)

// Fakes run during each trial, and write through the proxy under the name of
// their key. Write {} for one with nothing to set. Their expressions can use
// parameters and remembered values, but no observations.
type Fakes struct {
	document.Place
	// Scheduler binds the trial's pods, with regard to requests, selectors, affinity and taints.
	Scheduler *Scheduler `yaml:"scheduler"`
	// Kubelet keeps the trial's nodes ready, and starts, ends and removes their pods.
	Kubelet *Kubelet `yaml:"kubelet"`
	// Autoscaler answers ProvisioningRequests, and brings their CRD. It makes no nodes.
	Autoscaler *Autoscaler `yaml:"autoscaler"`
	// Reactors are small actors of your own, by name.
	Reactors map[string]Reactor `yaml:"reactors"`
}

// Scheduler is the fake scheduler. Its timing is the parameter scheduler-delay, which every file that has it gets.
type Scheduler struct {
	document.Place
	// Delay is how long it takes over a pod. A range such as 0ms..200ms is drawn
	// from under natural timing, and its start is the default. Without one there is no delay.
	Delay string `yaml:"delay"`
	// Pods is a condition on pod. Pods that do not meet it are left alone.
	Pods Expression `yaml:"pods"`
}

// Kubelet is the fake kubelet. It tends the nodes that have the trial's name in
// their own or in a label, and also pods that are bound to a node that does not exist.
type Kubelet struct {
	document.Place
	// Nodes are registered before the workload's first step.
	Nodes document.OneOrMany[Node] `yaml:"nodes"`
	// Heartbeat is the time between two reports of a node's status. The default is 10s.
	Heartbeat Duration `yaml:"heartbeat"`
	// Lease is the time between two renewals of a node's Lease. Without it, nodes have none.
	Lease Duration `yaml:"lease"`
	// Pods lists rules. A pod follows the first that selects it. With none, it runs until it is deleted, and then goes at once.
	Pods []PodRule `yaml:"pods" is:"short"`
}

// Node is a node of the fake kubelet.
type Node struct {
	document.Place
	// Name must have {{trial}} in it.
	Name Template `yaml:"name" is:"required,short"`
	// Labels are added to the usual ones.
	Labels map[string]Template `yaml:"labels"`
	// Capacity gives its resources, such as {nvidia.com/gpu: 8}.
	Capacity map[string]Template `yaml:"capacity"`
}

// PodRule says what becomes of a pod.
type PodRule struct {
	document.Place
	// When is a condition on pod, and on nth, which counts from 1 the pods of the same controller.
	When Expression `yaml:"when"`
	// Start is how long the pod takes to start once it is bound.
	Start Duration `yaml:"start"`
	// Phase is where it ends up. The default is Running.
	Phase string `yaml:"phase" oneOf:"Pending,Running,Succeeded,Failed"`
	// RunFor is how long it runs before it succeeds or fails. Without it, it is never seen to run.
	RunFor Duration `yaml:"runFor"`
	// ExitCode is that of a failed pod's containers.
	ExitCode int32 `yaml:"exitCode"`
	// Reason is a failed pod's, such as Evicted.
	Reason string `yaml:"reason"`
	// Linger is how long it stays once it is deleted, or the word forever.
	Linger Duration `yaml:"linger"`
}

// Autoscaler is the fake cluster autoscaler.
type Autoscaler struct {
	document.Place
	// Delay is how long it takes to answer.
	Delay Duration `yaml:"delay"`
	// Refuses is how many requests fail before the others are provisioned. It is a number or an expression.
	Refuses Expression `yaml:"refuses"`
}

// Reactor selects objects of one kind, waits, and patches or deletes them.
type Reactor struct {
	document.Place
	// Kind is what it watches.
	Kind Kind `yaml:"kind" is:"required"`
	// Rules say what to do. An object follows the first that selects it, which acts once each time the object comes to follow it.
	Rules document.OneOrMany[Reaction] `yaml:"rules" is:"required"`
}

// Reaction is a reactor's rule. It has either merge or delete. Its expressions
// can use object, and nth, which counts the objects from 1.
type Reaction struct {
	document.Place
	// When is a condition. Without one the rule selects every object.
	When Expression `yaml:"when"`
	// Delay is how long it waits. It can use neither object nor nth.
	Delay Duration `yaml:"delay"`
	// Merge is a JSON merge patch. One that has nothing but status goes to that subresource.
	Merge *yaml.Node `yaml:"merge"`
	// Delete deletes the object.
	Delete bool `yaml:"delete"`
}
