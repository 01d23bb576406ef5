package diagnosis

import (
	"slices"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

// domainLabel gives the UID of the ComputeDomain that a node or a daemon is in.
const domainLabel = "resource.nvidia.com/computeDomain"

func (w *walk) claimsOf(pod *objects.Pod) []*objects.Claim {
	var claims []*objects.Claim
	for _, name := range pod.Claims() {
		if claim, presence := objects.Get[*objects.Claim](w, pod.Namespace, name); presence == objects.Present {
			claims = append(claims, claim)
		}
	}
	return claims
}

// pool returns the slices of an allocated device's pool.
func (w *walk) pool(device objects.Allocated) []*objects.Slice {
	pools := grouped(w, "slices by pool", "", func(s *objects.Slice) []string { return []string{s.Spec.Driver + "/" + s.Spec.Pool.Name} })
	return pools[device.Driver+"/"+device.Pool]
}

// missingDrivers returns a step for each of a pod's claims whose driver has
// gone from its node. The kubelet deletes a driver's slices when it loses the plugin.
func (w *walk) missingDrivers(pod *objects.Pod) []*Step {
	coverage := w.Coverage(objects.KindSlice, "")
	var steps []*Step
	for _, claim := range w.claimsOf(pod) {
		i := slices.IndexFunc(claim.Devices(), func(d objects.Allocated) bool { return len(w.pool(d)) == 0 })
		if i < 0 || coverage == objects.Unread {
			continue
		}
		device := claim.Devices()[i]
		if coverage == objects.Vouched {
			// That is worth saying only of a pod that a kubelet has taken up.
			if len(pod.Status.Containers) > 0 {
				steps = append(steps, fact(claim, "has the device %s, and the files hold no ResourceSlice of its driver %s", device, device.Driver).
					lacks(objects.KindSlice).do("Check that the plugin of %s runs on node %s.", device.Driver, pod.Spec.NodeName))
			}
			continue
		}
		plugins := w.draPluginsOn(pod.Spec.NodeName)
		s := fact(claim, "has the device %s, whose driver %s publishes nothing for node %s", device, device.Driver, pod.Spec.NodeName).
			suspectIf(coverage != objects.Whole).
			do("Get the plugin of %s running on that node again, if need be by installing the driver again. The kubelet then goes on by itself.", device.Driver)
		if len(plugins) == 0 && w.whole(objects.KindPod, "") {
			s.adds(", where no DRA plugin's pod was found")
		}
		plugins = slices.DeleteFunc(plugins, func(plugin *objects.Pod) bool { return plugin == pod })
		steps = append(steps, s.because(explainAll(w, plugins)...))
	}
	return steps
}

// deviceTrouble returns the steps of whatever keeps a node from preparing a pod's devices.
func (w *walk) deviceTrouble(pod *objects.Pod) []*Step {
	if len(pod.Spec.ResourceClaims) == 0 {
		return nil
	}
	steps := w.missingDrivers(pod)
	for _, claim := range w.claimsOf(pod) {
		for _, device := range claim.Devices() {
			if pool := w.pool(device); len(pool) > 0 && withdrawn(pool, device.Device) {
				steps = append(steps, fact(claim, "has the device %s, which its driver no longer publishes", device).
					do("Find out why the device went, in the log of the node's DRA plugin. Then delete the pod in the ordinary way, so that its replacement is given another."))
			}
		}
		if s := w.domainTrouble(pod, claim); s != nil {
			steps = append(steps, s)
		}
	}
	if len(steps) == 0 {
		return blockedOnly(explainAll(w, w.draPluginsOn(pod.Spec.NodeName)))
	}
	return steps
}

// newestSlices returns those of a pool's newest generation, which alone count.
func newestSlices(pool []*objects.Slice) []*objects.Slice {
	newest := pool[0].Spec.Pool.Generation
	for _, slice := range pool {
		newest = max(newest, slice.Spec.Pool.Generation)
	}
	return slices.DeleteFunc(slices.Clone(pool), func(slice *objects.Slice) bool { return slice.Spec.Pool.Generation < newest })
}

// withdrawn reports whether the pool is all there, and lacks the device.
func withdrawn(pool []*objects.Slice, device string) bool {
	current := newestSlices(pool)
	return len(current) >= current[0].Spec.Pool.ResourceSliceCount && !slices.ContainsFunc(current, func(slice *objects.Slice) bool {
		return slices.ContainsFunc(slice.Spec.Devices, func(d objects.Device) bool { return d.Name == device })
	})
}

// domainTrouble explains a claim for one of NVIDIA's ComputeDomains. A node
// can be in only one, and a label on it says which.
func (w *walk) domainTrouble(pod *objects.Pod, claim *objects.Claim) *Step {
	wanted := claim.ComputeDomain()
	if wanted == "" {
		return nil
	}
	node, presence := objects.Get[*objects.Node](w, "", pod.Spec.NodeName)
	if presence != objects.Present || !node.Labels.Has(domainLabel) || node.Labels.Get(domainLabel) == wanted {
		if own, ok := w.domain(wanted).(*objects.Other); ok && own.Phase == "NotReady" {
			return fact(own, "is not ready").suspect().because(blockedOnly(explainAll(w, w.domainDaemons(wanted)))...).
				do("A domain is ready once its daemon runs on as many nodes as it asks for. Check that all of the job's pods have nodes, and read the daemons' logs.")
		}
		return nil
	}
	s := fact(node, "has the label %s=%s, which is not the pod's domain", domainLabel, node.Labels.Get(domainLabel)).
		dont("delete the pod's own ComputeDomain: the label is another domain's.")
	if other := w.domain(node.Labels.Get(domainLabel)); other != nil {
		return s.because(w.holder(other, "is that domain")).
			do("One of the two jobs must move. If no pod of that domain is left on the node, remove the label: %s", kubectl("label", node, domainLabel+"-"))
	}
	if w.whole(objects.KindComputeDomain, "") {
		return s.adds("; no ComputeDomain has that UID").do("Remove the stale label: %s", kubectl("label", node, domainLabel+"-"))
	}
	return s.lacks(objects.KindComputeDomain).do("If no ComputeDomain has that UID, remove the stale label: %s", kubectl("label", node, domainLabel+"-"))
}

// domain returns the ComputeDomain with that UID, or nil.
func (w *walk) domain(uid string) objects.Object {
	type key struct{}
	return cached(w, key{}, func() map[string]objects.Object {
		byUID := map[string]objects.Object{}
		for _, o := range w.List(objects.KindComputeDomain, "") {
			byUID[o.Metadata().UID] = o
		}
		return byUID
	})[uid]
}

func (w *walk) domainDaemons(uid string) []*objects.Pod {
	return grouped(w, "pods by domain", "", func(p *objects.Pod) []string {
		if !p.Labels.Has(domainLabel) {
			return nil
		}
		return []string{p.Labels.Get(domainLabel)}
	})[uid]
}
