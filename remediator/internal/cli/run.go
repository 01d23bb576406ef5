package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/wedge-k8s/wedge/remediator/internal/controller"
	"github.com/wedge-k8s/wedge/remediator/internal/repair"
)

type runFlags struct {
	scope   scopeFlags
	repair  repairFlags
	options controller.Options
	elect   bool
}

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Scan, and with --apply repair, continuously",
		Long: "Run as a controller: scan at an interval, log findings and serve metrics.\n" +
			"It only reports until --apply is given.",
		Example: fmt.Sprintf("  %s run --apply --repair-rules ghost-pod --backup /var/lib/unwedge", a.program),
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.run(cmd.Context(), &f) },
	}
	flags := cmd.Flags()
	o := &f.options
	f.repair.add(flags)
	flags.Lookup("max").Usage = "the most repairs in one pass"
	flags.StringSliceVar(&o.Repairing, "repair-rules", nil, "with --apply, repair only these rules and report the others (default: all of --rules)")
	flags.DurationVar(&o.Interval, "interval", time.Minute, "the pause between passes")
	flags.IntVar(&o.Rate, "rate", 10, "the most repairs a minute, for each rule")
	flags.DurationVar(&o.KeepBackups, "keep-backups", 30*24*time.Hour, "delete backups older than this")
	flags.BoolVar(&f.elect, "leader-elect", true, "act only while holding the Lease named unwedge")
	flags.StringVar(&o.LeaseNamespace, "leader-election-namespace", "", "the Lease's namespace (default: -n, or the pod's or the kubeconfig's)")
	flags.StringVar(&o.MetricsAddress, "metrics-bind-address", "127.0.0.1:8080", "where to serve /metrics; 0 for nowhere")
	flags.StringVar(&o.ProbeAddress, "health-probe-bind-address", "127.0.0.1:8081", "where to serve /healthz and /readyz; 0 for nowhere")
	f.scope.add(cmd)
	return cmd
}

func (f *runFlags) check() error {
	if err := f.repair.check(&f.scope); err != nil {
		return err
	}
	o := &f.options
	switch {
	case o.Interval <= 0:
		return errors.New("--interval must be more than 0")
	case o.Rate < 1:
		return errors.New("--rate must be at least 1")
	case o.KeepBackups < repair.BreakerWindow:
		return fmt.Errorf("--keep-backups must be at least %.0fh: the breaker counts that far back", repair.BreakerWindow.Hours())
	}
	for _, name := range o.Repairing {
		if !slices.Contains(f.scope.names, name) {
			return fmt.Errorf("--repair-rules names %q, which is not among --rules", name)
		}
	}
	switch {
	case !f.repair.options.Apply:
		o.Repairing = nil
	case o.Repairing == nil:
		o.Repairing = f.scope.names
	}
	o.Rules = f.scope.rules
	o.Repair = f.repair.options
	return nil
}

func (a *app) run(ctx context.Context, f *runFlags) error {
	if err := f.check(); err != nil {
		return err
	}
	a.noteScope(&f.scope)
	config, err := f.scope.connection()
	if err != nil {
		return err
	}
	o := f.options
	if !f.elect {
		o.LeaseNamespace = ""
	} else if o.LeaseNamespace == "" {
		o.LeaseNamespace, _, err = f.scope.clientConfig().Namespace()
		if err != nil {
			return err
		}
	}
	// The text handler quotes control codes, wherever they come from.
	o.Log = slog.New(slog.NewTextHandler(a.err, nil))
	ctrllog.SetLogger(logr.FromSlogHandler(o.Log.Handler()))
	klog.SetSlogLogger(o.Log)
	ctx, stop := interruptible(ctx)
	defer stop()
	return controller.Run(ctx, config, o)
}
