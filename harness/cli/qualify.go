package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/wedge-k8s/wedge/harness/internal/plan"
	"github.com/wedge-k8s/wedge/harness/internal/runner"
	"github.com/wedge-k8s/wedge/reports"
	"github.com/wedge-k8s/wedge/reports/record"
)

func (a App) qualifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "qualify [SCENARIO...] --use SUBJECT=REF...",
		Short: "Tell whether your versions are exposed",
		Long: `Run every scenario of the subjects that --use names, beside its control, for as many
trials as it takes to bound the stuck rate below --max-rate. A candidate stops at its
first stuck trial.`,
		Example: `  wedge qualify --use kueue=v0.17.8 --use kubernetes=v1.32.3-gke.1717000
  wedge qualify --use kubelet=1.34.3 --expect ghost-pod=not-fixed
  wedge qualify --use karpenter=v1.0.8 --max-rate 0.01 --arms unfixed,candidate,upgraded`,
		ValidArgs: a.scenarioNames(),
		Args:      cobra.ArbitraryArgs,
	}
	o := addOptions(cmd, record.Forced, "trials", "for", "shard")
	maxRate := cmd.Flags().Float64("max-rate", 0.1, "what the stuck rate's 95% upper bound must be below")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		if !(*maxRate >= 1e-6 && *maxRate < 1) {
			return fmt.Errorf("--max-rate %v: give a share between 0 and 1, such as 0.05", *maxRate)
		}
		j, err := a.newJob(cmd, o)
		if err != nil {
			return err
		}
		requests, err := j.candidates(names)
		if err != nil {
			return err
		}
		// Below four, not even a control that always sticks differs significantly.
		needed := max(reports.TrialsToBound(*maxRate), 4)
		// Missed and failed trials bound nothing, so the plan has room for as many as a verdict allows.
		o.trials, j.enough = needed+needed/9, untilDecided(needed)
		run, err := o.header("qualify", requests)
		if err != nil {
			return err
		}
		run.MaxRate = *maxRate
		j.progress.Say(fmt.Sprintf("%d clean trials bound a stuck rate below %v", needed, *maxRate))
		return j.runAll(cmd.Context(), run, requests)
	}
	return cmd
}

// candidates returns the requests of the scenarios that have a candidate.
func (j *job) candidates(names []string) ([]plan.Request, error) {
	scenarios, err := plan.Select(j.app.Scenarios, names)
	if err != nil {
		return nil, err
	}
	uses, err := plan.ParseUses(j.Use, scenarios)
	if err != nil {
		return nil, err
	}
	var picked []string
	for _, s := range scenarios {
		if _, ok := uses.For(s)[record.Candidate]; ok {
			picked = append(picked, s.Name)
		} else if len(names) > 0 {
			return nil, fmt.Errorf("%s has nothing to qualify: add --use %s=VERSION", s.Name, s.Subject.Program.Name)
		}
	}
	if len(picked) == 0 {
		return nil, errors.New("name what to qualify, as in --use kueue=v0.17.8 (see `wedge list`)")
	}
	if len(j.Arms) > 0 && (!slices.Contains(j.Arms, string(record.Candidate)) || !slices.Contains(j.Arms, string(record.Unfixed))) {
		return nil, errors.New("--arms must hold unfixed and candidate")
	}
	return j.requests(picked)
}

// untilDecided stops a case at its candidate's first stuck trial, or at a
// number of clean ones that was fixed beforehand. No p value is looked at.
func untilDecided(needed int) func(runner.Tally, record.Arm) bool {
	return func(tally runner.Tally, arm record.Arm) bool {
		own, candidate := tally[arm], tally[record.Candidate]
		judged := own[record.Stuck] + own[record.Clean] + own[record.Healed]
		switch {
		case candidate[record.Stuck] == 0:
			return judged >= needed
		case arm == record.Unfixed:
			// The control goes on until it has shown the bug itself.
			return own[record.Stuck] > 0
		}
		return judged > 0
	}
}
