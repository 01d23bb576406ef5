// Command explorebench is `make bench-explore`. For each scenario that needs a schedule, it counts the
// trials that `wedge explore`, which ignores that schedule, needs to find one that is stuck on the
// unfixed version and clean on the fixed one. Run again, it goes on where it was stopped.
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/schedule"
	"github.com/wedge-k8s/wedge/scenarios"
)

// The two parts of the scenarios.
const (
	tuning  = "tuning"
	heldOut = "held-out"
)

// partOf sets a third of the scenarios aside, by a rule that needs no judgement. explore is never tuned on those.
func partOf(name string) string {
	if sha256.Sum256([]byte(name))[0]%3 == 0 {
		return heldOut
	}
	return tuning
}

type bench struct {
	wedge, out                           string
	maxTrials, jitter, replays, parallel int
	seed                                 int64
	shrink                               bool
	longSettle                           time.Duration
}

func main() {
	var b bench
	flag.StringVar(&b.wedge, "wedge", "wedge", "the command under test")
	flag.StringVar(&b.out, "out", "explore", "the folder for its runs")
	flag.IntVar(&b.maxTrials, "max-trials", 100, "the trials that a search may take")
	flag.IntVar(&b.jitter, "jitter", 100, "the trials that --timing jitter may take, or 0 to leave it out")
	flag.IntVar(&b.replays, "replays", 5, "the trials of each finding on each version")
	flag.IntVar(&b.parallel, "parallel", 2, "lanes side by side")
	flag.Int64Var(&b.seed, "seed", 1, "the seed of every search")
	flag.BoolVar(&b.shrink, "shrink", true, "shrink findings")
	flag.DurationVar(&b.longSettle, "long-settle", time.Minute, "the settling time against which a finding is checked")
	part := flag.String("part", "", "tuning or held-out (default both)")
	flag.Parse()
	if err := b.run(*part, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "explorebench:", err)
		os.Exit(2)
	}
}

// forced leaves out the scenarios whose schedule only watches. Their workload alone
// gets the subject stuck, so finding them would flatter a search.
func forced(all []harness.Scenario) (kept []harness.Scenario, err error) {
	for _, s := range all {
		text, err := fs.ReadFile(s.Schedules, s.Schedule+".yaml")
		if err != nil {
			return nil, err
		}
		own, err := schedule.Parse(text)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(own.Steps, func(st schedule.Step) bool { return st.Await == "" && st.Quiet == "" && st.Wait == 0 }) {
			kept = append(kept, s)
		}
	}
	return kept, nil
}

func (b bench) run(part string, names []string) error {
	if !slices.Contains([]string{"", tuning, heldOut}, part) {
		return fmt.Errorf("-part is %s or %s, not %q", tuning, heldOut, part)
	}
	all, err := forced(scenarios.All())
	if err != nil {
		return err
	}
	for _, name := range names {
		if !slices.ContainsFunc(all, func(s harness.Scenario) bool { return s.Name == name }) {
			return fmt.Errorf("no scenario that needs a schedule is named %q", name)
		}
	}
	var results []result
	for _, s := range all {
		if len(names) > 0 && !slices.Contains(names, s.Name) || part != "" && partOf(s.Name) != part {
			continue
		}
		r, err := b.measure(s)
		if err != nil {
			return fmt.Errorf("%s: %w", s.Name, err)
		}
		results = append(results, r)
	}
	return printResults(os.Stdout, results)
}
