package diagnosis

import (
	"maps"
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

func missingSlice() Diagnosis {
	return Diagnosis{
		Name:      "missing-slice",
		Title:     "Node publishes no ResourceSlice for a DRA driver",
		Finds:     "A GPU node whose DRA plugin publishes nothing, or a node that lacks a driver which most nodes like it publish.",
		LeftAlone: []string{"a node with no sign of such devices", "a node that offers its GPUs through a device plugin", "a plugin that has just started"},
		Subject:   objects.KindNode,
		Reads:     append(gpuNodeReads(), objects.KindSlice),
		explain:   on(explainMissingSlice),
	}
}

// driversOn names the drivers that publish a slice for the node.
func (w *walk) driversOn(node string) []string {
	var drivers []string
	for _, slice := range objects.OnNode[*objects.Slice](w, node) {
		drivers = append(drivers, slice.Spec.Driver)
	}
	slices.Sort(drivers)
	return slices.Compact(drivers)
}

func (w *walk) draPluginsOn(node string) []*objects.Pod {
	return slices.DeleteFunc(slices.Clone(w.podsOn(node)), func(pod *objects.Pod) bool { return !w.isDRAPlugin(pod) })
}

// peerKey is the same for nodes that should publish the same drivers, and "" for a node that need publish none.
func (w *walk) peerKey(node *objects.Node) string {
	if gpuSign(node) != "" {
		return "gpu/" + machineType(node)
	}
	if plugins := w.draPluginsOn(node.Name); len(plugins) > 0 {
		return plugins[0].Controller().Name + "/" + machineType(node)
	}
	return ""
}

// publishers counts a node's peers, itself included, and how many of them publish each driver.
func (w *walk) publishers(peerKey string) (peers int, byDriver map[string]int) {
	type key struct{ peers string }
	nodes := grouped(w, "nodes by peers", "", func(n *objects.Node) []string { return []string{w.peerKey(n)} })[peerKey]
	return len(nodes), cached(w, key{peerKey}, func() map[string]int {
		byDriver := map[string]int{}
		for _, node := range nodes {
			for _, driver := range w.driversOn(node.Name) {
				byDriver[driver]++
			}
		}
		return byDriver
	})
}

func explainMissingSlice(w *walk, node *objects.Node) *Step {
	coverage := w.Coverage(objects.KindSlice, "")
	if coverage == objects.Unread || node.GPUs().Withheld || w.peerKey(node) == "" {
		return nil
	}
	published := w.driversOn(node.Name)
	plugins := w.draPluginsOn(node.Name)
	if len(plugins) == 0 && advertisesGPUs(node) {
		return nil
	}
	peers, byDriver := w.publishers(w.peerKey(node))
	var missing []string
	for _, driver := range slices.Sorted(maps.Keys(byDriver)) {
		byPlugin := strings.HasPrefix(driver, "gpu.") && advertisesGPUs(node)
		if !slices.Contains(published, driver) && byDriver[driver]*2 >= peers-1 && !byPlugin {
			missing = append(missing, driver)
		}
	}

	var s *Step
	since := w.lastDeviceChange(node)
	switch {
	case len(missing) > 0:
		s = w.fault(node, since, slow, "publishes no ResourceSlice of %s, though %d of the %d other nodes like it do", strings.Join(missing, " or "), byDriver[missing[0]], peers-1)
	case len(published) == 0 && len(plugins) > 0 && gpuSign(node) != "" && !advertisesGPUs(node):
		s = w.fault(node, since, slow, "has %s, and publishes no ResourceSlice at all", gpuSign(node))
		if w.IsPlugin(plugins[0]) {
			s.adds(", so gpu.nvidia.com has no device there")
		}
	default:
		return nil
	}
	s.suspect().because(w.brokenOperands(node)...).dont("delete the claims or the pods that wait: new ones would wait in the same way.")
	if len(plugins) == 0 {
		return s.lacks(w.unseen("", objects.KindPod)...).do("Check that the driver's DaemonSet selects this node and tolerates its taints.")
	}
	return s.adds("; its plugin is Pod %s", plugins[0].Path()).
		do("The plugin publishes its slices when it starts, so restart that pod, unless its log shows a fault of the devices: %s", kubectl("logs", plugins[0], "--all-containers"))
}
