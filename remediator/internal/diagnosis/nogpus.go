package diagnosis

import (
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

func noGPUs() Diagnosis {
	return Diagnosis{
		Name:      "no-gpus",
		Title:     "GPU node advertises none",
		Finds:     "A node that has GPUs, and offers them neither through a device plugin nor in a ResourceSlice, and the pod that holds them up.",
		LeftAlone: []string{"a node whose driver is still being installed", "GPUs that are given to virtual machines, or whose operands are turned off"},
		Subject:   objects.KindNode,
		Reads:     append(gpuNodeReads(), objects.KindSlice, objects.KindClaim),
		explain:   on(explainNoGPUs),
	}
}

func explainNoGPUs(w *walk, node *objects.Node) *Step {
	sign := gpuSign(node)
	// GPU Feature Discovery marks a layout that the device plugin's MIG strategy does not allow.
	invalid := strings.HasSuffix(node.Labels.Get("nvidia.com/gpu.product"), "-MIG-INVALID") && node.Labels.Get("nvidia.com/mig.config") != "all-enabled"
	if sign == "" || node.GPUs().Withheld && !invalid || advertisesGPUs(node) || !node.Status.Conditions.True("Ready") || node.Status.Allocatable.Empty() {
		return nil
	}
	if node.Labels.Get("nvidia.com/gpu.deploy.operands") == "false" || slices.ContainsFunc(w.driversOn(node.Name), isGPU) {
		return nil
	}
	operands := w.operands(node)
	usesDRA := slices.ContainsFunc(operands, w.isDRAPlugin) || len(w.List(objects.KindClaim, "")) > 0 || node.Labels.Get("nvidia.com/gpu.deploy.device-plugin") == "false"
	hasPlugin := slices.ContainsFunc(operands, func(pod *objects.Pod) bool { return containsAny(pod.Name, "device-plugin") })
	if usesDRA && !hasPlugin && !w.seen(objects.KindSlice, "") {
		return fact(node, "has %s, and its ResourceSlices are not in what was read", sign).lacks(objects.KindSlice)
	}

	resource := "nvidia.com/gpu"
	check := "run nvidia-smi on the machine. Either the driver sees no GPU, the plugin does not run with NVIDIA's container runtime, or it"
	if strings.Contains(sign, "amd") {
		resource = "amd.com/gpu"
		check = "run amd-smi on the machine. Either the driver amdgpu is not loaded, or the plugin"
	}
	since := w.lastDeviceChange(node)
	s := w.fault(node, since, slow, "has %s, and advertises no %s; its last dated change was %s ago", sign, resource, w.age(since)).suspect().because(w.brokenOperands(node)...)
	switch {
	case invalid:
		return s.adds("; its product is labelled %s", node.Labels.Get("nvidia.com/gpu.product")).
			do("The MIG strategy single needs every GPU of the node to have instances of one size. Change the layout, or the strategy to mixed.")
	case len(s.next) > 0:
		return s.dont("restart the device plugin: it waits for the driver and the container toolkit, and would only wait again.")
	case hasPlugin:
		return s.adds(", though its device plugin runs").
			do("Read the device plugin's log, and %s has not registered since the kubelet restarted.", check)
	case w.seen(objects.KindPod, ""):
		s.adds("; no device plugin's pod was seen on it")
	}
	return s.lacks(w.unseen("", objects.KindPod, objects.KindSlice)...).
		do("Check that a device plugin is installed, and that its DaemonSet selects this node and tolerates its taints.")
}
