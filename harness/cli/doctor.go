package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/wedge-k8s/wedge/clusters/binaries"
	"github.com/wedge-k8s/wedge/harness/internal/plan"
	"github.com/wedge-k8s/wedge/harness/internal/workdir"
	"github.com/wedge-k8s/wedge/internal/ports"
	"github.com/wedge-k8s/wedge/reports/record"
)

func (a App) doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor [SCENARIO...]",
		Short: "Try what a run needs of this machine, and say what is missing",
		Long: `Try what a run needs of this machine. Nothing is downloaded or built.
Exit status: 0 every scenario can run, 3 some cannot, 2 none can.`,
		Example:   `  wedge doctor`,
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
		table, status := tabwriter.NewWriter(j.stdout, 0, 0, 2, ' ', 0), exitStatus(0)
		row := func(what, finding string, err error, failure exitStatus) {
			mark := "ok"
			if err != nil {
				mark, finding = "NO", strings.ReplaceAll(err.Error(), "\n", "\n\t\t")
				if status != exitWrongCall {
					status = failure
				}
			}
			fmt.Fprintf(table, "%s\t%s\t%s\n", mark, what, printable(finding))
		}
		row("cache", j.resolver.Store.Dir(), tryWriting(j.resolver.Store.Dir()), exitWrongCall)
		row("temporary files", os.TempDir(), tryWorkdir(), exitWrongCall)
		row("loopback ports", "can be reserved", tryPort(), exitWrongCall)
		row("lanes", fmt.Sprintf("%d side by side", j.parallel), nil, 0)
		for _, request := range requests {
			finding, err := j.examine(cmd.Context(), request)
			row(request.ID, finding, err, exitInconclusive)
		}
		if err := table.Flush(); err != nil {
			return err
		}
		return status
	}
	return cmd
}

func tryWriting(dir string) error {
	file, err := os.CreateTemp(dir, "doctor")
	if err != nil {
		return fmt.Errorf("%w: point WEDGE_CACHE at a folder of your own", err)
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}

func tryWorkdir() error {
	dir, err := workdir.Create()
	if err != nil {
		return fmt.Errorf("%w: point TMPDIR at a folder of your own", err)
	}
	return dir.Remove()
}

func tryPort() error {
	_, release, err := ports.Reserve()
	if err == nil {
		release()
	}
	return err
}

// examine does what a run does before it fetches anything.
func (j *job) examine(ctx context.Context, request plan.Request) (string, error) {
	c, err := j.resolver.Resolve(ctx, request)
	if err != nil {
		return "", err
	}
	if c.CannotRun != "" {
		return "", errors.New(c.CannotRun)
	}
	var missing []string
	for _, arm := range c.Arms {
		for _, pin := range slices.Concat([]binaries.Pin{arm.Subject}, arm.Plane, arm.Support) {
			if name := pin.Program.Name + " " + pin.Version; !j.resolver.Store.Has(pin) && !slices.Contains(missing, name) {
				missing = append(missing, name)
			}
		}
	}
	if len(missing) == 0 {
		return "ready", nil
	}
	return "the first run will fetch or build " + strings.Join(missing, ", "), nil
}
