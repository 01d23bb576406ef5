//go:build cgo

package nvml

import (
	"github.com/NVIDIA/go-nvml/pkg/nvml"
	"github.com/NVIDIA/go-nvml/pkg/nvml/mock"
)

// addMIG gives a card the profiles and placements of its instances, and no others.
func (m *mocked) addMIG(d *mock.Device, h handle) {
	d.GetMigModeFunc = func() (int, int, nvml.Return) {
		f, ret := m.describe(h)
		if ret == nvml.SUCCESS && f.MIG == 0 {
			ret = nvml.ERROR_NOT_SUPPORTED
		}
		return int(f.MIG), int(f.MIG), ret
	}
	d.GetMaxMigDeviceCountFunc = getter(m, h, func(f facts) int { return int(f.Count) })
	d.IsMigDeviceHandleFunc = getter(m, h, func(facts) bool { return h.Instance != 0 })
	d.GetMigDeviceHandleByIndexFunc = func(index int) (nvml.Device, nvml.Return) { return m.deviceOf(m.instance(h, index)) }
	d.GetGpuInstanceByIdFunc = func(id int) (nvml.GpuInstance, nvml.Return) {
		f, ret := m.instance(h, id)
		if ret != nvml.SUCCESS {
			return nil, ret
		}
		return m.gpuInstance(f.Handle), ret
	}
	d.GetGpuInstanceProfileInfoFunc = func(profile int) (nvml.GpuInstanceProfileInfo, nvml.Return) {
		info, _, ret := m.survey(h, uint32(profile))
		return info, ret
	}
	d.GetGpuInstancePossiblePlacementsFunc = func(profile *nvml.GpuInstanceProfileInfo) ([]nvml.GpuInstancePlacement, nvml.Return) {
		_, placements, ret := m.survey(h, profile.Id)
		return placements, ret
	}
	d.GetDeviceHandleFromMigDeviceHandleFunc = instanceGetter(m, h, func(facts) nvml.Device { return m.device(handle{Card: h.Card}) })
	d.GetGpuInstanceIdFunc = instanceGetter(m, h, func(facts) int { return int(h.Instance) - 1 })
	d.GetComputeInstanceIdFunc = instanceGetter(m, h, func(facts) int { return 0 })
	d.GetAttributesFunc = instanceGetter(m, h, func(f facts) nvml.DeviceAttributes {
		return nvml.DeviceAttributes{GpuInstanceSliceCount: f.Slices, ComputeInstanceSliceCount: f.Slices, MemorySizeMB: uint64(f.MemoryMiB)}
	})
}

// instanceGetter is [getter] for what only an instance has.
func instanceGetter[T any](m *mocked, h handle, pick func(facts) T) func() (T, nvml.Return) {
	if h.Instance == 0 {
		return func() (none T, _ nvml.Return) { return none, nvml.ERROR_NOT_SUPPORTED }
	}
	return getter(m, h, pick)
}

func (m *mocked) instance(card handle, index int) (facts, nvml.Return) {
	if card.Instance != 0 || ordinal(index) == 0 {
		return facts{}, nvml.ERROR_INVALID_ARGUMENT
	}
	return m.describe(handle{Card: card.Card, Instance: ordinal(index)})
}

// survey sums up a card's instances of one profile.
func (m *mocked) survey(h handle, profile uint32) (info nvml.GpuInstanceProfileInfo, placements []nvml.GpuInstancePlacement, _ nvml.Return) {
	card, ret := m.describe(h)
	for i := range int(card.Count) {
		if f, ret := m.instance(h, i); ret == nvml.SUCCESS && f.Profile == profile {
			placements = append(placements, nvml.GpuInstancePlacement{Start: f.Start, Size: f.Slices})
			info = nvml.GpuInstanceProfileInfo{Id: profile, SliceCount: f.Slices, InstanceCount: uint32(len(placements)), MemorySizeMB: uint64(f.MemoryMiB)}
		}
	}
	if ret == nvml.SUCCESS && len(placements) == 0 {
		ret = nvml.ERROR_NOT_SUPPORTED
	}
	return info, placements, ret
}

// gpuInstance has one compute instance, which fills it.
func (m *mocked) gpuInstance(h handle) nvml.GpuInstance {
	card, instance := m.device(handle{Card: h.Card}), &mock.GpuInstance{}
	instance.GetInfoFunc = getter(m, h, func(f facts) nvml.GpuInstanceInfo {
		return nvml.GpuInstanceInfo{Device: card, Id: uint32(h.Instance) - 1, ProfileId: f.Profile, Placement: nvml.GpuInstancePlacement{Start: f.Start, Size: f.Slices}}
	})
	compute := &mock.ComputeInstance{GetInfoFunc: getter(m, h, func(f facts) nvml.ComputeInstanceInfo {
		return nvml.ComputeInstanceInfo{Device: card, GpuInstance: instance, ProfileId: f.Profile, Placement: nvml.ComputeInstancePlacement{Size: f.Slices}}
	})}
	instance.GetComputeInstanceByIdFunc = func(id int) (nvml.ComputeInstance, nvml.Return) {
		if id != 0 {
			return nil, nvml.ERROR_NOT_FOUND
		}
		return getter(m, h, func(facts) nvml.ComputeInstance { return compute })()
	}
	instance.GetComputeInstanceProfileInfoFunc = func(profile, engine int) (nvml.ComputeInstanceProfileInfo, nvml.Return) {
		f, ret := m.describe(h)
		if ret == nvml.SUCCESS && (profile != int(f.Profile) || engine != 0) {
			return nvml.ComputeInstanceProfileInfo{}, nvml.ERROR_NOT_SUPPORTED
		}
		return nvml.ComputeInstanceProfileInfo{Id: f.Profile, SliceCount: f.Slices, InstanceCount: 1}, ret
	}
	return instance
}
