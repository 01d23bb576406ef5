package rules

import (
	"slices"
	"strings"
	"time"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

const gpuDriver = "gpu.nvidia.com"

func emptySlice() Rule {
	return Rule{
		Name:    "empty-slice",
		Title:   "GPU node publishes a ResourceSlice with no devices",
		Subject: objects.KindSlice,
		Reads:   []objects.Kind{objects.KindNode, objects.KindPod, objects.KindClaim, objects.KindNamespace},
		Upstream: Upstream{
			URL:       "https://github.com/NVIDIA/k8s-dra-driver-gpu/pull/1009",
			FixedIn:   "no known release; the proposed retry was not merged",
			Reproduce: "wedge run empty-slice",
		},
		Cause: "NVIDIA's DRA plugin lists GPUs once, when it starts. If the driver has not bound them yet, " +
			"it publishes none, and the node stays useless until the plugin restarts.",
		Repair: "Delete the plugin's pod on that node, so that its DaemonSet makes a new one. " +
			"The pod must be the only one there that matches --plugin-selector.",
		Irreversible: true,
		Undo:         "The DaemonSet replaces the pod, and the old pod's log is lost.",
		LeftAlone: []string{
			"a slice that holds only shared counters",
			"a pool that is midway through an update",
			"a node with no sign of a GPU",
			"GPUs in MIG mode with no instances configured, or passed through to virtual machines",
			"a plugin that has only just started",
		},
		writes: []rbacv1.PolicyRule{right(objects.KindPod, "", "delete")},
		judge:  func(in *inspection, o objects.Object) *Finding { return judgeSlice(in, o.(*objects.Slice)) },
		waiting: func(in *inspection, _ objects.Object) *waiters {
			return in.waitingForDevices(func(class string) bool { return class == "mig.nvidia.com" || strings.HasPrefix(class, "gpu") })
		},
		// The kubelet may delete the slice along with the plugin, so its absence proves nothing.
		gone: func(in *inspection, f *Finding) bool {
			current, _ := currentSlices(in, f.Plan.Counted.Metadata().Name)
			return countDevices(current) > 0
		},
		recovery: podsScheduled,
	}
}

func judgeSlice(in *inspection, slice *objects.Slice) *Finding {
	name := slice.Spec.NodeName
	if slice.Spec.Driver != gpuDriver || name == "" {
		return nil
	}
	current, whole := currentSlices(in, name)
	// A node is one finding, which goes to the first of its slices.
	if !whole || len(current) == 0 || current[0].Name != slice.Name {
		return nil
	}
	f := &Finding{}
	devices := countDevices(current)
	for _, s := range current {
		if s.Deleting() || devices == 0 && len(s.Spec.SharedCounters) > 0 {
			return nil
		}
		f.Since = objects.Latest(f.Since, s.Written())
	}
	f.note("%s publishes %d devices for node %s (pool %s, generation %d)", gpuDriver, devices, name, slice.Spec.Pool.Name, slice.Spec.Pool.Generation)

	node, presence := objects.Get[*objects.Node](in, "", name)
	if presence == objects.Unknown && devices == 0 {
		f.note("the Node was not seen")
		return f.suspect(toProve("that the node has GPUs", objects.KindNode))
	}
	if presence != objects.Present || node.Deleting() {
		return nil
	}
	gpus := node.GPUs()
	if gpus.Sign == "" || gpus.Withheld || devices > 0 && devices >= gpus.Count {
		return nil
	}
	f.note("the node has %s", gpus.Sign)

	var plugins []*objects.Pod
	for _, pod := range objects.OnNode[*objects.Pod](in, name) {
		if in.IsPlugin(pod) {
			plugins = append(plugins, pod)
			f.Since = objects.Latest(f.Since, pod.Changed())
		}
	}
	switch {
	case devices > 0:
		return f.suspect("The node has more GPUs than are published. One may have failed: run nvidia-smi there before restarting the plugin.")
	case gpus.CustomMIG:
		return f.suspect("The node has a MIG layout of its own, which may define no instances. Run nvidia-smi -L there.")
	}
	return restartPlugin(f, node, plugins)
}

// restartPlugin insists on one certain match: nothing links a slice to its pod,
// and a wrong guess could delete the driver's.
func restartPlugin(f *Finding, node *objects.Node, plugins []*objects.Pod) *Finding {
	if len(plugins) != 1 {
		f.note("%d pods on the node match the plugin's selector", len(plugins))
		return f.withhold("Restart the DRA plugin's pod on the node yourself, or pass a --plugin-selector that matches that pod alone.")
	}
	pod := plugins[0]
	f.note("the plugin's pod is %s", pod.Path())
	switch ready := node.Status.Conditions.Get("Ready"); {
	case !pod.Controller().Is("apps", "DaemonSet"):
		return f.withhold("No DaemonSet owns the plugin's pod, so nothing would replace it. Restart it yourself.")
	case pod.Deleting() || pod.Status.Phase != "Running":
		return f.withhold("The plugin's pod is not running, or is already being replaced. Look at that pod.")
	case ready.Type != "" && ready.Status != "True":
		return f.withhold("The node is not ready, so the plugin would not come back. Mend the node first.")
	}
	f.repair("Delete the plugin's pod on the node, so that its DaemonSet restarts it.", pod, Write{})
	// Each restart is of a new pod, which needs time to publish whatever --min-age says.
	f.Plan.Counted = node
	f.Plan.Pause = 30 * time.Second
	return f
}

// currentSlices returns the node's GPU slices at each pool's newest generation,
// and whether every pool has all of its slices.
func currentSlices(v objects.View, node string) (current []*objects.Slice, whole bool) {
	all := slices.DeleteFunc(objects.OnNode[*objects.Slice](v, node), func(s *objects.Slice) bool { return s.Spec.Driver != gpuDriver })
	newest, count := map[string]int64{}, map[string]int{}
	for _, s := range all {
		newest[s.Spec.Pool.Name] = max(newest[s.Spec.Pool.Name], s.Spec.Pool.Generation)
	}
	for _, s := range all {
		if s.Spec.Pool.Generation == newest[s.Spec.Pool.Name] {
			current = append(current, s)
			count[s.Spec.Pool.Name]++
		}
	}
	return current, !slices.ContainsFunc(current, func(s *objects.Slice) bool { return s.Spec.Pool.ResourceSliceCount != count[s.Spec.Pool.Name] })
}

func countDevices(pool []*objects.Slice) (n int) {
	for _, s := range pool {
		n += len(s.Spec.Devices)
	}
	return n
}

// IsPlugin reports whether a pod is one of the GPU driver's DRA plugin.
func (o Options) IsPlugin(p *objects.Pod) bool {
	if len(o.Plugin) == 0 {
		// NVIDIA's chart was renamed, and its label with it. The GPU Operator has a third.
		return p.Labels.Get("nvidia-dra-driver-gpu-component") == "kubelet-plugin" ||
			p.Labels.Get("dra-driver-nvidia-gpu-component") == "kubelet-plugin" ||
			p.Labels.Get("app") == "nvidia-dra-driver-kubelet-plugin"
	}
	return slices.ContainsFunc(o.Plugin, func(s labels.Selector) bool { return s.Matches(p.Labels) })
}
