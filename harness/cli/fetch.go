package cli

import (
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/wedge-k8s/wedge/harness/internal/runner"
	"github.com/wedge-k8s/wedge/reports/record"
)

// runOnly are the flags of run that have no bearing on binaries.
func runOnly() []string {
	return []string{"trials", "timing", "subject-arg", "schedule", "seed", "out", "parallel", "settle", "keep", "for", "resume", "shard", "expect"}
}

func (a App) fetchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fetch [SCENARIO...]",
		Short: "Get the binaries that a run would need, and print their provenance",
		Example: `  wedge fetch
  wedge fetch stale-retry --use kueue=latest`,
		ValidArgs: a.scenarioNames(),
		Args:      cobra.ArbitraryArgs,
	}
	o := addOptions(cmd, record.Natural, runOnly()...)
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		j, err := a.newJob(cmd, o)
		if err != nil {
			return err
		}
		requests, err := j.requests(names)
		if err != nil {
			return err
		}
		cases, err := j.resolve(cmd.Context(), requests)
		if err != nil {
			return err
		}
		table, listed := tabwriter.NewWriter(j.stdout, 0, 0, 2, ' ', 0), map[string]bool{}
		fmt.Fprintln(table, "PROGRAM\tVERSION\tSHA-256\tSOURCE")
		for _, c := range cases {
			if c.CannotRun != "" {
				j.progress.Say("skipping " + c.Record.ID + ": " + c.CannotRun)
			}
			arms, err := runner.Fetch(cmd.Context(), j.resolver.Store, c)
			if err != nil {
				return err
			}
			for _, arm := range arms {
				for _, b := range arm.Binaries() {
					if line := fmt.Sprintf("%s\t%s\t%s\t%s", b.Name, b.Version, b.SHA256, b.Source); !listed[line] {
						listed[line] = true
						fmt.Fprintln(table, printable(line))
					}
				}
			}
		}
		return table.Flush()
	}
	return cmd
}
