package gpu

import (
	"errors"
	"slices"
)

// What [Driver.GPUs] returns while the driver cannot answer.
var (
	ErrLibraryMissing = errors.New("the GPU driver's library is not installed")
	ErrNotLoaded      = errors.New("the GPU driver is not loaded")
)

// ErrNoGPUs is what [Driver.Init] returns for want of a GPU.
var ErrNoGPUs = errors.New("the GPU driver has found no GPU")

// Driver is a machine's GPU driver at one moment. It comes up in this order:
// [NewDriver], [Driver.Install], [Driver.Load], then [Driver.Bind] or [Driver.Ready].
// Each step implies those before it. The zero value is a machine with no GPU and no driver.
type Driver struct {
	cards             []GPU
	installed, loaded bool
	bound             int
	initNeedsGPU      bool
}

// NewDriver returns the driver of a machine that has these cards and nothing installed.
func NewDriver(cards ...GPU) Driver {
	return Driver{cards: clone(cards)}
}

// InitNeedsGPU returns a driver that, in this and every later step, fails a
// plain [Driver.Init] while it sees no GPU. By default one succeeds.
func (d Driver) InitNeedsGPU() Driver {
	d.initNeedsGPU = true
	return d
}

// Init says whether a program can begin to use the driver. AllowNoGPUs is NVML's NVML_INIT_FLAG_NO_GPUS.
func (d Driver) Init(allowNoGPUs bool) error {
	gpus, err := d.GPUs()
	if err == nil && len(gpus) == 0 && d.initNeedsGPU && !allowNoGPUs {
		return ErrNoGPUs
	}
	return err
}

// Install puts the library on disk. The kernel module is not loaded, or no longer.
func (d Driver) Install() Driver {
	return Driver{cards: d.cards, initNeedsGPU: d.initNeedsGPU, installed: true}
}

// Load loads the kernel module. It has bound no card yet, so the driver
// answers that all is well and that there are no GPUs.
func (d Driver) Load() Driver { return d.Bind(0) }

// Bind has the driver see the first n cards, or all if there are fewer.
func (d Driver) Bind(n int) Driver {
	return Driver{cards: d.cards, initNeedsGPU: d.initNeedsGPU, installed: true, loaded: true, bound: max(0, min(n, len(d.cards)))}
}

// Ready has the driver see every card.
func (d Driver) Ready() Driver { return d.Bind(len(d.cards)) }

// Lose has the card with this UUID, if there is one, fall off the bus.
func (d Driver) Lose(uuid string) Driver {
	d.cards = clone(d.cards)
	for i := range d.cards {
		if d.cards[i].UUID == uuid {
			d.cards[i].Lost = true
		}
	}
	return d
}

// Cards returns what is plugged in, whether the driver sees it or not.
func (d Driver) Cards() []GPU { return clone(d.cards) }

// GPUs returns the cards that the driver sees, lost ones included.
func (d Driver) GPUs() ([]GPU, error) {
	switch {
	case !d.installed:
		return nil, ErrLibraryMissing
	case !d.loaded:
		return nil, ErrNotLoaded
	}
	return clone(d.cards[:d.bound]), nil
}

// Instances returns the usable MIG instances of a profile, such as "1g.6gb".
func (d Driver) Instances(profile string) []Instance {
	var found []Instance
	for _, card := range d.cards[:d.bound] {
		if !card.MIG || card.Lost {
			continue
		}
		for _, instance := range card.Instances {
			if instance.Profile() == profile {
				found = append(found, instance)
			}
		}
	}
	return found
}

func clone(cards []GPU) []GPU {
	cards = slices.Clone(cards)
	for i := range cards {
		cards[i].Instances = slices.Clone(cards[i].Instances)
	}
	return cards
}
