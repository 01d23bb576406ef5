package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/wedge-k8s/wedge/remediator/internal/dump"
	"github.com/wedge-k8s/wedge/remediator/internal/live"
	"github.com/wedge-k8s/wedge/remediator/internal/objects"
	"github.com/wedge-k8s/wedge/remediator/internal/rules"
)

type scanFlags struct {
	look     lookFlags
	output   outputFlags
	files    []string
	complete bool
	now      string
}

func (a *app) scanCommand() *cobra.Command {
	var f scanFlags
	cmd := &cobra.Command{
		Use:   "scan",
		Short: "Say what is stuck, and why",
		Long: "Say what is stuck in a cluster or a dump, and why. It only reads.\n" +
			"Exits with 0 when nothing is, 1 with findings, and 2 when it could not look everywhere.",
		Example: fmt.Sprintf("  %[1]s scan\n  kubectl get resourceclaims,pods -A -o yaml | %[1]s scan -f - --complete", a.program),
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("scan takes no arguments; to read a file, pass -f %s", args[0])
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error { return a.scan(cmd.Context(), &f) },
	}
	flags := cmd.Flags()
	flags.StringArrayVarP(&f.files, "filename", "f", nil, "read a file, a folder, or - for standard input, instead of a cluster; repeatable")
	flags.BoolVar(&f.complete, "complete", false, "the files hold the whole cluster, so what they lack does not exist")
	flags.StringVar(&f.now, "now", "", "judge ages as of this RFC 3339 time, such as when the dump was made")
	f.output.add(flags)
	f.look.add(cmd)
	return cmd
}

func (f *scanFlags) check() (err error) {
	if err := errors.Join(f.look.check(), f.output.check()); err != nil {
		return err
	}
	if f.complete && len(f.files) == 0 {
		return errors.New("--complete describes files, so it needs -f")
	}
	if f.now != "" {
		if f.look.options.Now, err = time.Parse(time.RFC3339, f.now); err != nil {
			return fmt.Errorf("--now %q is not a time like 2026-01-31T09:30:00Z", f.now)
		}
	}
	return nil
}

func (a *app) scan(ctx context.Context, f *scanFlags) error {
	if err := f.check(); err != nil {
		return err
	}
	a.noteScope(&f.look)
	var findings []rules.Finding
	var errs []error
	if len(f.files) > 0 {
		findings, errs = a.scanFiles(f)
	} else {
		_, findings, errs = scanCluster(ctx, &f.look)
	}
	if len(findings) > 0 {
		a.status = exitStuck
	}
	defer a.complain(errs...)
	if f.output.format == "json" {
		return writeJSON(a.out, findingsDocument{"unwedge.findings/v1", append([]rules.Finding{}, findings...), messages(errs)})
	}
	t := a.text(f.look.options.Now, f.output.all)
	t.scan(findings, len(errs) == 0, len(f.files) == 0)
	return t.flush()
}

// scanCluster returns no cluster if it could not connect.
func scanCluster(ctx context.Context, f *lookFlags) (*live.Cluster, []rules.Finding, []error) {
	config, err := f.connection()
	if err != nil {
		return nil, nil, []error{err}
	}
	cluster, err := live.Connect(ctx, config)
	if err != nil {
		return nil, nil, []error{err}
	}
	findings, errs := cluster.Scan(ctx, f.rules, f.namespace, f.options)
	return cluster, findings, errs
}

func (a *app) scanFiles(f *scanFlags) ([]rules.Finding, []error) {
	snapshot := objects.NewSnapshot(f.look.options.Wanted)
	report := dump.ReadAll(f.files, a.in, snapshot.Add)
	for _, unread := range report.Unread {
		a.note("%s", unread)
	}
	switch {
	case f.complete && report.Whole():
		for _, t := range report.Complete() {
			if kind := objects.Kind(t.Kind); kind.API().Group == t.Group {
				snapshot.MarkComplete(kind)
			}
		}
	case f.complete:
		a.note("--complete does not hold: what seems to be missing may be in the part that was not read")
	}
	return rules.Scan(snapshot, f.look.rules, f.look.namespace, f.look.options), report.Problems
}
