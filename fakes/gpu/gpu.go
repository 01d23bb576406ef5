// Package gpu models a machine's GPUs and their driver coming up.
//
// The model is plain values, and every step returns a new one, so a state can
// be handed to another goroutine or process. Package nvml serves it to programs.
package gpu

import (
	"crypto/sha256"
	"fmt"
)

// GPU is one card.
type GPU struct {
	UUID string
	// Name is the product's, such as "Tesla T4".
	Name      string
	MemoryMiB int
	// Major and Minor are the CUDA compute capability.
	Major, Minor int
	// MIG is whether the card is in MIG mode. It then offers only its
	// Instances, of which it may have none.
	MIG       bool
	Instances []Instance
	// Lost marks a card that has fallen off the bus. The driver still counts
	// it, but fails every call about it.
	Lost bool
}

// Instance is one MIG partition of a card.
type Instance struct {
	UUID string
	// Slices is its share of the card's compute, and MemoryMiB of its memory.
	Slices, MemoryMiB int
}

// Profile names the instance's size, such as "1g.6gb".
func (i Instance) Profile() string {
	return fmt.Sprintf("%dg.%dgb", i.Slices, (i.MemoryMiB+1023)/1024)
}

// T4 returns n Tesla T4 cards. Their UUIDs follow from the machine's name.
func T4(machine string, n int) []GPU {
	var gpus []GPU
	for i := range n {
		gpus = append(gpus, GPU{UUID: uuid("GPU", machine, i), Name: "Tesla T4", MemoryMiB: 15360, Major: 7, Minor: 5})
	}
	return gpus
}

// A30 returns n A30 cards in MIG mode, each cut into four 1g.6gb instances.
// Their UUIDs follow from the machine's name.
func A30(machine string, n int) []GPU {
	var gpus []GPU
	for i := range n {
		card := GPU{UUID: uuid("GPU", machine, i), Name: "NVIDIA A30", MemoryMiB: 24576, Major: 8, MIG: true}
		for j := range 4 {
			card.Instances = append(card.Instances, Instance{UUID: uuid("MIG", card.UUID, j), Slices: 1, MemoryMiB: 5952})
		}
		gpus = append(gpus, card)
	}
	return gpus
}

func uuid(kind, parent string, index int) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s/%d", parent, index))
	return fmt.Sprintf("%s-%x-%x-%x-%x-%x", kind, sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}
