package cli

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/wedge-k8s/wedge/harness/internal/explore"
	"github.com/wedge-k8s/wedge/harness/internal/plan"
	"github.com/wedge-k8s/wedge/harness/internal/runner"
	"github.com/wedge-k8s/wedge/reports/journal"
	"github.com/wedge-k8s/wedge/reports/record"
)

func (a App) exploreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explore SCENARIO",
		Short: "Search for schedules under which the subject gets stuck",
		Long: `Ignore the scenario's schedule. Record its workload undisturbed, derive schedules from
that traffic, and try the likeliest first. Each finding is repeated, checked against a
longer settling time, shrunk, saved as YAML in --out, and replayed for the report.

The subject is the candidate that --use names, or else the unfixed version.`,
		Example: `  wedge explore stale-retry --first
  wedge explore zombie-claim --use kubernetes=latest --for 20m --out found
  wedge explore zombie-claim --use kubernetes=latest --for 1h --out found --resume`,
		ValidArgs: a.scenarioNames(),
		Args:      oneScenario,
	}
	o := addOptions(cmd, record.Natural, "arms", "timing", "schedule", "for", "expect", "keep", "all")
	search := explore.Options{}
	var corpus []string
	f := cmd.Flags()
	f.DurationVar(&search.For, "for", 10*time.Minute, "how long to search, over all sittings; checking and shrinking findings come on top")
	f.IntVar(&search.MaxTrials, "max-trials", 0, "start no further schedule after this many trials, over all sittings (default no limit)")
	f.BoolVar(&search.First, "first", false, "stop at the first finding, or with --resume at the next")
	f.BoolVar(&search.Shrink, "shrink", true, "drop the steps that a finding does not need")
	f.StringArrayVar(&corpus, "corpus", nil, "try the schedules of this file or `folder` first, such as an earlier search's --out")
	f.DurationVar(&search.LongSettle, "long-settle", time.Minute, "the settling time against which a finding is checked")
	f.Lookup("shard").Usage = "try share `I/N` of the schedules, counting from 0; needs --seed"
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		if search.For <= 0 || search.LongSettle <= 0 {
			return errors.New("--for and --long-settle take a time such as 10m")
		}
		if f.Changed("max-trials") && search.MaxTrials < 1 {
			return fmt.Errorf("--max-trials %d: a search needs at least one trial", search.MaxTrials)
		}
		j, err := a.newJob(cmd, o)
		if err != nil {
			return err
		}
		requests, err := j.requests(names)
		if err != nil {
			return err
		}
		request := explore.Request(requests[0])
		if search.Corpus, err = explore.ReadCorpus(corpus, request.Scenario, j.resolver.Note); err != nil {
			return err
		}
		return j.explore(cmd.Context(), request, search)
	}
	return cmd
}

func (j *job) explore(ctx context.Context, request plan.Request, search explore.Options) error {
	run, err := j.header(record.IsThereABug, []plan.Request{request})
	if err != nil {
		return err
	}
	run.Trials = 0 // -n is for the replays.
	if err := j.checkOutIsFree(); err != nil {
		return err
	}
	c, err := j.resolveForSearch(ctx, request)
	if err != nil {
		return err
	}
	folder, err := j.openSearch(run)
	if err != nil {
		return err
	}
	defer func() { _ = folder.Journal.Close() }() // Every record was synced as it was written.
	if err := j.removeReport(); err != nil {
		return err
	}

	j.seed = folder.Past.Run.Seed
	search.Seed = j.seed
	search.Shard = run.Shard
	search.Shards = run.Shards
	search.Say = j.progress.Say
	search.Lanes = cmp.Or(j.parallel, explore.DefaultLanes(runner.DefaultParallel(c.Platform)))
	j.progress.Say("recording the search in " + j.out)
	state, err := explore.SearchCase(ctx, j.resolver.Store, c, folder, search)
	if err != nil {
		return err
	}
	return j.reportFindings(ctx, request, state)
}

