package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/plan"
)

// listOptions are the flags of list.
type listOptions struct {
	schedule, output, subject string
	all                       bool
}

func (a App) listCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list [SCENARIO...]",
		Short: "List the scenarios, or describe some in full",
		Example: `  wedge list
  wedge list --all --subject kueue -o json
  wedge list zombie-claim
  wedge list stale-retry -o yaml > mine.yaml
  wedge list stale-retry --schedule stale-write > my-schedule.yaml`,
		ValidArgs: a.scenarioNames(),
		Args:      cobra.ArbitraryArgs,
	}
	var o listOptions
	cmd.Flags().StringVar(&o.schedule, "schedule", "", "print the scenario's schedule of this `name` as YAML")
	cmd.Flags().StringVarP(&o.output, "output", "o", "text", "the `format`: text, json, or yaml for one scenario's file")
	cmd.Flags().StringVar(&o.subject, "subject", "", "list only the scenarios that test this `program`")
	cmd.Flags().BoolVar(&o.all, "all", false, "also list the scenarios that a bare run leaves out")
	cmd.RunE = func(cmd *cobra.Command, names []string) error { return a.list(cmd, names, o) }
	return cmd
}

func (a App) list(cmd *cobra.Command, names []string, o listOptions) error {
	switch {
	case !slices.Contains([]string{"text", "json", "yaml"}, o.output):
		return fmt.Errorf("unknown --output %q: there are text, json, yaml", o.output)
	case o.schedule != "" && o.output == "json":
		return errors.New("--schedule prints YAML, and does not go with -o json")
	case (o.schedule != "" || o.output == "yaml") && len(names) != 1:
		return oneScenario(cmd, names)
	}
	scenarios, more, err := a.listed(names, o)
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	switch {
	case o.schedule != "":
		return printSchedule(out, scenarios[0], o.schedule)
	case o.output == "yaml":
		return printFile(out, scenarios[0])
	case o.output == "json":
		return printListing(out, scenarios)
	}
	var text strings.Builder
	for i, s := range scenarios {
		if i > 0 {
			text.WriteString("\n")
		}
		describe(&text, s, len(names) > 0)
	}
	if more > 0 {
		fmt.Fprintf(&text, "\n--all would add %d more.\n", more)
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, printable(text.String()))
	return table.Flush()
}

// listed returns the scenarios to list, and how many more --all would add.
func (a App) listed(names []string, o listOptions) (listed []harness.Scenario, more int, err error) {
	scenarios := a.Scenarios
	if len(names) > 0 {
		scenarios, err = plan.Select(a.Scenarios, names)
		if err != nil {
			return nil, 0, err
		}
	}
	var subjects []string
	for _, s := range scenarios {
		subjects = append(subjects, subjectsOf(s)...)
		switch {
		case o.subject != "" && !slices.Contains(subjectsOf(s), o.subject):
		case s.Extra && !o.all && len(names) == 0:
			more++
		default:
			listed = append(listed, s)
		}
	}
	if o.subject != "" && !slices.Contains(subjects, o.subject) {
		slices.Sort(subjects)
		return nil, 0, fmt.Errorf("unknown --subject %q: there are %s", o.subject, strings.Join(slices.Compact(subjects), ", "))
	}
	return listed, more, nil
}

// subjectsOf returns the names by which --use knows a scenario's subjects.
func subjectsOf(s harness.Scenario) []string {
	names := []string{s.Subject.Program.Name}
	if s.Subject.Skew > 0 {
		names = append(names, "kubernetes")
	}
	for _, companion := range s.Companions {
		names = append(names, companion.Subject.Program.Name)
	}
	return names
}

func printFile(w io.Writer, s harness.Scenario) error {
	if s.File == nil {
		return fmt.Errorf("%s is written in Go, and has no file: --schedule prints its schedules", s.Name)
	}
	_, err := io.WriteString(w, s.File.Text)
	return err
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
	fmt.Fprintf(w, "%s: %s\n  subject\t%s, unfixed %s, fixed %s\n", s.Name, cmp.Or(s.Summary, "no summary"), s.Subject.Program.Name, s.Unfixed, fixed)
	if s.Subject.Program.Main != "" {
		fmt.Fprintf(w, "  stand-in\tthe scenario's own main, around the library %s\n", s.Subject.Program.Module)
	}
	for _, companion := range s.Companions {
		fmt.Fprintf(w, "  beside it\t%s %s\n", companion.Subject.Program.Name, companion.Version)
	}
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
