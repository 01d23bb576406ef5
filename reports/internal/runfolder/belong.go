package runfolder

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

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
			key := armKey{c.ID, arm}
			if why := setupsDiffer(a.setupOf(key), b.setupOf(key)); why != "" {
				return why + platformAdvice(a.run.Machine, b.run.Machine)
			}
		}
	}
	if a.run.Shard == b.run.Shard && a.run.ID != b.run.ID {
		return fmt.Sprintf("they are separate runs of the same shard, %d of %d", a.run.Shard, a.run.Shards)
	}
	return ""
}

// platformAdvice is for shards that ran one release on two platforms. They are
// not merged either: a bound on the rate of two binaries together holds for neither.
func platformAdvice(a, b record.Machine) string {
	why := differ("the platform", a.OS+"/"+a.Arch, b.OS+"/"+b.Arch)
	if why == "" {
		return ""
	}
	return "; " + why + ", and each platform has its own binaries: give each a run of its own"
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
	if isSearchShard(a) && isSearchShard(b) {
		a.Cases, b.Cases = nil, nil
		if why := differ("what was searched", a.Search.Of, b.Search.Of); why != "" {
			return why
		}
	}
	ids := func(run record.Run) (ids []string) {
		for _, c := range run.Cases {
			ids = append(ids, c.ID)
		}
		return ids
	}
	why := cmp.Or(
		differ("the command", a.Command, b.Command),
		stacksDiffer(a, b),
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

// stacksDiffer compares what two stack files say, whatever their names and comments.
func stacksDiffer(a, b record.Run) string {
	content := func(run record.Run) string {
		if run.Qualification == nil || run.Qualification.Stack.File == nil {
			return ""
		}
		stack := run.Qualification.Stack
		stack.File = nil
		text, _ := json.Marshal(stack) // A journal holds it as JSON.
		return string(text)
	}
	if content(a) != content(b) {
		return "the stacks differ"
	}
	return ""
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
	// The first release recorded no files.
	if why == "" && a.File != nil && b.File != nil && a.File.SHA256 != b.File.SHA256 {
		why = "the scenario files differ"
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

// subjectsDiffer compares the programs under test, and not the control plane.
func subjectsDiffer(a, b record.Setup) string {
	if !hasBinaries(a) || !hasBinaries(b) {
		return ""
	}
	return cmp.Or(
		binariesDiffer("the binary of "+a.Subject.Name, &a.Subject, &b.Subject),
		binariesDiffer("the upgrade", a.Upgrade, b.Upgrade),
		namesakesDiffer(a.Companions, b.Companions),
	)
}

func setupsDiffer(a, b record.Setup) string {
	if !hasBinaries(a) || !hasBinaries(b) {
		return ""
	}
	why := cmp.Or(
		subjectsDiffer(a, b),
		differ("Kubernetes", a.Kubernetes, b.Kubernetes),
		differ("the mitigation", a.Mitigation, b.Mitigation),
		namesakesDiffer(a.Others, b.Others),
	)
	// The first release recorded arguments only in the plan.
	if why == "" && len(a.Args) > 0 && len(b.Args) > 0 {
		why = differ("the list of arguments", a.Args, b.Args)
	}
	if why == "" {
		return ""
	}
	return fmt.Sprintf("in the %s arm of %s, %s", a.Arm, a.Case, why)
}

// namesakesDiffer compares the binaries that have the same name in both lists.
func namesakesDiffer(a, b []record.Binary) string {
	for _, x := range a {
		i := slices.IndexFunc(b, func(y record.Binary) bool { return y.Name == x.Name })
		if i < 0 || slices.Contains(b, x) {
			continue
		}
		if why := binariesDiffer("the binary of "+x.Name, &x, &b[i]); why != "" {
			return why
		}
	}
	return ""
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
