package cli

import (
	"github.com/spf13/cobra"

	"github.com/wedge-k8s/wedge/harness/internal/sweep"
	"github.com/wedge-k8s/wedge/reports/record"
)

func (a App) sweepCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sweep SCENARIO --vary PARAMETER=FROM..TO",
		Short: "Plot the stuck rate against a parameter, to see how wide the race's window is",
		Long: `Run a scenario at evenly spaced values of one parameter. Nothing is held unless
--timing says so, and only the unfixed arm runs unless --arms or --use says otherwise.`,
		Example: `  wedge sweep empty-slice --vary driver-delay=0s..2s
  wedge sweep ghost-pod --vary plugin-delay=0s..4s --steps 9 -n 20 --out window`,
		ValidArgs: a.scenarioNames(),
		Args:      oneScenario,
	}
	o := addOptions(cmd, record.Natural, "expect", "keep", "all")
	vary := cmd.Flags().String("vary", "", "`PARAMETER=FROM..TO`, durations or whole numbers")
	steps := cmd.Flags().Int("steps", 6, "how many values to try, both ends included")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		j, err := a.newJob(cmd, o)
		if err != nil {
			return err
		}
		scenarios, err := j.Scenarios(names)
		if err != nil {
			return err
		}
		requests, err := sweep.Requests(j.Flags, scenarios[0], *vary, *steps)
		if err != nil {
			return err
		}
		run, err := j.header(record.WhichValues, requests)
		if err != nil {
			return err
		}
		return j.runAll(cmd.Context(), run, requests)
	}
	return cmd
}
