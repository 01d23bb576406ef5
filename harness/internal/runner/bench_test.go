package runner_test

import (
	"os"
	"testing"
	"time"

	"github.com/wedge-k8s/wedge/clusters/binaries"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/cli"
	"github.com/wedge-k8s/wedge/harness/internal/lane"
	"github.com/wedge-k8s/wedge/harness/internal/plan"
	"github.com/wedge-k8s/wedge/harness/internal/runner"
	"github.com/wedge-k8s/wedge/harness/internal/trial"
	"github.com/wedge-k8s/wedge/harness/internal/workdir"
	"github.com/wedge-k8s/wedge/remediator"
	"github.com/wedge-k8s/wedge/reports/journal"
	"github.com/wedge-k8s/wedge/reports/record"
	"github.com/wedge-k8s/wedge/scenarios/staleretry"
	"github.com/wedge-k8s/wedge/scenarios/zombieclaim"
)

func TestMain(m *testing.M) {
	cli.App{}.Init()
	os.Exit(m.Run())
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// BenchmarkTrials sets a run's trials a minute, its lanes' starts included,
// beside those with a fresh cluster and subject for each trial, one after another.
func BenchmarkTrials(b *testing.B) {
	for _, scenario := range []harness.Scenario{staleretry.Scenario(), zombieclaim.Scenario()} {
		b.Run(scenario.Name, func(b *testing.B) {
			s := newSubject(b, scenario)
			for b.Loop() {
				fresh, warm := s.fresh(b, 2), s.warm(b, 100)
				b.ReportMetric(warm, "trials/min")
				b.ReportMetric(fresh, "fresh-trials/min")
				b.ReportMetric(warm/fresh, "times")
			}
		})
	}
}

// subject is a case with its binaries at hand.
type subject struct {
	store *binaries.Store
	of    *plan.Case
	arms  []*runner.Arm
	dir   string
}

func newSubject(b *testing.B, scenario harness.Scenario) (s subject) {
	work, err := workdir.Create()
	must(b, err)
	b.Cleanup(func() { must(b, work.Remove()) })
	s.dir = work.Path
	s.store, err = binaries.Open(binaries.Options{})
	must(b, err)
	requests, err := plan.Flags{Timing: string(record.Forced), Cluster: "envtest"}.Requests([]harness.Scenario{scenario})
	must(b, err)
	resolver := plan.Resolver{Store: s.store, Remediator: remediator.Repairer{}, Note: func(string) {}, Platforms: plan.Platforms("", nil)}
	s.of, err = resolver.Resolve(b.Context(), requests[0])
	must(b, err)
	s.arms, err = runner.Fetch(b.Context(), s.store, s.of)
	must(b, err)
	return s
}

func (s subject) fresh(b *testing.B, rounds int) (perMinute float64) {
	began := time.Now()
	for round := range rounds {
		for _, arm := range s.arms {
			pool := lane.NewPool(arm.LaneConfig(s.dir, func(line string) { b.Log(line) }), 1, 1)
			trial.Run(b.Context(), pool.Take(), arm.Spec(1, round, remediator.Repairer{}), func(result trial.Result) {
				result.Arm = arm.Name
				check(b, result.Trial)
			})
			must(b, pool.Close())
		}
	}
	return float64(rounds*len(s.arms)) / time.Since(began).Minutes()
}

func (s subject) warm(b *testing.B, rounds int) (perMinute float64) {
	run := record.Run{ID: "bench", Command: "run", Seed: 1, Trials: rounds, Shards: 1, Cases: []record.Case{s.of.Record}}
	records, err := journal.Create(b.TempDir(), run)
	must(b, err)
	began := time.Now()
	must(b, runner.New(runner.Options{
		Run: run, Journal: records, Store: s.store, Remediator: remediator.Repairer{}, Dir: s.dir,
		Parallel: runner.DefaultParallel(s.of.Platform),
		Finished: func(t record.Trial) { check(b, t) }, Say: func(line string) { b.Log(line) },
	}).Cases(b.Context(), s.of))
	must(b, records.Close())
	return float64(rounds*len(s.arms)) / time.Since(began).Minutes()
}

// check keeps trials that went wrong quickly from passing as speed.
func check(b *testing.B, t record.Trial) {
	if runner.Unexpected(t, record.Forced) {
		b.Errorf("a trial of the %s arm ended %s: %s", t.Arm, t.Outcome, t.Reason)
	}
}
