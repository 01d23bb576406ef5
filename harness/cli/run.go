package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/wedge-k8s/wedge/harness/internal/plan"
	"github.com/wedge-k8s/wedge/harness/internal/trust"
	"github.com/wedge-k8s/wedge/reports/journal"
	"github.com/wedge-k8s/wedge/reports/record"
)

func (a App) runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [SCENARIO...]",
		Short: "Run scenarios, and compare fixed with unfixed",
		Long: `Run the named scenarios or scenario files, or else the core ones. Each runs its unfixed,
fixed and remediated arms, or its unfixed arm and a candidate if --use names one.`,
		Example: `  wedge run stale-retry
  wedge run my-race.yaml
  wedge run zombie-claim --use kubernetes=1.32.3
  wedge run stale-retry --use kueue=./my-checkout -n 30
  wedge run --for 5h --timing natural --out tonight
  wedge run --resume --out tonight`,
		ValidArgs: a.scenarioNames(),
		Args:      cobra.ArbitraryArgs,
	}
	o := addOptions(cmd, record.Forced)
	o.addTrust(cmd)
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		j, err := a.newJob(cmd, o)
		if err != nil {
			return err
		}
		if len(names) == 0 && o.onlyResumes() {
			return j.resumeAsRecorded(cmd)
		}
		requests, err := j.requests(names)
		if err != nil {
			return err
		}
		run, err := j.header(record.IsItFixed, requests)
		if err != nil {
			return err
		}
		j.mentionExtras(names)
		j.mentionUnforced(requests)
		return j.runAll(cmd.Context(), run, requests)
	}
	return cmd
}

// mentionUnforced names each scenario that runs under natural timing for want of a schedule.
func (j *job) mentionUnforced(requests []plan.Request) {
	for _, r := range requests {
		if r.Timing != record.Timing(j.Timing) {
			j.progress.Say(fmt.Sprintf("note: %s has no schedule, so it runs under natural timing; `wedge explore` looks for one", r.ID))
		}
	}
}

// onlyResumes reports whether the flags say nothing of the plan, and leave it to the folder.
func (o *options) onlyResumes() bool {
	only := o.resume
	o.flags.VisitAll(func(flag *pflag.Flag) {
		only = only && (!flag.Changed || slices.Contains([]string{"resume", "out", "parallel", "keep", "trust"}, flag.Name))
	})
	return only
}

func (j *job) resumeAsRecorded(cmd *cobra.Command) error {
	past, err := journal.Read(j.out)
	if err != nil {
		return err
	}
	if past.Run.Command != j.command {
		return fmt.Errorf("%s was made by `wedge %s`: repeat that command with --resume", j.out, past.Run.Command)
	}
	var requests []plan.Request
	for _, c := range past.Run.Cases {
		trusted := j.trust || trust.Has(j.resolver.Store.Dir(), c)
		request, err := plan.Resumed(j.BuiltIn, c, past.Setups, trusted)
		if err != nil {
			return fmt.Errorf("%s: %w", j.out, err)
		}
		requests = append(requests, request)
	}
	return j.runAll(cmd.Context(), past.Run, requests)
}
