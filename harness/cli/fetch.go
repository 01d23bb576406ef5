package cli

import (
	"fmt"
	"io"
	"slices"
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
		cases, err := j.resolver.ResolveAll(cmd.Context(), requests)
		if err != nil {
			return err
		}
		j.mentionExtras(names)
		var fetched []record.Binary
		for _, c := range cases {
			if c.CannotRun != "" {
				j.progress.Say("skipping " + c.Record.ID + ": " + c.CannotRun)
			}
			arms, err := runner.Fetch(cmd.Context(), j.resolver.Store, c)
			if err != nil {
				return err
			}
			for _, arm := range arms {
				fetched = append(fetched, runner.Binaries(arm.Setup())...)
			}
		}
		return printBinaries(j.stdout, fetched)
	}
	return cmd
}

func printBinaries(w io.Writer, all []record.Binary) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "PROGRAM\tVERSION\tSHA-256\tSOURCE")
	for i, b := range all {
		if !slices.Contains(all[:i], b) {
			fmt.Fprintln(table, printable(fmt.Sprintf("%s\t%s\t%s\t%s", b.Name, b.Version, b.SHA256, b.Source)))
		}
	}
	return table.Flush()
}
