package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/wedge-k8s/wedge/remediator/internal/live"
	"github.com/wedge-k8s/wedge/remediator/internal/objects"
	"github.com/wedge-k8s/wedge/remediator/internal/repair"
	"github.com/wedge-k8s/wedge/remediator/internal/rules"
)

type fixFlags struct {
	scope  scopeFlags
	repair repairFlags
	output outputFlags
}

func (a *app) fixCommand() *cobra.Command {
	var f fixFlags
	var files []string
	cmd := &cobra.Command{
		Use:   "fix [KIND/NAME...]",
		Short: "Plan the repairs, and with --apply make them",
		Long: "Plan the repairs of confirmed findings, or of the named ones, and with --apply make them.\n" +
			"Exits with 0 when nothing is left stuck, 1 when something is, and 2 on an error.",
		Example: fmt.Sprintf("  %[1]s fix\n  %[1]s fix --apply resourceclaim/train-gpu-x7 -n ml", a.program),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(files) > 0 {
				return errors.New("fix acts only on what it reads from a live cluster; `scan -f` reads a dump")
			}
			return a.fix(cmd.Context(), &f, args)
		},
	}
	f.repair.add(cmd.Flags())
	f.output.add(cmd.Flags())
	f.scope.add(cmd)
	cmd.Flags().StringArrayVarP(&files, "filename", "f", nil, "")
	cmd.Flags().Lookup("filename").Hidden = true
	return cmd
}

func (a *app) fix(ctx context.Context, f *fixFlags, args []string) error {
	if err := errors.Join(f.repair.check(&f.scope), f.output.check()); err != nil {
		return err
	}
	targets, err := parseTargets(args, &f.scope)
	if err != nil {
		return err
	}
	a.noteScope(&f.scope)
	config, err := f.scope.connection()
	if err != nil {
		return err
	}
	cluster, err := live.Connect(ctx, config)
	if err != nil {
		return err
	}
	read := &examined{Cluster: config.Host, Context: f.scope.contextName()}
	findings, errs := findRepairable(ctx, cluster, &f.scope, read)
	defer func() { a.complain(errs...) }()
	findings, err = a.only(targets, findings, len(errs) == 0)
	if err != nil {
		return err
	}

	t := a.text(time.Time{}, f.output.all)
	o := f.repair.options
	o.Namespace = f.scope.namespace // a target may have widened it
	dryRun := o
	dryRun.Apply = false
	results, err := repair.Run(ctx, cluster, findings, dryRun)
	if err != nil {
		return err
	}
	if f.output.format == "text" {
		t.plan(results)
		if err := t.flush(); err != nil {
			return err
		}
	}
	if o.Apply {
		ctx, stop := interruptible(ctx)
		defer stop()
		results, err = repair.Run(ctx, cluster, findings, o)
		if err != nil {
			return err
		}
	}

	if slices.ContainsFunc(results, repair.Result.Stuck) {
		a.status = exitStuck
	}
	if failed := len(having(results, repair.Failed)); failed > 0 {
		errs = append(errs, fmt.Errorf("%s failed", count(failed, "repair")))
	}
	if f.output.format == "json" {
		return writeJSON(a.out, repairsDocument{"unwedge.repairs/v1", o.Apply, results, read, messages(errs)})
	}
	t.outcome(results, o, len(errs) == 0)
	t.examined(read)
	return t.flush()
}

// findRepairable runs the rules, and no diagnosis. It notes what they read.
func findRepairable(ctx context.Context, cluster *live.Cluster, f *scopeFlags, read *examined) ([]rules.Finding, []error) {
	read.Namespace = f.namespace
	read.Now = time.Now().UTC()
	read.MinAge = f.options.MinAge.String()
	for _, r := range f.rules {
		read.Rules = append(read.Rules, r.Name)
	}
	o := f.options
	o.Young = func(rule string, object objects.Object, _ time.Time) {
		m := object.Metadata()
		read.TooYoung.add(named{rule, object.Kind().Name(), m.Namespace, m.Name})
	}
	view := cluster.Survey(ctx, f.namespace, o)
	findings, errs := cluster.Confirm(ctx, rules.Scan(view, f.rules, f.namespace, o), f.rules, f.namespace, f.options)
	read.count(view.Counts())
	errs = append(view.Errors(), errs...)
	if f.namespace != "" && len(findings) == 0 {
		// An account that may not read its own namespace gets no answer, and no error.
		if _, presence := cluster.Fresh(ctx).Get(objects.KindNamespace, "", f.namespace); presence == objects.Absent {
			errs = append(errs, fmt.Errorf("the namespace %q does not exist in the cluster at %s", f.namespace, read.Cluster))
		}
	}
	return findings, errs
}

// interruptible ends the context at the first signal, so that repairs under
// way can finish. A second signal ends the process.
func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
