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

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/harness/internal/plan"
	"github.com/wedge-k8s/wedge/harness/internal/runner"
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
		list := checklist{table: tabwriter.NewWriter(j.stdout, 0, 0, 2, ' ', 0)}
		store := j.resolver.Store
		readOnly := tryWriting(store.Dir())
		if readOnly == nil {
			list.add("cache", store.Dir(), nil, exitWrongCall)
		} else {
			list.add("cache", store.Dir()+" is read-only, so a run needs --out", nil, exitWrongCall)
		}
		list.add("temporary files", os.TempDir(), tryWorkdir(), exitWrongCall)
		list.add("loopback ports", "can be reserved", tryPort(), exitWrongCall)
		list.add("lanes", fmt.Sprintf("%d side by side", j.lanes(j.Cluster)), nil, exitWrongCall)
		if limit, free, limited := clusters.InotifyInstances(); limited {
			list.add("inotify instances", fmt.Sprintf("%d of %d are free, and a run keeps within that", free, limit), nil, exitWrongCall)
		}
		for _, request := range requests {
			finding, err := j.examine(cmd.Context(), request, readOnly)
			list.add(request.ID, finding, err, exitInconclusive)
		}
		if err := list.table.Flush(); err != nil {
			return err
		}
		return list.status
	}
	return cmd
}

// checklist is doctor's table, and the exit status that follows from it.
type checklist struct {
	table  *tabwriter.Writer
	status exitStatus
}

func (c *checklist) add(what, finding string, err error, ifFailed exitStatus) {
	mark := "ok"
	if err != nil {
		mark = "NO"
		finding = strings.ReplaceAll(err.Error(), "\n", "\n\t\t")
		if c.status != exitWrongCall {
			c.status = ifFailed
		}
	}
	fmt.Fprintf(c.table, "%s\t%s\t%s\n", mark, what, printable(finding))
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

// examine does what a run does before it fetches anything. readOnly is why the cache cannot be written, if so.
func (j *job) examine(ctx context.Context, request plan.Request, readOnly error) (string, error) {
	c, err := j.resolver.Resolve(ctx, request)
	if err != nil {
		return "", err
	}
	if err := runner.Check(c); err != nil {
		return "", err
	}
	var missing []string
	for _, pin := range c.Pins() {
		if name := pin.Program.Name + " " + pin.Version; !j.resolver.Store.Has(pin) && !slices.Contains(missing, name) {
			missing = append(missing, name)
		}
	}
	finding := "ready"
	if len(missing) > 0 {
		if readOnly != nil {
			return "", fmt.Errorf("the cache lacks %s: %w", strings.Join(missing, ", "), readOnly)
		}
		finding = "the first run will fetch or build " + strings.Join(missing, ", ")
	}
	for _, arm := range c.Arms {
		if arm.NotApplicable != "" {
			finding += fmt.Sprintf("; the %s arm is not applicable: %s", arm.Name, arm.NotApplicable)
		}
	}
	return finding, nil
}
