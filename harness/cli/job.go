package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/wedge-k8s/wedge/clusters/binaries"
	"github.com/wedge-k8s/wedge/harness/internal/plan"
	"github.com/wedge-k8s/wedge/harness/internal/runner"
	"github.com/wedge-k8s/wedge/harness/internal/trial"
	"github.com/wedge-k8s/wedge/harness/internal/trust"
	"github.com/wedge-k8s/wedge/harness/internal/workdir"
	"github.com/wedge-k8s/wedge/reports"
	"github.com/wedge-k8s/wedge/reports/journal"
	"github.com/wedge-k8s/wedge/reports/record"
)

// job is what the commands that run trials have in common.
type job struct {
	*options
	// command is the name of the command, such as "run".
	command  string
	stdout   io.Writer
	progress *progress
	resolver *plan.Resolver
	kept     atomic.Pointer[trial.Kept]
}

func (a App) newJob(cmd *cobra.Command, o *options) (*job, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	o.BuiltIn = a.Scenarios
	j := &job{options: o, command: cmd.Name(), stdout: cmd.OutOrStdout(), progress: newProgress(cmd.ErrOrStderr())}
	store, err := binaries.Open(binaries.Options{Progress: j.progress.Say})
	note := func(note string) { j.progress.Say("note: " + note) }
	j.resolver = &plan.Resolver{Store: store, Platforms: plan.Platforms(o.NodeImage, note), Remediator: a.Remediator, Note: note}
	return j, err
}

// requests returns what the flags ask of the named scenarios.
func (j *job) requests(names []string) ([]plan.Request, error) {
	scenarios, err := j.Scenarios(names)
	if err != nil {
		return nil, err
	}
	return j.Requests(scenarios)
}

// mentionExtras says how many scenarios a command that named none has left out.
func (j *job) mentionExtras(names []string) {
	if len(names) > 0 {
		return
	}
	selected, _ := j.Scenarios(nil) // Only a name can be wrong.
	if more := len(j.BuiltIn) - len(selected); more > 0 {
		j.progress.Say(fmt.Sprintf("note: this keeps to the %d core scenarios, and --all would add %d", len(selected), more))
	}
}

// lanes returns --parallel, or else what suits this machine and platform.
func (j *job) lanes(cluster string) int {
	platform := cmp.Or(j.resolver.Platforms[cluster], j.resolver.Platforms[plan.DefaultPlatform])
	return cmp.Or(j.parallel, runner.DefaultParallel(platform))
}

// runAll runs every request and reports.
func (j *job) runAll(ctx context.Context, run record.Run, requests []plan.Request) error {
	cases, err := j.resolver.ResolveAll(ctx, requests)
	if err != nil {
		return err
	}
	return j.record(ctx, run, func(r *runner.Runner) error { return r.Cases(ctx, cases...) })
}

// record opens the run's folder, lets drive run trials, and reports whatever was recorded.
func (j *job) record(ctx context.Context, run record.Run, drive func(*runner.Runner) error) (err error) {
	writer, past, err := j.openJournal(run)
	if err != nil {
		return err
	}
	defer func() { _ = writer.Close() }() // Every record was synced as it was written.
	work, err := workdir.Create()
	if err != nil {
		return err
	}
	defer func() {
		if err := work.Remove(); err != nil {
			j.progress.Say("warning: " + err.Error())
		}
	}()
	trust.Remember(j.resolver.Store.Dir(), run)
	cluster := j.Cluster
	if len(run.Cases) > 0 {
		cluster = run.Cases[0].Cluster // A resumed run has its own.
	}
	options := runner.Options{
		Run: past.Run, Setups: past.Setups, Done: past.Trials, Journal: writer, Store: j.resolver.Store, Remediator: j.resolver.Remediator,
		Dir: work.Path, Parallel: j.lanes(cluster), Finished: j.progress.Finished, Say: j.progress.Say,
	}
	if j.keep {
		options.Keep = func(k *trial.Kept) bool { return j.kept.CompareAndSwap(nil, k) }
	}
	j.progress.Say(fmt.Sprintf("seed %d, --parallel %d, recording in %s", past.Run.Seed, options.Parallel, j.out))
	stop := j.progress.follow(past.Run, past.Trials)
	failure := drive(runner.New(options))
	stop()
	if ctx.Err() != nil {
		j.progress.Say("interrupted: the finished trials are kept")
	}
	status, err := j.report(ctx.Err() != nil)
	if err = errors.Join(failure, err, j.holdKept(ctx)); err != nil {
		return err
	}
	return status
}

// report judges the folder, as `wedge report` would.
func (j *job) report(interrupted bool) (exitStatus, error) {
	records, err := journal.Read(j.out)
	if err != nil {
		return 0, err
	}
	report := reports.Judge(records)
	// The files come first, since a closed pipe ends the process.
	err = errors.Join(
		report.Save(j.out),
		report.Write(j.stdout, "text", reports.Options{Color: wantsColor(j.stdout)}),
	)
	if err == nil {
		j.progress.Say("report: " + filepath.Join(j.out, "report.html"))
	}
	if run := records.Run; run.Shards > 1 {
		j.progress.Say(fmt.Sprintf("this is shard %d of %d: judge them together with `wedge report DIR...`", run.Shard, run.Shards))
		if interrupted {
			return exitInconclusive, err
		}
		return 0, err
	}
	return exitStatus(report.ExitStatus()), err
}

// holdKept leaves the kept cluster up until the user is done. It cannot outlive wedge: nothing does.
func (j *job) holdKept(ctx context.Context) error {
	kept := j.kept.Load()
	if kept == nil {
		if j.keep {
			j.progress.Say("no trial ended stuck, so there is no cluster to keep")
		}
		return nil
	}
	path, err := kept.Kubeconfig()
	if err == nil && ctx.Err() == nil {
		fmt.Fprintf(j.stdout, "\nThe stuck cluster is up until you press Ctrl-C (wedge's process is %d). Its objects are in namespace %s:\n\n  export KUBECONFIG=%s\n", os.Getpid(), kept.Name, path)
		<-ctx.Done()
	}
	return errors.Join(err, kept.Close())
}
