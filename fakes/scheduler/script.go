package scheduler

import (
	"hash/fnv"
	"math/rand/v2"
	"time"
)

// Delays are the times that the scheduler takes over one pod.
type Delays struct {
	// Refuse passes between finding that no node fits and marking the pod unschedulable.
	Refuse time.Duration
	// Bind passes between finding a node that fits and binding the pod.
	Bind time.Duration
}

// Script gives the delays for the pod of a name.
type Script func(pod string) Delays

// Constant is a script in which every decision takes the same time. With a
// scenario's parameter as that time, the timing can be set, drawn and swept.
func Constant(delay time.Duration) Script {
	return func(string) Delays { return Delays{Refuse: delay, Bind: delay} }
}

// Seeded is a script whose delays lie between zero and longest. They depend on
// the seed and the pod's name alone, not on the order in which pods come.
func Seeded(seed uint64, longest time.Duration) Script {
	return func(pod string) Delays {
		name := fnv.New64a()
		_, _ = name.Write([]byte(pod))
		random := rand.New(rand.NewPCG(seed, name.Sum64()))
		bound := int64(max(longest, 0)) + 1
		return Delays{Refuse: time.Duration(random.Int64N(bound)), Bind: time.Duration(random.Int64N(bound))}
	}
}
