package nvml

import (
	"errors"
	"slices"

	"github.com/wedge-k8s/wedge/fakes/gpu"
)

// status is an NVML return code.
type status int32

const (
	success         status = 0
	invalidArgument status = 2
	notFound        status = 6
	driverNotLoaded status = 9
	libraryNotFound status = 12
	gpuIsLost       status = 15
	gpuNotFound     status = 28
)

// initFlagNoGPUs is NVML_INIT_FLAG_NO_GPUS.
const initFlagNoGPUs = 1

// handle names a card or one of its MIG instances. Each part counts from 1, so
// that no handle is a null pointer and a card is its own instance 0.
type handle struct{ Card, Instance uint16 }

// facts are all that NVML can tell of a card or an instance. They go to the
// library as they lie in memory, so the fields must match its struct facts.
type facts struct {
	Status status
	Handle handle
	// Count is the driver's cards, or a card's instances.
	Count                      uint32
	MemoryMiB                  uint32
	Major, Minor, Architecture uint32
	MIG                        uint32
	// Profile, Start and Slices are an instance's shape and place.
	Profile, Start, Slices uint32
	UUID, Name             [96]byte
}

func statusOf(err error) status {
	switch {
	case err == nil:
		return success
	case errors.Is(err, gpu.ErrLibraryMissing):
		return libraryNotFound
	case errors.Is(err, gpu.ErrNoGPUs):
		return gpuNotFound
	}
	return driverNotLoaded
}

func visible(driver gpu.Driver) ([]gpu.GPU, status) {
	cards, err := driver.GPUs()
	return cards, statusOf(err)
}

func initialize(driver gpu.Driver, flags uint32) status {
	return statusOf(driver.Init(flags&initFlagNoGPUs != 0))
}

func count(driver gpu.Driver) facts {
	cards, status := visible(driver)
	return facts{Status: status, Count: uint32(len(cards))}
}

func describe(driver gpu.Driver, h handle) facts {
	cards, status := visible(driver)
	if status != success {
		return facts{Status: status}
	}
	if h.Card == 0 || int(h.Card) > len(cards) {
		return facts{Status: invalidArgument}
	}
	card := cards[h.Card-1]
	if card.Lost {
		return facts{Status: gpuIsLost}
	}
	f := facts{
		Handle: h, MemoryMiB: uint32(card.MemoryMiB), UUID: field(card.UUID), Name: field(card.Name),
		Major: uint32(card.Major), Minor: uint32(card.Minor), Architecture: architecture(card),
	}
	if card.MIG {
		f.MIG = 1
		f.Count = uint32(len(card.Instances))
	}
	if h.Instance == 0 {
		return f
	}
	if uint32(h.Instance) > f.Count {
		return facts{Status: notFound}
	}
	for _, before := range card.Instances[:h.Instance-1] {
		f.Start += uint32(before.Slices)
	}
	instance := card.Instances[h.Instance-1]
	f.UUID = field(instance.UUID)
	f.Name = field(card.Name + " MIG " + instance.Profile())
	f.MemoryMiB = uint32(instance.MemoryMiB)
	f.Slices = uint32(instance.Slices)
	// An instance cannot be cut further.
	f.MIG = 0
	f.Count = 0
	// NVML numbers its profiles in the order in which they were introduced.
	f.Profile = uint32(slices.Index([]int{1, 2, 3, 4, 7, 8, 6}, instance.Slices))
	return f
}

func find(driver gpu.Driver, uuid string) facts {
	cards, status := visible(driver)
	if status != success {
		return facts{Status: status}
	}
	for i, card := range cards {
		instance := slices.IndexFunc(card.Instances, func(in gpu.Instance) bool { return in.UUID == uuid })
		if card.UUID == uuid || instance >= 0 {
			return describe(driver, handle{Card: uint16(i + 1), Instance: uint16(instance + 1)})
		}
	}
	return facts{Status: notFound}
}

// architecture returns NVML's number for the generation that has the card's compute capability.
func architecture(card gpu.GPU) uint32 {
	const volta, turing, ampere, ada, hopper, blackwell, unknown = 5, 6, 7, 8, 9, 10, 1<<32 - 1
	switch capability := card.Major*10 + card.Minor; {
	case capability >= 100:
		return blackwell
	case capability >= 90:
		return hopper
	case capability == 89:
		return ada
	case capability >= 80:
		return ampere
	case capability == 75:
		return turing
	case capability >= 70:
		return volta
	}
	return unknown
}

// field makes a C string, cut short if it must be.
func field(s string) (b [96]byte) {
	copy(b[:len(b)-1], s)
	return b
}

func text(b [96]byte) string {
	return string(b[:slices.Index(append(b[:], 0), 0)])
}
