package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/wedge-k8s/wedge/clusters/binaries"
	"github.com/wedge-k8s/wedge/clusters/kind"
	"github.com/wedge-k8s/wedge/harness/internal/workdir"
)

func cleanCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "clean",
		Short: "Remove what killed runs and interrupted builds left",
		Long:  "Remove what killed runs and interrupted builds left. Runs that are under way are not touched.",
		Example: `  wedge clean
  wedge clean --runs`,
		Args: cobra.NoArgs,
	}
	runs := cmd.Flags().Bool("runs", false, "also remove the records of runs that had no --out")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		store, err := binaries.Open(binaries.Options{})
		if err != nil {
			return err
		}
		leftClusters, clusterErr := kind.Clean(cmd.Context())
		folders, folderErr := workdir.Clean()
		halfMade, cacheErr := store.Clean()
		removed := slices.Concat(leftClusters, folders, halfMade)
		err = errors.Join(clusterErr, folderErr, cacheErr)
		if *runs {
			dir := filepath.Join(store.Dir(), runsFolder)
			removed = append(removed, dir)
			err = errors.Join(err, os.RemoveAll(dir))
		}
		for _, what := range removed {
			fmt.Fprintln(cmd.OutOrStdout(), "removed", what)
		}
		if len(removed) == 0 && err == nil {
			fmt.Fprintln(cmd.OutOrStdout(), "nothing was left behind")
		}
		return err
	}
	return cmd
}
