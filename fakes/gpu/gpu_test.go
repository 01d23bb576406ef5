package gpu_test

import (
	"fmt"
	"testing"

	"github.com/wedge-k8s/wedge/fakes/gpu"
)

func ExampleDriver() {
	bare := gpu.NewDriver(gpu.T4("node-1", 4)...)
	for _, driver := range []gpu.Driver{bare, bare.Install(), bare.Load(), bare.Bind(3), bare.Ready()} {
		gpus, err := driver.GPUs()
		fmt.Println(len(gpus), err)
	}
	// Output:
	// 0 the GPU driver's library is not installed
	// 0 the GPU driver is not loaded
	// 0 <nil>
	// 3 <nil>
	// 4 <nil>
}

func TestInstances(t *testing.T) {
	cards := gpu.A30("node-1", 2)
	driver := gpu.NewDriver(cards...)
	for _, c := range []struct {
		name, profile string
		driver        gpu.Driver
		want          int
	}{
		{"nothing installed", "1g.6gb", driver, 0},
		{"nothing bound", "1g.6gb", driver.Load(), 0},
		{"one card bound", "1g.6gb", driver.Bind(1), 4},
		{"more bound than there are", "1g.6gb", driver.Bind(9), 8},
		{"fewer than none bound", "1g.6gb", driver.Bind(-1), 0},
		{"a card lost", "1g.6gb", driver.Ready().Lose(cards[0].UUID), 4},
		{"ready, whatever its copies lost", "1g.6gb", driver.Ready(), 8},
		{"unloaded again", "1g.6gb", driver.Ready().Install(), 0},
		{"another profile", "2g.12gb", driver.Ready(), 0},
	} {
		if got := len(c.driver.Instances(c.profile)); got != c.want {
			t.Errorf("%s: %d instances, want %d", c.name, got, c.want)
		}
	}
}

func TestUUIDsAreUniqueAcrossMachines(t *testing.T) {
	seen := map[string]bool{}
	for _, card := range append(gpu.A30("a", 2), gpu.A30("b", 2)...) {
		seen[card.UUID] = true
		for _, instance := range card.Instances {
			seen[instance.UUID] = true
		}
	}
	if len(seen) != 4+16 {
		t.Errorf("4 cards and 16 instances have %d UUIDs", len(seen))
	}
}

func TestDriverSharesNothingWithItsCaller(t *testing.T) {
	cards := gpu.A30("a", 1)
	driver := gpu.NewDriver(cards...).Ready()
	cards[0].Instances[0].Slices = 2
	driver.Cards()[0].Instances[1].Slices = 2
	if got := len(driver.Instances("1g.6gb")); got != 4 {
		t.Errorf("%d instances after the caller changed its own copies, want 4", got)
	}
}
