package journal

import (
	"cmp"
	"fmt"

	"github.com/wedge-k8s/wedge/reports/record"
)

// differ says how two values differ, and is empty if they print the same.
func differ[T any](what string, a, b T) string {
	if x, y := fmt.Sprint(a), fmt.Sprint(b); x != y {
		return fmt.Sprintf("%s is %s in one and %s in the other", what, cmp.Or(x, "none"), cmp.Or(y, "none"))
	}
	return ""
}

// runsDiffer says why two folders cannot be merged, and is empty if they can.
func runsDiffer(a, b *contents) string {
	if why := PlansDiffer(a.run, b.run); why != "" {
		return why
	}
	for _, c := range a.run.Cases {
		for _, arm := range c.Arms {
			if why := setupsDiffer(a.setupOf(armKey{c.ID, arm}), b.setupOf(armKey{c.ID, arm})); why != "" {
				return why
			}
		}
	}
	if a.run.Shard == b.run.Shard && a.run.ID != b.run.ID {
		return fmt.Sprintf("they are separate runs of the same shard, %d of %d", a.run.Shard, a.run.Shards)
	}
	return ""
}

func (l *ledger) setupOf(key armKey) record.Setup {
	if s, ok := l.ran[key]; ok {
		return s
	}
	return l.setups[key]
}

// PlansDiffer says how two runs differ in what they set out to do, and is
// empty if they don't. Their IDs, shard numbers, times and machines may differ.
func PlansDiffer(a, b record.Run) string {
	ids := func(run record.Run) (ids []string) {
		for _, c := range run.Cases {
			ids = append(ids, c.ID)
		}
		return ids
	}
	why := cmp.Or(
		differ("the command", a.Command, b.Command),
		differ("the list of scenarios", ids(a), ids(b)),
		differ("the number of cases", len(a.Cases), len(b.Cases)),
	)
	for i := 0; why == "" && i < len(a.Cases); i++ {
		why = casesDiffer(a.Cases[i], b.Cases[i])
	}
	return cmp.Or(why,
		differ("the seed", a.Seed, b.Seed),
		differ("the number of shards", a.Shards, b.Shards),
		differ("the number of trials", a.Trials, b.Trials),
		differ("--for", a.For, b.For),
		differ("--max-rate", a.MaxRate, b.MaxRate),
		differ("--expect", a.Expect, b.Expect),
		differ("wedge's version", a.Wedge, b.Wedge),
	)
}

func casesDiffer(a, b record.Case) string {
	why := cmp.Or(
		differ("the scenario", a.Scenario, b.Scenario),
		differ("the subject", a.Subject, b.Subject),
		differ("the timing", a.Timing, b.Timing),
		differ("the cluster", a.Cluster, b.Cluster),
		differ("the list of arms", a.Arms, b.Arms),
		differ("--set", a.Set, b.Set),
		differ("--subject-arg", a.SubjectArgs, b.SubjectArgs),
		differ("the settling time", a.Settle, b.Settle),
		differ("the deadline", a.Deadline, b.Deadline),
	)
	if why == "" && scheduleText(a) != scheduleText(b) {
		why = "the schedules differ"
	}
	if why == "" {
		return ""
	}
	return fmt.Sprintf("in %s, %s", a.ID, why)
}

func scheduleText(c record.Case) string {
	if c.Schedule == nil {
		return ""
	}
	return c.Schedule.YAML
}

// hasBinaries is false for an arm that stopped before its binaries were at hand.
func hasBinaries(s record.Setup) bool {
	return s.Subject.SHA256 != "" || s.Subject.Version != "" && s.CannotRun == "" && s.NotApplicable == ""
}

func setupsDiffer(a, b record.Setup) string {
	if !hasBinaries(a) || !hasBinaries(b) {
		return ""
	}
	why := cmp.Or(
		binariesDiffer("the binary of "+a.Subject.Name, &a.Subject, &b.Subject),
		binariesDiffer("the upgrade", a.Upgrade, b.Upgrade),
		differ("Kubernetes", a.Kubernetes, b.Kubernetes),
		differ("the mitigation", a.Mitigation, b.Mitigation),
	)
	for _, x := range a.Others {
		for _, y := range b.Others {
			if x.Name == y.Name {
				why = cmp.Or(why, binariesDiffer("the binary of "+x.Name, &x, &y))
			}
		}
	}
	if why == "" {
		return ""
	}
	return fmt.Sprintf("in the %s arm of %s, %s", a.Arm, a.Case, why)
}

func binariesDiffer(what string, a, b *record.Binary) string {
	name := func(b *record.Binary) string {
		if b == nil {
			return ""
		}
		return fmt.Sprintf("%s (sha256 %s)", b.Version, b.SHA256)
	}
	return differ(what, name(a), name(b))
}
