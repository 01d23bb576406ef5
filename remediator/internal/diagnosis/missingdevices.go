package diagnosis

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

func missingDevices() Diagnosis {
	return Diagnosis{
		Name:      "missing-devices",
		Title:     "Node offers fewer devices than it has",
		Finds:     "A node on which fewer GPUs or other devices are allocatable than its capacity or its labels say.",
		LeftAlone: []string{"devices that are merely in use", "GPUs that are split by MIG, renamed for sharing, or given to virtual machines", "a plugin that has just started"},
		Subject:   objects.KindNode,
		Reads:     gpuNodeReads(),
		explain:   on(explainMissingDevices),
	}
}

const (
	checkGPUs     = "Check the devices on the machine, NVIDIA's GPUs with nvidia-smi and the Xid errors in dmesg. The device plugin's log says which it gave up on. To keep new pods away meanwhile: %s"
	keepPluginLog = "restart the device plugin before that check: it would offer a faulty device as healthy again, and its log would be lost."
)

func explainMissingDevices(w *walk, node *objects.Node) *Step {
	if node.Status.Allocatable.Empty() {
		return nil
	}
	for name, quantity := range node.Status.Capacity.All() {
		capacity := objects.Quantity(quantity).Amount()
		allocatable := node.Status.Allocatable.Amount(name)
		if !strings.Contains(name, "/") || allocatable >= capacity || allocatable == 0 && offeredOtherwise(node, name) {
			continue
		}
		s := w.fault(node, w.lastDeviceChange(node), prompt, "has %s of %s, and only %s are allocatable", quantity, name, amount(allocatable))
		if allocatable > 0 {
			return s.adds(": its device plugin reports the rest as unhealthy").do(checkGPUs, kubectl("cordon", node)).dont(keepPluginLog)
		}
		return s.adds(": its device plugin has stopped, or reports them all as unhealthy").allowUntil(w.after(s.since, slow)).
			because(w.brokenOperands(node)...).suspect().do(checkGPUs, kubectl("cordon", node)).dont(keepPluginLog)
	}

	capacity := int(node.Status.Capacity.Amount("nvidia.com/gpu"))
	if capacity == 0 || usesMIG(node) {
		return nil
	}
	expected, sign := w.expectedGPUs(node)
	if capacity >= expected {
		return nil
	}
	return w.fault(node, w.lastDeviceChange(node), prompt, "has a capacity of %d nvidia.com/gpu, but %s", capacity, sign).suspect().
		do(checkGPUs, kubectl("cordon", node)).dont(keepPluginLog)
}

// offeredOtherwise reports whether the node is set up to offer its GPUs under another
// name, or not to pods. The capacity under the old name can outlast that change.
func offeredOtherwise(node *objects.Node, resource string) bool {
	if resource != "nvidia.com/gpu" && !strings.HasPrefix(resource, "nvidia.com/mig-") {
		return false
	}
	if strings.HasPrefix(node.Labels.Get("nvidia.com/gpu.workload.config"), "vm-") || node.Status.Allocatable.Amount(resource+".shared") > 0 {
		return true
	}
	// A layout such as all-1g.10gb gives every GPU the same profile, and all-balanced several.
	profile, uniform := strings.CutPrefix(node.Labels.Get("nvidia.com/mig.config"), "all-")
	if !uniform || !advertisesGPUs(node) {
		return false
	}
	return resource == "nvidia.com/gpu" || profile != "balanced" && resource != "nvidia.com/mig-"+profile
}

func usesMIG(node *objects.Node) bool {
	for name, quantity := range node.Status.Capacity.All() {
		if strings.HasPrefix(name, "nvidia.com/mig-") && objects.Quantity(quantity).Amount() > 0 {
			return true
		}
	}
	layout := node.Labels.Get("nvidia.com/mig.config")
	return layout != "" && layout != "all-disabled" || strings.Contains(node.Labels.Get("nvidia.com/gpu.product"), "MIG")
}

// expectedGPUs returns how many GPUs the node should advertise, or 0, and what says so.
func (w *walk) expectedGPUs(node *objects.Node) (int, string) {
	replicas, _ := strconv.Atoi(node.Labels.Get("nvidia.com/gpu.replicas"))
	most, sign := 0, ""
	for _, label := range []string{"nvidia.com/gpu.count", "karpenter.k8s.aws/instance-gpu-count", "karpenter.azure.com/sku-gpu-count", "eks.amazonaws.com/instance-gpu-count"} {
		if n, _ := strconv.Atoi(node.Labels.Get(label)); n > most {
			most = n
			sign = "the label " + label + "=" + node.Labels.Get(label)
		}
	}
	// Time-slicing and MPS offer each GPU several times.
	if most > 0 && replicas > 1 && strings.HasSuffix(node.Labels.Get("nvidia.com/gpu.product"), "-SHARED") {
		return most * replicas, sign + ", each shared " + strconv.Itoa(replicas) + " ways"
	}
	// GPU Feature Discovery counts only the GPUs that the driver still sees.
	if usual := w.usualGPUs()[machineType(node)]; usual > most && cmp.Or(replicas, 1) == 1 {
		return usual, "most nodes of its instance type have " + strconv.Itoa(usual)
	}
	return most, sign
}

// machineType is the same for nodes that should have the same devices.
func machineType(node *objects.Node) string {
	return node.Labels.Get("node.kubernetes.io/instance-type") + "/" + node.Labels.Get("nvidia.com/gpu.product")
}

// usualGPUs returns, for each instance type with GPU labels, the count that more than half of its nodes have.
func (w *walk) usualGPUs() map[string]int {
	type key struct{}
	return cached(w, key{}, func() map[string]int {
		usual := map[string]int{}
		byType := grouped(w, "nodes by type", "", func(n *objects.Node) []string {
			// Clusters with no cloud give all nodes one instance type, such as k3s, or none.
			if !containsAny(n.Labels.Get("node.kubernetes.io/instance-type"), ".", "-", "_") {
				return nil
			}
			return []string{machineType(n)}
		})
		for machine, nodes := range byType {
			votes := map[int]int{}
			for _, node := range nodes {
				n, _ := strconv.Atoi(node.Labels.Get("nvidia.com/gpu.count"))
				votes[n]++
				if votes[n]*2 > len(nodes) {
					usual[machine] = n
				}
			}
		}
		return usual
	})
}
