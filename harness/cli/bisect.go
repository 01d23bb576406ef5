package cli

import (
	"github.com/spf13/cobra"

	"github.com/wedge-k8s/wedge/harness/internal/bisect"
	"github.com/wedge-k8s/wedge/harness/internal/runner"
	"github.com/wedge-k8s/wedge/reports/record"
)

func (a App) bisectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bisect SCENARIO --versions A,B,C...",
		Short: "Find the first fixed or first broken version of a list",
		Long: `Test both ends of a list of versions, oldest first, and then halve it until the
version at which the verdict changes is found. A version that cannot be built, does not
start or cannot be judged is skipped.`,
		Example:   `  wedge bisect stuck-nodeclaim --versions v1.0.0,v1.0.1,v1.0.2,v1.0.8`,
		ValidArgs: a.scenarioNames(),
		Args:      oneScenario,
	}
	o := addOptions(cmd, record.Forced, "arms", "for", "shard", "expect", "keep", "all")
	versions := cmd.Flags().StringSlice("versions", nil, "the subject's `versions`, oldest first")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		j, err := a.newJob(cmd, o)
		if err != nil {
			return err
		}
		base, err := j.requests(names)
		if err != nil {
			return err
		}
		requests, err := bisect.Requests(base[0], *versions)
		if err != nil {
			return err
		}
		run, err := j.header(record.WhichVersion, requests)
		if err != nil {
			return err
		}
		run.Enough = run.Trials
		if err := bisect.CheckControl(cmd.Context(), j.resolver, base[0]); err != nil {
			return err
		}
		return j.record(cmd.Context(), run, func(r *runner.Runner) error {
			return bisect.Search{Requests: requests, Resolver: j.resolver, Runner: r, Out: j.out}.Run(cmd.Context())
		})
	}
	return cmd
}
