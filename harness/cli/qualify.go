package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/wedge-k8s/wedge/harness/internal/qualify"
	"github.com/wedge-k8s/wedge/harness/internal/runner"
	"github.com/wedge-k8s/wedge/reports/record"
)

func (a App) qualifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "qualify [SCENARIO...] (--stack FILE | --use SUBJECT=REF...)",
		Short: "Tell whether your versions are exposed",
		Long: `Run every scenario of the subjects that --use names, beside its control, for as many
trials as it takes to bound the stuck rate below --max-rate. A candidate stops at its
first stuck trial.

A stack file gives feature gates, configuration and arguments as well as versions, and
its candidates run on its own Kubernetes. "unwedge inventory" writes one from a cluster.`,
		Example: `  wedge qualify --stack production.yaml
  wedge qualify --use kueue=v0.17.8 --use kubernetes=v1.32.3-gke.1717000
  wedge qualify --use kubelet=1.34.3 --expect ghost-pod=not-fixed
  wedge qualify --use karpenter=v1.0.8 --max-rate 0.01 --arms unfixed,candidate,upgraded`,
		ValidArgs: a.scenarioNames(),
		Args:      cobra.ArbitraryArgs,
	}
	o := addOptions(cmd, record.Forced, "trials", "for", "shard")
	maxRate := cmd.Flags().Float64("max-rate", 0.1, "what the stuck rate's 95% upper bound must be below")
	stackFile := cmd.Flags().String("stack", "", "a `file` with the versions and settings to qualify; implies --all")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		if !(*maxRate >= 1e-6 && *maxRate < 1) {
			return fmt.Errorf("--max-rate %v: give a share between 0 and 1, such as 0.05", *maxRate)
		}
		j, err := a.newJob(cmd, o)
		if err != nil {
			return err
		}
		var planned *qualify.Plan
		if cmd.Flags().Changed("stack") {
			j.All = true
			planned, err = qualify.FromFile(j.Flags, names, *stackFile)
		} else {
			planned, err = qualify.FromFlags(j.Flags, names)
		}
		if err != nil {
			return err
		}
		run, err := j.header(record.IsItFixed, planned.Requests)
		if err != nil {
			return err
		}
		qualify.Size(&run, *maxRate)
		j.mentionExtras(names)
		j.progress.Say(fmt.Sprintf("%d clean trials bound a stuck rate below %v", run.Enough, *maxRate))
		return j.qualify(cmd.Context(), run, planned)
	}
	return cmd
}

// qualify says where the candidates will not be the stack, and runs them.
func (j *job) qualify(ctx context.Context, run record.Run, planned *qualify.Plan) error {
	cases, err := j.resolver.ResolveAll(ctx, planned.Requests)
	if err != nil {
		return err
	}
	run.Qualification = planned.Record(cases)
	for _, difference := range run.Qualification.Differences {
		j.progress.Say("warning: " + difference)
	}
	for _, omission := range run.Qualification.NotCovered {
		if omission.Subject != "" {
			j.progress.Say(fmt.Sprintf("warning: %s is not covered: %s", omission.Subject, omission.Why))
		}
	}
	return j.record(ctx, run, func(r *runner.Runner) error { return r.Cases(ctx, cases...) })
}
