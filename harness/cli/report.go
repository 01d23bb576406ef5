package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wedge-k8s/wedge/internal/reports/journal"
	"github.com/wedge-k8s/wedge/internal/reports/render"
	"github.com/wedge-k8s/wedge/internal/reports/verdict"
)

func reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report DIR...",
		Short: "Judge a recorded run, merging its shards",
		Example: `  wedge report tonight -o markdown
  wedge report shard-0 shard-1 --baseline last-night --out merged
  wedge report tonight -o junit > junit.xml`,
		Args: func(_ *cobra.Command, dirs []string) error {
			if len(dirs) == 0 {
				return errors.New("report takes the --out folder of a run, or those of its shards")
			}
			return nil
		},
	}
	format := cmd.Flags().StringP("output", "o", "text", strings.Join(render.Formats(), ", "))
	baselines := cmd.Flags().StringArray("baseline", nil, "the `folder` of an earlier run to compare with; several draw a trend")
	out := cmd.Flags().String("out", "", "also leave report.json and report.html in this `folder`")
	expect := cmd.Flags().StringArray("expect", nil, "accept a verdict, as `SCENARIO=VERDICT`")
	_ = cmd.RegisterFlagCompletionFunc("output", cobra.FixedCompletions(render.Formats(), cobra.ShellCompDirectiveNoFileComp))
	cmd.RunE = func(cmd *cobra.Command, dirs []string) error {
		if !slices.Contains(render.Formats(), *format) {
			return fmt.Errorf("unknown format %q: there are %s", *format, strings.Join(render.Formats(), ", "))
		}
		records, err := journal.Read(dirs...)
		if err != nil {
			return err
		}
		if len(*expect) > 0 {
			if records.Run.Expect, err = parseExpect(*expect, records.Run.Cases); err != nil {
				return err
			}
		}
		earlier := make([]*journal.Records, len(*baselines))
		for i, dir := range *baselines {
			if earlier[i], err = journal.Read(dir); err != nil {
				return fmt.Errorf("--baseline: %w", err)
			}
		}
		report, stdout := verdict.Judge(records, earlier...), cmd.OutOrStdout()
		err = render.Write(stdout, *format, report, records, render.Options{Color: wantsColor(stdout)})
		if *out != "" {
			err = errors.Join(err, os.MkdirAll(*out, 0o755), render.Save(*out, report, records))
		}
		if err != nil {
			return err
		}
		return exitStatus(report.ExitStatus())
	}
	return cmd
}
