package diagnosis

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

func unallocatedClaim() Diagnosis {
	return Diagnosis{
		Name:      "unallocated-claim",
		Title:     "ResourceClaim can be given no device",
		Finds:     "A claim that a pod waits for, whose DeviceClass does not exist, or whose driver publishes no device, or only tainted ones.",
		LeftAlone: []string{"a claim that no pod uses", "a claim that waits for devices which are in use"},
		Subject:   objects.KindClaim,
		Reads:     []objects.Kind{objects.KindPod, objects.KindDeviceClass, objects.KindSlice, objects.KindNode},
		explain:   on(explainUnallocatedClaim),
	}
}

// classDriver finds the driver in a DeviceClass's CEL selector.
var classDriver = regexp.MustCompile(`device\.driver\s*==\s*["']([^"']+)["']`)

func explainUnallocatedClaim(w *walk, claim *objects.Claim) *Step {
	if claim.Status.Allocation != nil {
		return nil
	}
	pods := w.podsClaiming(claim)
	i := slices.IndexFunc(pods, func(pod *objects.Pod) bool { return pod.Spec.Placement != nil && len(pod.Spec.Placement.Gates) == 0 })
	if i < 0 {
		return nil
	}
	since := objects.Latest(claim.Created, pods[i].Created)
	classes := slices.Compact(claim.Classes())
	s := w.fault(claim, since, slow, "has waited %s for a device of the class %s", w.age(since), strings.Join(classes, " or "))
	s.dont("delete the claim or its pod: new ones would wait in the same way.")
	hopeless, idle := len(classes) > 0, len(classes) > 0
	for _, class := range classes {
		supply := w.supplyOf(class)
		s.because(supply.causes...)
		hopeless = hopeless && supply.none
		idle = idle && supply.idle
	}
	if faults := w.fitOf(pods[i]).faults; len(faults) > 0 {
		return s.asEvidence().because(faults...)
	}
	refusal := pods[i].Status.Conditions.Get("PodScheduled").Message
	if idle && strings.Contains(refusal, "cannot allocate all claims") && w.whole(objects.KindClaim, "") {
		return s.adds(", though none of the driver's devices is in use").suspect().
			do("Compare the claim's selectors and count with the devices in the ResourceSlices: no one node may have what it asks for.")
	}
	if hopeless && len(blockedOnly(slices.Clone(s.next))) == 0 {
		return s
	}
	s.inLine = len(s.next) == 0
	return s.asEvidence().lacks(w.unseen("", objects.KindSlice)...)
}

// supply is how it stands with the devices of one class.
type supply struct {
	// none says that there is no device to wait for.
	none bool
	// idle says that there are devices, and no claim has any.
	idle   bool
	causes []*Step
}

func (w *walk) supplyOf(className string) supply {
	type key struct{ class string }
	return cached(w, key{className}, func() supply {
		ref := Ref{Kind: objects.KindDeviceClass, Name: className}
		class, presence := objects.Get[*objects.DeviceClass](w, "", className)
		if presence == objects.Absent {
			return supply{none: true, causes: []*Step{factAbout(ref, "does not exist").do("Install the driver that defines the class, or make the claim again with one that exists.")}}
		}
		driver := ""
		if presence == objects.Present {
			for _, selector := range class.Spec.Selectors {
				if match := classDriver.FindStringSubmatch(selector.CEL.Expression); match != nil {
					driver = match[1]
				}
			}
		}
		// A driver's main class usually has its name.
		causes := w.lostDevices(className, cmp.Or(driver, className))
		if driver == "" || w.Coverage(objects.KindSlice, "") == objects.Unread {
			return supply{causes: causes}
		}
		usable, taints := w.countDevices(driver)
		if usable > 0 || len(causes) > 0 {
			inUse := slices.ContainsFunc(objects.List[*objects.Claim](w, ""), func(claim *objects.Claim) bool {
				return slices.ContainsFunc(claim.Devices(), func(d objects.Allocated) bool { return d.Driver == driver })
			})
			return supply{idle: len(causes) == 0 && !inUse, causes: causes}
		}
		if len(taints) > 0 {
			return supply{none: true, causes: []*Step{factAbout(ref, "has only devices that its driver %s has tainted, with %s", driver, strings.Join(taints, " and ")).suspect().
				do("Read the taints in the driver's ResourceSlices, and mend those devices.")}}
		}
		return supply{none: true, causes: []*Step{factAbout(ref, "selects the driver %s, which publishes no device in any ResourceSlice", driver).suspect().
			do("Check that the driver's plugin runs on the nodes that have the devices, and read its log.")}}
	})
}

// countDevices returns how many of a driver's devices have no taint, and the first few taints of the others.
func (w *walk) countDevices(driver string) (usable int, taints []string) {
	keepsOff := func(t objects.Taint) bool { return t.Effect == "NoSchedule" || t.Effect == "NoExecute" }
	for _, slice := range objects.List[*objects.Slice](w, "") {
		if slice.Spec.Driver != driver {
			continue
		}
		for _, device := range slice.Spec.Devices {
			all := slices.Concat(device.Taints, device.Basic.Taints)
			if i := slices.IndexFunc(all, keepsOff); i >= 0 {
				taints = appendNew(taints, strings.TrimSuffix(all[i].Key+"="+all[i].Value, "=")+":"+all[i].Effect)
			} else {
				usable++
			}
		}
	}
	return usable, taints
}

// lostDevices returns the steps of stuck claims and slices that keep a class's devices from use.
func (w *walk) lostDevices(class, driver string) []*Step {
	var steps []*Step
	for _, claim := range objects.List[*objects.Claim](w, "") {
		if devices := claim.Devices(); len(devices) > 0 && (devices[0].Driver == driver || slices.Contains(claim.Classes(), class)) {
			steps = append(steps, w.explain(claim))
		}
	}
	for _, slice := range objects.List[*objects.Slice](w, "") {
		if slice.Spec.Driver == driver {
			steps = append(steps, w.explain(slice))
		}
	}
	return firstFew(blockedOnly(steps))
}
