package emptyslice

import (
	"context"
	_ "embed"
	"errors"
	"math"
	"math/rand/v2"
	"time"

	"github.com/wedge-k8s/wedge/clusters/subjects/nvidiadra"
	"github.com/wedge-k8s/wedge/fakes/gpu"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/internal/pause"
)

var (
	driverDelay = harness.Param[time.Duration]{
		Name: "driver-delay",
		Doc:  "how long after it is loaded, which lets the plugin start, the driver binds the GPUs",
		// From 1 ms to 2 s, evenly over the orders of magnitude.
		Draw: func(r *rand.Rand) time.Duration { return time.Duration(math.Pow(2000, r.Float64())) * time.Millisecond },
	}
	bindGap = harness.Param[time.Duration]{
		Name: "bind-gap",
		Doc:  "how long the driver takes from one GPU to the next; at 0s they appear together",
	}
	gpus = harness.Param[int]{
		Name:    "gpus",
		Doc:     "how many GPUs the node has, all of which the victim needs",
		Default: 2,
		Draw:    func(r *rand.Rand) int { return 1 << r.IntN(4) },
		Check: func(n int) error {
			if n < 1 || n > 32 {
				return errors.New("a claim can have from 1 to 32 GPUs")
			}
			return nil
		},
	}
)

//go:embed victim.yaml
var victim string

// victimValues fill in victim.yaml.
type victimValues struct {
	Node, Image string
	GPUs        int
}

func machineOf(t *harness.Trial) nvidiadra.Machine { return t.Subject().(nvidiadra.Machine) }

// workload adds a GPU node for a waiting pod, and installs the node's driver
// while the plugin's pod is already there.
func workload(ctx context.Context, t *harness.Trial) error {
	machine, cards := machineOf(t), gpu.T4(t.Name(), gpus.In(t.Values()))
	if err := machine.Join(ctx, cards, t.Config); err != nil {
		return err
	}
	if err := t.Create(ctx, victim, victimValues{Node: machine.Node(), Image: machine.Image(), GPUs: len(cards)}); err != nil {
		return err
	}
	starting, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	if err := machine.Start(starting); err != nil {
		return err
	}
	for _, step := range bringUp(gpu.NewDriver(cards...), driverDelay.In(t.Values()), bindGap.In(t.Values())) {
		if err := pause.For(ctx, step.after); err != nil {
			return err
		}
		if err := t.Act(ctx, "driver", step.act, func() error { return machine.SetDriver(step.to) }); err != nil {
			return err
		}
	}
	return nil
}

// step is one step of a driver coming up.
type step struct {
	after time.Duration
	act   string
	to    gpu.Driver
}

func bringUp(driver gpu.Driver, delay, gap time.Duration) []step {
	steps := []step{{0, "install", driver.Install()}, {0, "load", driver.Load()}}
	if gap == 0 {
		return append(steps, step{delay, "bind", driver.Ready()})
	}
	for i := range driver.Cards() {
		steps = append(steps, step{delay, "bind", driver.Bind(i + 1)})
		delay = gap
	}
	return steps
}
