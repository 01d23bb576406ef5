package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/wedge-k8s/wedge/reports/bundle"
	"github.com/wedge-k8s/wedge/reports/journal"
)

func bundleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bundle DIR",
		Short: "Pack a trial for an upstream bug report",
		Long: `Pack a trial of a recorded run: a Markdown text to post, the scenario's file, the
schedule, objects, log and timeline. Credentials and local paths are taken out of all
but the scenario's file and the schedule. wedge replay runs the trial again.

Without --trial, it packs the run's finding. If the run has none, it packs a stuck
trial of the control.`,
		Example: `  wedge bundle tonight --out kueue-5129.tar.gz
  wedge bundle tonight --trial stale-retry-unfixed-0`,
		Args: func(_ *cobra.Command, dirs []string) error {
			if len(dirs) == 0 {
				return errors.New("bundle takes the --out folder of a run")
			}
			return nil
		},
	}
	trial := cmd.Flags().String("trial", "", "the trial's `ID` (default the run's finding)")
	out := cmd.Flags().String("out", "wedge-bundle.tar.gz", "the `file` to write")
	cmd.RunE = func(cmd *cobra.Command, dirs []string) error {
		records, err := journal.Read(dirs...)
		if err != nil {
			return err
		}
		var archive bytes.Buffer
		packed, err := bundle.Write(&archive, records, bundle.Options{Trial: *trial, Name: filepath.Base(*out)})
		if err != nil {
			return err
		}
		if err := writeNewFile(*out, archive.Bytes(), 0o644); err != nil {
			return err
		}
		for _, warning := range packed.Warnings {
			fmt.Fprintln(cmd.ErrOrStderr(), "warning:", warning)
		}
		fmt.Fprintln(cmd.OutOrStdout(), "packed", packed.Description)
		fmt.Fprintln(cmd.OutOrStdout(), "wrote", *out)
		return nil
	}
	return cmd
}

// writeNewFile writes a file whole or not at all, and never over another.
func writeNewFile(path string, data []byte, mode fs.FileMode) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already, and is not overwritten: name another file", path)
	} else if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err := errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
