package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wedge-k8s/wedge/reports"
	"github.com/wedge-k8s/wedge/reports/journal"
)

func reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report DIR...",
		Short: "Judge a recorded run, merging its shards",
		Example: `  wedge report tonight -o markdown
  wedge report shard-0 shard-1 --baseline nights --out merged
  wedge report target --baseline today
  wedge report tonight -o junit > junit.xml`,
		Args: func(_ *cobra.Command, dirs []string) error {
			if len(dirs) == 0 {
				return errors.New("report takes the --out folder of a run, or those of its shards")
			}
			return nil
		},
	}
	format := cmd.Flags().StringP("output", "o", "text", strings.Join(reports.Formats(), ", "))
	baselines := cmd.Flags().StringArray("baseline", nil, "the `folder` of an earlier run to compare with, or a folder of many; two or more are tested for a trend, and two qualifications show what an upgrade fixes and brings")
	out := cmd.Flags().String("out", "", "also leave report.json and report.html in this `folder`")
	expect := cmd.Flags().StringArray("expect", nil, "accept a verdict, as `SCENARIO=VERDICT`")
	_ = cmd.RegisterFlagCompletionFunc("output", cobra.FixedCompletions(reports.Formats(), cobra.ShellCompDirectiveNoFileComp))
	cmd.RunE = func(cmd *cobra.Command, dirs []string) error {
		if !slices.Contains(reports.Formats(), *format) {
			return fmt.Errorf("unknown format %q: there are %s", *format, strings.Join(reports.Formats(), ", "))
		}
		records, err := journal.Read(dirs...)
		if err != nil {
			return err
		}
		if len(*expect) > 0 {
			records.Run.Expect, err = parseExpect(*expect, records.Run.Cases)
			if err != nil {
				return err
			}
		}
		report, err := reports.Compare(records, *baselines...)
		if err != nil {
			return fmt.Errorf("--baseline: %w", err)
		}
		stdout := cmd.OutOrStdout()
		err = report.Write(stdout, *format, reports.Options{Color: wantsColor(stdout)})
		if *out != "" {
			err = errors.Join(err, os.MkdirAll(*out, 0o755), report.Save(*out))
		}
		if err != nil {
			return err
		}
		return exitStatus(report.ExitStatus())
	}
	return cmd
}
