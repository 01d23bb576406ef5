package objects

import (
	"fmt"
	"strconv"
	"strings"
)

// GPUs is what a Node tells of its NVIDIA GPUs.
type GPUs struct {
	// Sign is the proof that it has any, or empty.
	Sign string
	// Count is how many, or 0 if it does not say.
	Count int
	// Withheld says that the GPUs are set up so that no device is to be expected.
	Withheld bool
	// CustomMIG says that they follow a MIG layout whose contents are unknown.
	CustomMIG bool
}

// GPUs reads the node's labels and capacity.
func (n *Node) GPUs() GPUs {
	label := n.Labels.Get
	layout := label("nvidia.com/mig.config")
	state := label("nvidia.com/mig.config.state")
	g := GPUs{
		Withheld: layout == "all-enabled" || state != "" && state != "success" ||
			strings.HasSuffix(label("nvidia.com/gpu.product"), "-MIG-INVALID") ||
			strings.HasPrefix(label("nvidia.com/gpu.workload.config"), "vm-"),
		CustomMIG: layout != "" && !strings.HasPrefix(layout, "all-"),
	}
	if count, _ := strconv.Atoi(label("nvidia.com/gpu.count")); count > 0 {
		g.Sign = fmt.Sprintf("the label nvidia.com/gpu.count=%d", count)
		g.Count = count
		return g
	}
	for name, quantity := range n.Status.Capacity.All() {
		amount := Quantity(quantity).Amount()
		if amount <= 0 || name != "nvidia.com/gpu" && !strings.HasPrefix(name, "nvidia.com/mig-") {
			continue
		}
		g.Sign = fmt.Sprintf("the capacity %s=%s", name, quantity)
		// Sharing multiplies the capacity beyond the number of GPUs.
		if label("cloud.google.com/gke-gpu-sharing-strategy") == "" && !strings.HasSuffix(label("nvidia.com/gpu.product"), "-SHARED") {
			g.Count = int(amount)
		}
		return g
	}
	for key, value := range n.Labels.All() {
		if provesGPU(key, value) {
			g.Sign = fmt.Sprintf("the label %s=%s", key, value)
			break
		}
	}
	return g
}

func provesGPU(key, value string) bool {
	switch key {
	case "cloud.google.com/gke-accelerator", "k8s.amazonaws.com/accelerator", "kubernetes.azure.com/accelerator",
		"karpenter.k8s.aws/instance-gpu-manufacturer", "eks.amazonaws.com/instance-gpu-manufacturer", "karpenter.azure.com/sku-gpu-manufacturer":
		return strings.HasPrefix(value, "nvidia")
	case "nvidia.com/gpu.present",
		// 10de is NVIDIA's PCI vendor ID; 0300 and 0302 are the classes of its GPUs.
		"feature.node.kubernetes.io/pci-10de.present",
		"feature.node.kubernetes.io/pci-0300_10de.present",
		"feature.node.kubernetes.io/pci-0302_10de.present":
		return value == "true"
	}
	return false
}
