package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/scaffold"
)

func initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init [CHECKOUT]",
		Short: "Write a first scenario file for the controller in this checkout",
		Long: `Write wedge.yaml in a controller's checkout, which is the working folder unless one is
named. It finds the main package, the manifests and a sample object, and leaves
the workload and the oracle for you to edit. It builds nothing and runs nothing.`,
		Example: `  wedge init
  wedge explore wedge.yaml`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			checkout := "."
			if len(args) == 1 {
				checkout = args[0]
			}
			text, err := scaffold.FirstFile(checkout)
			if err != nil {
				return err
			}
			path := filepath.Join(checkout, "wedge.yaml")
			if err := writeNew(path, text); err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s. Edit its workload and its oracle, and then:\n  wedge lint %[1]s\n  wedge explore %[1]s\n", printable(shellescape.Quote(path)))
			return nil
		},
	}
}

func writeNew(path string, text []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already, and is left as it is: rename it to start another", path)
	}
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	return errors.Join(err, file.Close())
}
