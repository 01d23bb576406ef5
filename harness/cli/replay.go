package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/wedge-k8s/wedge/harness/internal/plan"
	"github.com/wedge-k8s/wedge/reports/bundle"
	"github.com/wedge-k8s/wedge/reports/record"
)

func (a App) replayCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replay BUNDLE",
		Short: "Run a bundle's trial again, here or on another version",
		Long: `Run the bundle's own arm with its schedule and parameters. With --use SUBJECT=REF, the
bundle's version is the control and REF the candidate.

A bundle of a built-in scenario can name only released versions of its subjects, and
anything else must be given with --use. One that carries its own scenario file can name
any program, so it runs only with --trust. Without that, replay says what it would run.`,
		Example: `  wedge replay kueue-5129.tar.gz --keep
  wedge replay kueue-5129.tar.gz --use kueue=./my-fix
  wedge replay gang-restart.tar.gz --trust`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("replay takes one bundle")
			}
			return nil
		},
	}
	o := addOptions(cmd, record.Forced, "arms", "timing", "schedule", "set", "for", "resume", "shard", "all")
	o.addTrust(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		j, err := a.newJob(cmd, o)
		if err != nil {
			return err
		}
		packed, err := bundle.Read(args[0])
		if err != nil {
			return err
		}
		for _, warning := range packed.Warnings {
			j.progress.Say("warning: " + warning)
		}
		request, err := j.Replay(packed, o.trust)
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		run, err := j.header(record.IsItFixed, []plan.Request{request})
		if err != nil {
			return err
		}
		return j.runAll(cmd.Context(), run, []plan.Request{request})
	}
	return cmd
}
