// Package cli is wedge's command line, for any set of scenarios.
//
//	func main() {
//		os.Exit(cli.App{Scenarios: []harness.Scenario{mine}}.Main())
//	}
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/signal"
	"syscall"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/wedge-k8s/wedge/clusters/subjects"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/plan"
	"github.com/wedge-k8s/wedge/internal/selfexec"
	"github.com/wedge-k8s/wedge/reports"
)

// App is a command line.
type App struct {
	Scenarios []harness.Scenario
	// Remediator serves the remediated arm. It may be nil.
	Remediator harness.Remediator
}

// The exit statuses, beside 0.
const (
	exitFinding      = reports.ExitFinding
	exitWrongCall    = 2
	exitInconclusive = reports.ExitInconclusive
)

// exitStatus is the error of a command that has said all there is to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// Main runs the process's command line and returns its exit status. Ctrl-C and
// SIGTERM stop it cleanly, and a second one at once.
func (a App) Main() int {
	a.Init()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop)
	return a.Run(ctx, os.Args[1:], os.Stdout, os.Stderr)
}

// Init must come first in a TestMain whose tests call [App.Run]. Subjects start
// copies of the running executable as their helpers, and in such a copy Init
// does not return.
func (a App) Init() {
	// A scenario file can describe a subject that no built-in scenario has.
	helpers := subjects.Helpers()
	for _, s := range a.Scenarios {
		for _, subject := range plan.Programs(s) {
			maps.Copy(helpers, subject.Helpers)
		}
	}
	selfexec.Run(helpers)
	// What the libraries would log is on the timeline, or in a trial's reason.
	ctrllog.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
}

// Run runs one command and returns its exit status.
func (a App) Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	err := plan.Validate(a.Scenarios)
	if err == nil {
		root := a.root()
		root.SetArgs(args)
		root.SetOut(stdout)
		root.SetErr(stderr)
		err = root.ExecuteContext(ctx)
	}
	if status, ok := errors.AsType[exitStatus](err); ok || err == nil {
		return int(status)
	}
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		fmt.Fprintln(stderr, "wedge: interrupted")
		return exitInconclusive
	}
	fmt.Fprintln(stderr, "wedge:", printable(err.Error()))
	return exitWrongCall
}

func (a App) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "wedge",
		Short: "Reproduce Kubernetes stuck states on demand, and tell whether a version is fixed",
		Long: `wedge reproduces Kubernetes stuck states on real, unmodified upstream binaries, and
says with statistics whether a version is fixed. It makes its own clusters and never
reads your kubeconfig.

Exit status: 0 every verdict is the good one, 1 a finding, 2 a wrong call or a broken
harness, 3 something is inconclusive.`,
		Example: `  wedge list
  wedge run stale-retry
  wedge qualify --use kueue=v0.17.8 --use karpenter=v1.0.8`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w (see `%s --help`)", err, cmd.CommandPath())
	})
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Run trials:", []*cobra.Command{a.listCommand(), a.runCommand(), a.qualifyCommand(), a.bisectCommand(), a.sweepCommand(), a.exploreCommand()}},
		{"Write a scenario:", []*cobra.Command{initCommand(), a.lintCommand()}},
		{"Share results:", []*cobra.Command{reportCommand(), bundleCommand(), a.replayCommand()}},
		{"Your own cluster:", []*cobra.Command{proxyCommand()}},
		{"This machine:", []*cobra.Command{a.fetchCommand(), a.doctorCommand(), cleanCommand(), versionCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	return root
}

// scenarioNames completes scenario arguments in a shell.
func (a App) scenarioNames() []cobra.Completion {
	var names []cobra.Completion
	for _, s := range a.Scenarios {
		names = append(names, cobra.CompletionWithDesc(s.Name, s.Summary))
	}
	return names
}

// oneScenario checks the arguments of a command that takes exactly one scenario.
func oneScenario(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("%s takes one scenario, and was given %d (see `wedge list`)", cmd.Name(), len(args))
	}
	return nil
}
