package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/plan"
)

func (a App) listCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list [SCENARIO...]",
		Short: "List the scenarios, or describe some in full",
		Example: `  wedge list
  wedge list zombie-claim
  wedge list stale-retry --schedule stale-write > mine.yaml`,
		ValidArgs: a.scenarioNames(),
		Args:      cobra.ArbitraryArgs,
	}
	name := cmd.Flags().String("schedule", "", "print the scenario's schedule of this `name` as YAML")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		scenarios, err := plan.Select(a.Scenarios, names)
		if err != nil {
			return err
		}
		if *name != "" {
			if err := oneScenario(cmd, names); err != nil {
				return err
			}
			return printSchedule(cmd.OutOrStdout(), scenarios[0], *name)
		}
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		for i, s := range scenarios {
			if i > 0 {
				fmt.Fprintln(table)
			}
			describe(table, s, len(names) > 0)
		}
		return table.Flush()
	}
	return cmd
}

func printSchedule(w io.Writer, s harness.Scenario, name string) error {
	loaded, err := plan.LoadSchedule(s, name)
	if err != nil {
		return err
	}
	text, err := loaded.YAML()
	if err == nil {
		_, err = w.Write(text)
	}
	return err
}

func describe(w io.Writer, s harness.Scenario, inFull bool) {
	fixed := cmp.Or(s.Fixed, "none known")
	if s.Mitigation != nil {
		fixed = "no release; mitigation: " + s.Mitigation.Description
	}
	fmt.Fprintf(w, "%s: %s\n  subject\t%s, unfixed %s, fixed %s\n", s.Name, s.Summary, s.Subject.Program.Name, s.Unfixed, fixed)
	for _, link := range s.Links {
		fmt.Fprintf(w, "  upstream\t%s\n", link)
	}
	if !inFull {
		return
	}
	fmt.Fprintf(w, "  victim\t%s\n  settles in\t%s: %s\n  deadline\t%s\n", s.Victim, s.Oracle.Settle, s.Oracle.WhyFinal, s.Oracle.Deadline)
	fmt.Fprintf(w, "  repair\t%s\n", cmp.Or(s.Rule, "none"))
	for _, name := range plan.ScheduleNames(s) {
		if loaded, err := plan.LoadSchedule(s, name); err == nil {
			if name == s.Schedule {
				name += " (default)"
			}
			fmt.Fprintf(w, "  schedule\t%s: %s\n", name, strings.Join(strings.Fields(loaded.Description), " "))
		}
	}
	for _, p := range s.Parameters {
		name, doc, value := p.Describe()
		fmt.Fprintf(w, "  parameter\t%s=%s: %s\n", name, value, doc)
	}
}
