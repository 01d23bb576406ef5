//go:build cgo

package nvml

import (
	"fmt"
	"math"
	"sync/atomic"

	"github.com/NVIDIA/go-nvml/pkg/nvml"
	"github.com/NVIDIA/go-nvml/pkg/nvml/mock"

	"github.com/wedge-k8s/wedge/fakes/gpu"
)

// The library has its own copy of these.
const (
	driverVersion = "580.105.08"
	cudaVersion   = 13000
)

// Mock returns go-nvml's mock, answering from what driver returns at each call.
// As with any of go-nvml's mocks, a function that is not set panics, and the
// caller may set or replace any.
func Mock(driver func() gpu.Driver) *mock.Interface {
	m := &mocked{driver: driver}
	return &mock.Interface{
		InitFunc:          func() nvml.Return { return m.init(0) },
		InitWithFlagsFunc: m.init,
		ShutdownFunc:      m.shutdown,
		ErrorStringFunc:   nvml.Return.String,
		ExtensionsFunc: func() nvml.ExtendedInterface {
			return &mock.ExtendedInterface{LookupSymbolFunc: func(string) error { return nil }}
		},
		SystemGetDriverVersionFunc:     func() (string, nvml.Return) { return driverVersion, nvml.SUCCESS },
		SystemGetCudaDriverVersionFunc: func() (int, nvml.Return) { return cudaVersion, nvml.SUCCESS },
		DeviceGetCountFunc: func() (int, nvml.Return) {
			f, ret := m.ask(count)
			return int(f.Count), ret
		},
		DeviceGetHandleByIndexFunc: func(index int) (nvml.Device, nvml.Return) {
			return m.deviceOf(m.describe(handle{Card: ordinal(index)}))
		},
		DeviceGetHandleByUUIDFunc: func(uuid string) (nvml.Device, nvml.Return) {
			return m.deviceOf(m.ask(func(d gpu.Driver) facts { return find(d, uuid) }))
		},
	}
}

type mocked struct {
	driver   func() gpu.Driver
	sessions atomic.Int32
}

func (m *mocked) init(flags uint32) nvml.Return {
	status := initialize(m.driver(), flags)
	if status == success {
		m.sessions.Add(1)
	}
	return nvml.Return(status)
}

func (m *mocked) shutdown() nvml.Return {
	if m.sessions.Load() == 0 {
		return nvml.ERROR_UNINITIALIZED
	}
	m.sessions.Add(-1)
	return nvml.SUCCESS
}

func (m *mocked) ask(question func(gpu.Driver) facts) (facts, nvml.Return) {
	if m.sessions.Load() == 0 {
		return facts{}, nvml.ERROR_UNINITIALIZED
	}
	f := question(m.driver())
	return f, nvml.Return(f.Status)
}

func (m *mocked) describe(h handle) (facts, nvml.Return) {
	return m.ask(func(d gpu.Driver) facts { return describe(d, h) })
}

// ordinal turns an index into part of a handle, and one that is out of range into 0.
func ordinal(index int) uint16 {
	if index < 0 || index >= math.MaxUint16 {
		return 0
	}
	return uint16(index + 1)
}

// getter makes a function that returns one of a device's facts.
func getter[T any](m *mocked, h handle, pick func(facts) T) func() (T, nvml.Return) {
	return func() (value T, ret nvml.Return) {
		f, ret := m.describe(h)
		if ret == nvml.SUCCESS {
			value = pick(f)
		}
		return value, ret
	}
}

func (m *mocked) deviceOf(f facts, ret nvml.Return) (nvml.Device, nvml.Return) {
	if ret != nvml.SUCCESS {
		return nil, ret
	}
	return m.device(f.Handle), ret
}

func (m *mocked) device(h handle) nvml.Device {
	index := getter(m, h, func(facts) int { return int(h.Card) - 1 })
	d := &mock.Device{
		GetNameFunc:         getter(m, h, func(f facts) string { return text(f.Name) }),
		GetUUIDFunc:         getter(m, h, func(f facts) string { return text(f.UUID) }),
		GetIndexFunc:        index,
		GetMinorNumberFunc:  index,
		GetArchitectureFunc: getter(m, h, func(f facts) nvml.DeviceArchitecture { return nvml.DeviceArchitecture(f.Architecture) }),
		GetBrandFunc:        getter(m, h, func(facts) nvml.BrandType { return nvml.BRAND_TESLA }),
		GetPciInfoFunc:      getter(m, h, pciInfo),
		GetMemoryInfoFunc: getter(m, h, func(f facts) nvml.Memory {
			return nvml.Memory{Total: uint64(f.MemoryMiB) << 20, Free: uint64(f.MemoryMiB) << 20}
		}),
		GetCudaComputeCapabilityFunc: func() (int, int, nvml.Return) {
			f, ret := m.describe(h)
			return int(f.Major), int(f.Minor), ret
		},
		GetAddressingModeFunc: func() (nvml.DeviceAddressingMode, nvml.Return) {
			return nvml.DeviceAddressingMode{}, nvml.ERROR_NOT_SUPPORTED
		},
	}
	m.addMIG(d, h)
	return d
}

func pciInfo(f facts) nvml.PciInfo {
	info := nvml.PciInfo{Bus: uint32(f.Handle.Card)}
	id := fmt.Sprintf("0000:%02X:00.0", f.Handle.Card)
	fill(info.BusIdLegacy[:], id)
	fill(info.BusId[:], "0000"+id)
	return info
}

func fill[T int8 | uint8](into []T, s string) {
	for i := range len(s) {
		into[i] = T(s[i])
	}
}
