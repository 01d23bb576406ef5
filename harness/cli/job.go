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
	"time"

	"github.com/spf13/cobra"

	"github.com/wedge-k8s/wedge/clusters/binaries"
	"github.com/wedge-k8s/wedge/harness/internal/lane"
	"github.com/wedge-k8s/wedge/harness/internal/plan"
	"github.com/wedge-k8s/wedge/harness/internal/runner"
	"github.com/wedge-k8s/wedge/harness/internal/workdir"
	"github.com/wedge-k8s/wedge/reports"
	"github.com/wedge-k8s/wedge/reports/journal"
	"github.com/wedge-k8s/wedge/reports/record"
)

// runsFolder is where in the cache a run without --out is recorded.
const runsFolder = "runs"

// job is what the commands that run trials have in common.
type job struct {
	*options
	app      App
	stdout   io.Writer
	progress *progress
	resolver resolver
	// enough, if set, says when an arm needs no more trials.
	enough func(runner.Tally, record.Arm) bool
	kept   atomic.Pointer[lane.Kept]
}

// resolver lets kind have its say on the requests that are for it.
type resolver struct {
	*plan.Resolver
	kind *plan.Kind
}

func (r resolver) Resolve(ctx context.Context, request plan.Request) (*plan.Case, error) {
	if request.Cluster == "kind" {
		return r.kind.Resolve(ctx, r.Resolver, request)
	}
	return r.Resolver.Resolve(ctx, request)
}

func (a App) newJob(cmd *cobra.Command, o *options) (*job, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	j := &job{options: o, app: a, stdout: cmd.OutOrStdout(), progress: newProgress(cmd.ErrOrStderr())}
	store, err := binaries.Open(binaries.Options{Progress: j.progress.Say})
	j.resolver.kind = &plan.Kind{Image: cmp.Or(o.nodeImage, os.Getenv("KIND_NODE_IMAGE"))}
	j.resolver.Resolver = &plan.Resolver{
		Store: store, Remediator: a.Remediator, Note: func(note string) { j.progress.Say("note: " + note) },
		Platforms: map[string]plan.Platform{"envtest": plan.Envtest{}, "kind": j.resolver.kind},
	}
	return j, err
}

// requests returns what the flags ask of the named scenarios.
func (j *job) requests(names []string) ([]plan.Request, error) {
	scenarios, err := plan.Select(j.app.Scenarios, names)
	if err != nil {
		return nil, err
	}
	return j.Requests(scenarios)
}

func (j *job) resolve(ctx context.Context, requests []plan.Request) ([]*plan.Case, error) {
	cases := make([]*plan.Case, len(requests))
	for i, request := range requests {
		var err error
		if cases[i], err = j.resolver.Resolve(ctx, request); err != nil {
			return nil, err
		}
	}
	return cases, nil
}

// runAll runs every request and reports.
func (j *job) runAll(ctx context.Context, run record.Run, requests []plan.Request) error {
	cases, err := j.resolve(ctx, requests)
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
	options := runner.Options{
		Run: past.Run, Done: past.Trials, Journal: writer, Store: j.resolver.Store, Remediator: j.app.Remediator, Dir: work.Path,
		Parallel: j.parallel, Sparing: !j.given("parallel"), Enough: j.enough, Finished: j.progress.Finished,
		Warn: func(warning string) { j.progress.Say("warning: " + warning) },
	}
	if j.keep {
		options.Keep = func(k *lane.Kept) bool { return j.kept.CompareAndSwap(nil, k) }
	}
	j.progress.Say(fmt.Sprintf("seed %d, --parallel %d, recording in %s", past.Run.Seed, j.parallel, j.out))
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

func (j *job) openJournal(run record.Run) (*journal.Writer, *journal.Records, error) {
	if j.out == "" {
		j.out = filepath.Join(j.resolver.Store.Dir(), runsFolder, time.Now().Format("20060102-150405-")+run.ID[:4])
	}
	if j.resume {
		writer, past, err := journal.Resume(j.out)
		if !errors.Is(err, journal.ErrNoRun) {
			if err == nil {
				err = j.checkResumable(run, past)
			}
			if err != nil && writer != nil {
				err = errors.Join(err, writer.Close())
			}
			return writer, past, err
		}
		if run.Shards > 1 && !j.given("seed") {
			return nil, nil, errShardNeedsSeed
		}
	}
	writer, err := journal.Create(j.out, run)
	return writer, &journal.Records{Run: run}, err
}

func (j *job) checkResumable(run record.Run, past *journal.Records) error {
	if !j.given("seed") {
		run.Seed = past.Run.Seed
	}
	difference := journal.PlansDiffer(past.Run, run)
	if difference == "" && run.Shard != past.Run.Shard {
		difference = fmt.Sprintf("it is shard %d", past.Run.Shard)
	}
	if difference != "" {
		return fmt.Errorf("%s holds another run than this command asks for (%s); repeat the command that started it, with --resume", j.out, difference)
	}
	j.progress.Say(fmt.Sprintf("resuming after %d finished trials", len(past.Trials)))
	return nil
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
