package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/compile"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/document"
)

func (a App) lintCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "lint FILE...",
		Short: "Check scenario files, and run nothing",
		Long: `Check scenario files, or files that are one schedule, without fetching or running
anything. Each fault is printed as FILE:LINE: cause, and makes the exit status 2.`,
		Example: "  wedge lint wedge.yaml",
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return errors.New("lint takes the files to check, as in `wedge lint wedge.yaml`")
			}
			var status error
			for _, path := range paths {
				if err := a.lint(path); err != nil {
					fmt.Fprintln(cmd.ErrOrStderr(), printable(err.Error()))
					status = exitStatus(exitWrongCall)
				} else {
					fmt.Fprintf(cmd.OutOrStdout(), "%s: no faults\n", printable(path))
				}
			}
			return status
		},
	}
}

func (a App) lint(path string) error {
	text, err := document.ReadFile(path)
	if err != nil {
		return err
	}
	return compile.Lint(compile.Source{Name: path, Text: text, Dir: filepath.Dir(path), Remediator: a.Remediator})
}
