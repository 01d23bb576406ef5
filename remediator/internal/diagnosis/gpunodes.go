package diagnosis

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

// gpuNodeReads are the kinds that the hops in this file consult.
func gpuNodeReads() []objects.Kind { return []objects.Kind{objects.KindPod, objects.KindBudget} }

// operands returns the pods that make a node's devices usable: drivers, plugins and their validators.
func (w *walk) operands(node *objects.Node) []*objects.Pod {
	var pods []*objects.Pod
	for _, pod := range w.podsOn(node.Name) {
		if w.isOperand(pod) {
			pods = append(pods, pod)
		}
	}
	return pods
}

func (w *walk) isOperand(pod *objects.Pod) bool {
	system := pod.Controller().Is("apps", "DaemonSet") || pod.Controller().Is("nvidia.com", "ClusterPolicy")
	return system && (containsAny(pod.Name, "nvidia", "gpu", "device-plugin") || w.isDRAPlugin(pod)) && !containsAny(pod.Name, "dcgm", "exporter", "node-feature-discovery")
}

// failingBeside returns the steps of the operands that fail on the node of a pod of the GPU operator, whose init containers wait for them.
func (w *walk) failingBeside(pod *objects.Pod) []*Step {
	if !pod.Controller().Is("apps", "DaemonSet") || !containsAny(pod.Name, "nvidia", "gpu") {
		return nil
	}
	failing := slices.DeleteFunc(slices.Clone(w.podsOn(pod.Spec.NodeName)), func(other *objects.Pod) bool {
		return !w.isOperand(other) || !slices.ContainsFunc(other.Status.Containers, func(c objects.Container) bool { return w.failingContainer(other, c, other.Created) != nil })
	})
	return blockedOnly(explainAll(w, failing))
}

// gpuSign is the proof that a node has GPUs, of any maker, or "".
func gpuSign(node *objects.Node) string {
	if sign := node.GPUs().Sign; sign != "" {
		return sign
	}
	for _, label := range []string{"nvidia.com/gpu.product", "feature.node.kubernetes.io/amd-gpu", "amd.com/gpu.device-id"} {
		if value := node.Labels.Get(label); value != "" && value != "false" {
			return "the label " + label + "=" + value
		}
	}
	return ""
}

func (w *walk) isDRAPlugin(pod *objects.Pod) bool {
	name := "-" + pod.Name
	return w.IsPlugin(pod) || pod.Controller().Is("apps", "DaemonSet") && containsAny(name, "-dra-", "-kubelet-plugin", "-kubeletplugin")
}

// brokenOperands returns the steps of the operands that do not run. The
// others wait in init containers for one that fails, so that one comes alone.
func (w *walk) brokenOperands(node *objects.Node) []*Step {
	steps := slices.DeleteFunc(explainAll(w, w.operands(node)), func(s *Step) bool { return s.leftover })
	failing := slices.DeleteFunc(slices.Clone(steps), func(s *Step) bool { return !s.overdue || s.suspected })
	if len(failing) > 0 {
		return failing
	}
	return steps
}

// lastDeviceChange is the last time at which anything happened to a node's
// devices. Labels and capacity carry no time, so this dates their state.
func (w *walk) lastDeviceChange(node *objects.Node) time.Time {
	last := objects.Latest(node.Created, node.Status.Conditions.Get("Ready").LastTransitionTime)
	for _, field := range node.ManagedFields {
		if containsAny(field.Manager, "mig", "gpu-operator", "driver-manager") {
			last = objects.Latest(last, field.Time)
		}
	}
	for _, pod := range w.operands(node) {
		// The validator makes its test pods anew for each attempt.
		if !pod.Controller().Is("apps", "DaemonSet") {
			continue
		}
		last = objects.Latest(last, objects.Latest(pod.Created, pod.Deleted))
		// A pod that keeps failing changes all the time, and gets nowhere.
		if pod.Status.Ready {
			last = objects.Latest(last, pod.Changed())
		}
	}
	if last.After(w.Now) {
		return w.Now
	}
	return last
}

// pausedOperands returns the first label by which the GPU operator keeps an operand off the node for that reason, or "".
func pausedOperands(node *objects.Node, reason string) string {
	const plugin = "nvidia.com/gpu.deploy.device-plugin"
	if value := node.Labels.Get(plugin); strings.Contains(value, reason) {
		return plugin + "=" + value
	}
	for key, value := range node.Labels.All() {
		if strings.HasPrefix(key, "nvidia.com/gpu.deploy.") && strings.Contains(value, reason) {
			return key + "=" + value
		}
	}
	return ""
}

// gpuUsers returns a step for each pod that still has one of the node's GPUs.
func (w *walk) gpuUsers(node *objects.Node) []*Step {
	var steps []*Step
	for _, pod := range w.podsOn(node.Name) {
		if pod.Finished() || !slices.ContainsFunc(pod.Spec.Devices, isGPU) {
			continue
		}
		if pod.Deleting() {
			steps = append(steps, w.explain(pod))
		} else {
			steps = append(steps, cmp.Or(w.protectedByBudget(pod), fact(pod, "still has one of its GPUs")))
		}
	}
	return steps
}

func isGPU(resource string) bool { return containsAny(resource, "gpu", "nvidia.com/") }

// advertisesGPUs reports whether a device plugin offers any of the node's GPUs, under whatever name.
func advertisesGPUs(node *objects.Node) bool {
	for name, quantity := range node.Status.Allocatable.All() {
		if isGPU(name) && objects.Quantity(quantity).Amount() > 0 {
			return true
		}
	}
	return false
}
