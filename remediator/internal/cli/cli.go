// Package cli is unwedge's command line.
package cli

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

// Exit statuses.
const (
	exitClean = 0
	exitStuck = 1
	exitError = 2
)

// app is one invocation.
type app struct {
	// program is what the user typed to start it, for the commands that it suggests.
	program  string
	in       io.Reader
	out, err io.Writer
	status   int
}

// Run runs a command line, whose first word is the program's name, and returns its exit status.
func Run(ctx context.Context, args []string, in io.Reader, out, errOut io.Writer) int {
	a := &app{program: "unwedge", in: in, out: out, err: errOut}
	if strings.HasPrefix(filepath.Base(args[0]), "kubectl-") {
		a.program = "kubectl unwedge"
	}
	root := &cobra.Command{
		Use:   "unwedge",
		Short: "Say why Kubernetes objects are stuck, and safely repair those that known bugs have left so",
		Long: "unwedge finds what is stuck in a live cluster or a saved dump, and follows each chain to its cause.\n" +
			"It repairs what it can prove to be a known bug's doing. Nothing is changed without --apply.",
		Example:       fmt.Sprintf("  %[1]s scan\n  %[1]s why nodeclaim/gpu-7kq2d\n  %[1]s explain zombie-claim\n  %[1]s fix --apply", a.program),
		Annotations:   map[string]string{cobra.CommandDisplayNameAnnotation: a.program},
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(a.scanCommand(), a.whyCommand(), a.fixCommand(), a.runCommand(), a.explainCommand(), a.inventoryCommand(), a.versionCommand())
	root.SetVersionTemplate("unwedge {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	root.SetArgs(append([]string{}, args[1:]...)) // given nil, cobra would read os.Args
	root.SetOut(out)
	root.SetErr(errOut)
	if err := root.ExecuteContext(ctx); err != nil {
		a.complain(err)
	}
	return a.status
}

// complain reports errors, any one of which makes the exit status 2.
func (a *app) complain(errs ...error) {
	for _, err := range errs {
		a.status = exitError
		fmt.Fprintf(a.err, "unwedge: %s\n", printable(strings.Join(strings.Fields(err.Error()), " ")))
	}
}

func (a *app) note(format string, args ...any) {
	fmt.Fprintf(a.err, "note: %s\n", printable(fmt.Sprintf(format, args...)))
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		Run: func(*cobra.Command, []string) {
			fmt.Fprintf(a.out, "unwedge %s\n", version())
		},
	}
}

func version() string {
	release := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		release = info.Main.Version
	}
	return fmt.Sprintf("%s %s %s/%s", release, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