// checkOutIsFree refuses a folder with a run, unless that is the report of the search that is resumed.
func (j *job) checkOutIsFree() error {
	if j.out == "" {
		return nil
	}
	_, noSearch := journal.Read(explore.JournalDir(j.out))
	_, noRun := journal.Read(j.out)
	switch {
	case noSearch == nil && !j.resume:
		return fmt.Errorf("%s holds a search already: give another --out, or go on with --resume", j.out)
	case noSearch != nil && noRun == nil:
		return fmt.Errorf("%s holds a run already: give another --out", j.out)
	}
	return nil
}

func (j *job) resolveForSearch(ctx context.Context, request plan.Request) (*plan.Case, error) {
	c, err := j.resolver.Resolve(ctx, request)
	if err != nil {
		return nil, err
	}
	if err := runner.Check(c); err != nil {
		j.progress.Say(request.ID + " cannot run on this machine: " + err.Error())
		return nil, exitStatus(exitInconclusive)
	}
	if reason := c.Arms[0].NotApplicable; reason != "" {
		j.progress.Say(request.ID + " does not apply: " + reason)
		return nil, exitStatus(exitInconclusive)
	}
	return c, nil
}

// openSearch starts or resumes the run that holds the search's own trials.
func (j *job) openSearch(run record.Run) (explore.Folder, error) {
	if err := j.chooseOut(run); err != nil {
		return explore.Folder{}, err
	}
	options := *j.options
	options.out = explore.JournalDir(j.out)
	writer, past, err := (&job{options: &options, progress: j.progress}).openJournal(run)
	return explore.Folder{Out: j.out, Journal: writer, Past: past}, err
}

// removeReport removes what an earlier sitting made of its findings. This one makes it anew.
func (j *job) removeReport() error {
	earlier, err := journal.Read(j.out)
	if err != nil || !j.resume || earlier.Run.Search == nil {
		return nil
	}
	for _, c := range earlier.Run.Cases {
		if err := os.Remove(j.scheduleFile(c)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return journal.Remove(j.out)
}

func (j *job) scheduleFile(c record.Case) string {
	return filepath.Join(j.out, filepath.Base(c.ID)+".yaml")
}

// reportFindings saves each finding's schedule, and records a run that replays them.
func (j *job) reportFindings(ctx context.Context, base plan.Request, state *explore.State) error {
	searched, err := journal.Read(explore.JournalDir(j.out))
	if err != nil {
		return err
	}
	prefix := "finding."
	if searched.Run.Shards > 1 {
		prefix = fmt.Sprintf("finding.%d.", searched.Run.Shard)
	}
	requests := state.Replays(base, prefix)
	run, err := j.header(record.IsThereABug, requests)
	if err != nil {
		return err
	}
	run.Search = state.Record(describeSearched(searched), ctx.Err() != nil)
	cases, err := j.resolver.ResolveAll(context.WithoutCancel(ctx), requests)
	if err != nil {
		return err
	}
	saved := make([]string, len(run.Cases))
	err = j.record(ctx, run, func(r *runner.Runner) error {
		for i, c := range run.Cases {
			if c.Schedule == nil {
				continue
			}
			saved[i] = j.scheduleFile(c)
			if err := os.WriteFile(saved[i], []byte(c.Schedule.YAML), 0o644); err != nil {
				return err
			}
		}
		// No other shard has these findings, so this one runs all their trials.
		r.Run.Shard = 0
		r.Run.Shards = 1
		return r.Cases(ctx, cases...)
	})
	if _, judged := errors.AsType[exitStatus](err); !judged {
		return err
	}
	printSearch(j.stdout, state, j.out, saved)
	switch {
	case run.Shards > 1:
		return err
	case len(state.Findings) > 0:
		return exitStatus(exitFinding)
	case run.Search.Interrupted || run.Search.Played == 0:
		return exitStatus(exitInconclusive)
	}
	return nil
}

// describeSearched is the same for the shards of one search, and for no others.
func describeSearched(searched *journal.Records) string {
	c, setup := searched.Run.Cases[0], searched.Setups[0]
	var digests []string
	for _, binary := range runner.Binaries(setup) {
		digests = append(digests, binary.SHA256)
	}
	settings, _ := json.Marshal([]any{c, digests}) // They came from JSON.
	return fmt.Sprintf("%s on %s %s (%.6x)", c.Scenario, c.Subject, setup.Subject.Version, sha256.Sum256(settings))
}
