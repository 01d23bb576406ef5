package runner

import (
	"crypto/sha256"
	"encoding/base32"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/trial"
	"github.com/wedge-k8s/wedge/reports/record"
)

// maxJitter is the longest of the delays that jitter timing adds.
const maxJitter = 50 * time.Millisecond

// Everything about a trial follows from the run's seed and the trial's place
// in the plan, so that shards and resumed runs agree on it.
func derive(seed int64, round int, words ...string) []byte {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d/%d/%s", seed, round, strings.Join(words, "/")))
	return sum[:]
}

// roundSeed is the same in every arm, so that all are given the same workload.
// It has 53 bits, which every JSON reader keeps.
func roundSeed(seed int64, caseID string, round int) uint64 {
	return binary.BigEndian.Uint64(derive(seed, round, caseID)) >> 11
}

func trialID(caseID string, arm record.Arm, round int) string {
	return fmt.Sprintf("%s-%s-%d", caseID, arm, round)
}

// inSeededOrder returns the arms in the order in which they run in a round.
func inSeededOrder(arms []*Arm, seed uint64) []*Arm {
	order := slices.Clone(arms)
	rand.New(rand.NewPCG(seed, 1)).Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	return order
}

// Spec describes the arm's trial in a round.
func (a *Arm) Spec(seed int64, round int, remediator harness.Remediator) trial.Spec {
	c := a.of.Record
	spec := trial.Spec{
		Scenario: a.of.Scenario,
		// All names are equally long, so none holds another.
		Name:    "t" + strings.ToLower(base32.HexEncoding.EncodeToString(derive(seed, round, c.ID, string(a.Name)))[:7]),
		Seed:    roundSeed(seed, c.ID, round),
		Subject: a.build(), Schedule: a.of.Schedule, Draw: c.Timing != record.Forced,
		Set: c.Set, Settle: c.Settle, Mitigation: a.Mitigation, Upgrade: a.upgrade,
	}
	if a.Name == record.Remediated {
		spec.Repair = a.of.Platform.Repair()
		spec.Remediator = remediator
	}
	if c.Timing == record.Jitter {
		spec.Jitter = maxJitter
	}
	return spec
}
