package rules

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

// gpus is what a Node tells of its NVIDIA GPUs.
type gpus struct {
	// sign is the proof that it has any, or empty.
	sign string
	// count is how many, or 0 if it does not say.
	count int
	// withheld says that the GPUs are set up so that no device is to be expected.
	withheld bool
	// customMIG says that they follow a MIG layout whose contents are unknown.
	customMIG bool
}

func gpusOf(node *objects.Node) gpus {
	label := node.Labels
	layout, state := label["nvidia.com/mig.config"], label["nvidia.com/mig.config.state"]
	g := gpus{
		withheld: layout == "all-enabled" || state != "" && state != "success" ||
			strings.HasSuffix(label["nvidia.com/gpu.product"], "-MIG-INVALID") ||
			strings.HasPrefix(label["nvidia.com/gpu.workload.config"], "vm-"),
		customMIG: layout != "" && !strings.HasPrefix(layout, "all-"),
	}
	if n, _ := strconv.Atoi(label["nvidia.com/gpu.count"]); n > 0 {
		g.sign, g.count = fmt.Sprintf("the label nvidia.com/gpu.count=%d", n), n
		return g
	}
	for _, name := range slices.Sorted(maps.Keys(node.Status.Capacity)) {
		if name != "nvidia.com/gpu" && !strings.HasPrefix(name, "nvidia.com/mig-") {
			continue
		}
		if q, ok := parseQuantity(node.Status.Capacity[name]); ok && q.Sign() > 0 {
			g.sign = fmt.Sprintf("the capacity %s=%s", name, q.String())
			// Sharing multiplies the capacity beyond the number of GPUs.
			if label["cloud.google.com/gke-gpu-sharing-strategy"] == "" && !strings.HasSuffix(label["nvidia.com/gpu.product"], "-SHARED") {
				g.count = int(q.Value())
			}
			return g
		}
	}
	for _, key := range slices.Sorted(maps.Keys(label)) {
		if provesGPU(key, label[key]) {
			g.sign = fmt.Sprintf("the label %s=%s", key, label[key])
			break
		}
	}
	return g
}

func provesGPU(key, value string) bool {
	switch key {
	case "cloud.google.com/gke-accelerator", "k8s.amazonaws.com/accelerator", "kubernetes.azure.com/accelerator",
		"karpenter.k8s.aws/instance-gpu-manufacturer", "eks.amazonaws.com/instance-gpu-manufacturer":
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
