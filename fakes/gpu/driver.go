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

// Driver is a machine's GPU driver at one moment. It comes up in this order:
// [NewDriver], [Driver.Install], [Driver.Load], then [Driver.Bind] or [Driver.Ready].
// Each step implies those before it. The zero value is a machine with no GPU and no driver.
type Driver struct {
	cards             []GPU
	installed, loaded bool
	bound             int
}

// NewDriver returns the driver of a machine that has these cards and nothing installed.
func NewDriver(cards ...GPU) Driver {
	return Driver{cards: clone(cards)}
}

// Install puts the library on disk. The kernel module is not loaded, or no longer.
func (d Driver) Install() Driver {
	return Driver{cards: d.cards, installed: true}
}

// Load loads the kernel module. It has bound no card yet, so the driver
// answers that all is well and that there are no GPUs.
func (d Driver) Load() Driver { return d.Bind(0) }

// Bind has the driver see the first n cards, or all if there are fewer.
func (d Driver) Bind(n int) Driver {
	return Driver{cards: d.cards, installed: true, loaded: true, bound: max(0, min(n, len(d.cards)))}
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
