package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/wedge-k8s/wedge/remediator/internal/diagnosis"
	"github.com/wedge-k8s/wedge/remediator/internal/objects"
	"github.com/wedge-k8s/wedge/remediator/internal/rules"
)

// scanFlags are shared by scan and why.
type scanFlags struct {
	scope    scopeFlags
	output   outputFlags
	files    []string
	complete bool
	now      string

	// diagnoses are the selected ones. narrowed is --rules, if it was given.
	diagnoses, narrowed []string
}

func (a *app) scanCommand() *cobra.Command {
	var f scanFlags
	cmd := &cobra.Command{
		Use:   "scan",
		Short: "Say what is stuck, and why",
		Long: "Say what is stuck in a cluster or a dump, and why. It only reads.\n" +
			"Exits with 0 when nothing is found, 1 with findings, and 2 when it could not look everywhere or found nothing to judge.",
		Example: fmt.Sprintf("  %[1]s scan\n  kubectl get resourceclaims,pods -A -o yaml | %[1]s scan -f - --complete", a.program),
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("scan takes no arguments; to read a file, pass -f %s", args[0])
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := f.check(cmd); err != nil {
				return err
			}
			return a.scan(cmd.Context(), &f)
		},
	}
	f.add(cmd)
	return cmd
}

func (f *scanFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVarP(&f.files, "filename", "f", nil, "read a file, a folder, an archive, or - for standard input, instead of a cluster; repeatable")
	flags.BoolVar(&f.complete, "complete", false, "the files hold every object of their kinds, so one that they lack does not exist")
	flags.StringVar(&f.now, "now", "", "judge ages as of this RFC 3339 time, such as when the dump was made")
	f.output.add(flags)
	f.scope.advisory = diagnosis.Names()
	f.scope.add(cmd)
}

func (f *scanFlags) check(cmd *cobra.Command) (err error) {
	if err := errors.Join(f.scope.check(), f.output.check()); err != nil {
		return err
	}
	f.diagnoses = diagnosis.Names()
	if cmd.Flags().Changed("rules") {
		f.narrowed = f.scope.names
		f.diagnoses = slices.DeleteFunc(f.diagnoses, func(name string) bool { return !slices.Contains(f.narrowed, name) })
	}
	if f.complete && len(f.files) == 0 {
		return errors.New("--complete describes files, so it needs -f")
	}
	if f.now == "" {
		f.scope.options.Now = time.Now()
		return nil
	}
	f.scope.options.Now, err = time.Parse(time.RFC3339, f.now)
	if err != nil {
		return fmt.Errorf("--now %q is not a time like 2026-01-31T09:30:00Z", f.now)
	}
	return nil
}

// wanted returns the kinds that the selected rules and diagnoses read.
func (f *scanFlags) wanted() []objects.Kind {
	kinds := rules.Kinds(f.scope.rules...)
	for _, d := range diagnosis.All() {
		if slices.Contains(f.diagnoses, d.Name) {
			kinds = append(kinds, d.Kinds()...)
			kinds = append(kinds, objects.KindSecret) // any kind can be stuck
		}
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// examined completes the account of what was read.
func (f *scanFlags) examined(e *examined, in input, wanted []objects.Kind) *examined {
	e.Namespace = f.scope.namespace
	e.Rules = f.narrowed
	e.Now = f.scope.options.Now.UTC().Truncate(time.Second)
	e.MinAge = f.scope.options.MinAge.String()
	in.describe(e, wanted)
	if f.now != "" {
		e.newest = time.Time{}
	}
	return e
}

// refuse ends scan or why with no answer. JSON's readers still get a document.
func (a *app) refuse(f *scanFlags, e *examined, errs ...error) error {
	defer a.complain(errs...)
	if f.output.format != "json" {
		return nil
	}
	return writeJSON(a.out, findingsDocument{Schema: findingsSchema, Findings: []diagnosis.Finding{}, Examined: e, Errors: messages(errs)})
}

func (a *app) scan(ctx context.Context, f *scanFlags) error {
	a.noteScope(&f.scope)
	in, err := a.open(ctx, f)
	if err != nil {
		return a.refuse(f, nil, err)
	}
	if cluster, ok := in.(*clusterInput); ok {
		cluster.Everywhere = f.scope.namespace == ""
	}
	result := diagnosis.Scan(in, f.diagnoses, f.scope.namespace, diagnosis.Options{Options: f.scope.options, Rules: f.scope.rules})
	if cluster, ok := in.(*clusterInput); ok {
		result.Findings = cluster.withoutLeaving(result.Findings)
	}
	errs := slices.Concat(in.problems(), result.Errors)
	e := &examined{}
	for _, young := range result.Young {
		e.TooYoung.add(named(young))
	}
	f.examined(e, in, f.wanted())
	if len(result.Findings) > 0 {
		a.status = exitStuck
	} else if err := in.judgeable(f.scope.namespace); err != nil {
		errs = append(errs, err)
	}

	defer a.complain(errs...)
	if f.output.format == "json" {
		findings := append([]diagnosis.Finding{}, result.Findings...)
		return writeJSON(a.out, findingsDocument{Schema: findingsSchema, Findings: findings, Examined: e, Errors: messages(errs)})
	}
	t := a.text(f.scope.options.Now, f.output.all)
	t.scan(result.Findings, e, len(errs) == 0 && !e.partial)
	return t.flush()
}
