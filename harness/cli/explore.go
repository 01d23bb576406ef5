package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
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
  wedge explore zombie-claim --use kubernetes=latest --for 20m --out found`,
		ValidArgs: a.scenarioNames(),
		Args:      oneScenario,
	}
	o := addOptions(cmd, record.Natural, "arms", "timing", "schedule", "for", "resume", "shard", "expect", "keep", "all")
	search := explore.Options{}
	cmd.Flags().DurationVar(&search.For, "for", 10*time.Minute, "how long to search; confirming and shrinking come on top")
	cmd.Flags().BoolVar(&search.First, "first", false, "stop at the first finding")
	cmd.Flags().DurationVar(&search.LongSettle, "long-settle", time.Minute, "the settling time against which a finding is checked")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		if search.For <= 0 || search.LongSettle <= 0 {
			return errors.New("--for and --long-settle take a time such as 10m")
		}
		j, err := a.newJob(cmd, o)
		if err != nil {
			return err
		}
		requests, err := j.requests(names)
		if err != nil {
			return err
		}
		// The folder is used only after the search, which must not be in vain.
		if _, err := journal.Read(j.out); j.out != "" && err == nil {
			return fmt.Errorf("%s holds a run already: give another --out", j.out)
		}
		request := explore.Request(requests[0])
		summary, err := j.search(cmd.Context(), request, search)
		if err != nil {
			return err
		}
		return j.reportFindings(cmd.Context(), request, summary)
	}
	return cmd
}

func (j *job) search(ctx context.Context, request plan.Request, search explore.Options) (explore.Summary, error) {
	c, err := j.resolver.Resolve(ctx, request)
	if err != nil {
		return explore.Summary{}, err
	}
	if err := runner.Check(c); err != nil {
		j.progress.Say(request.ID + " cannot run on this machine: " + err.Error())
		return explore.Summary{}, exitStatus(exitInconclusive)
	}
	if reason := c.Arms[0].NotApplicable; reason != "" {
		j.progress.Say(request.ID + " does not apply: " + reason)
		return explore.Summary{}, exitStatus(exitInconclusive)
	}
	search.Seed = j.seed
	search.Say = j.progress.Say
	search.Lanes = cmp.Or(j.parallel, explore.DefaultLanes(runner.DefaultParallel(c.Platform)))
	return explore.SearchCase(ctx, j.resolver.Store, c, search)
}

// reportFindings saves each finding's schedule, and records a run that replays them.
func (j *job) reportFindings(ctx context.Context, base plan.Request, summary explore.Summary) error {
	requests := summary.Replays(base)
	run, err := j.header(record.IsThereABug, requests)
	if err != nil {
		return err
	}
	run.Search = summary.Record(ctx.Err() != nil)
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
			saved[i] = filepath.Join(j.out, c.ID+".yaml")
			if err := os.WriteFile(saved[i], []byte(c.Schedule.YAML), 0o644); err != nil {
				return err
			}
		}
		return r.Cases(ctx, cases...)
	})
	if _, judged := errors.AsType[exitStatus](err); !judged {
		return err
	}
	printSearch(j.stdout, summary, saved)
	switch {
	case len(summary.Findings) > 0:
		return exitStatus(exitFinding)
	case run.Search.Interrupted || run.Search.Played == 0:
		return exitStatus(exitInconclusive)
	}
	return nil
}

func printSearch(w io.Writer, s explore.Summary, saved []string) {
	fmt.Fprintf(w, "\nTried %d of %d schedules, and left %d. Of those tried, %d could not be played to their end, %d met a broken test bed, and %d gave a symptom that was not confirmed.\n",
		s.Tried, s.Derived, s.Left, s.Infeasible, s.Failed, s.Dismissed)
	if len(s.Findings) == 0 {
		fmt.Fprintln(w, "Nothing was found. That speaks only of this workload and these schedules.")
	}
	for i, f := range s.Findings {
		fmt.Fprintf(w, "\nFinding %d, after %d trials and %s:\n", i+1, f.Trials, f.After.Round(time.Second))
		if f.Schedule == nil {
			fmt.Fprintf(w, "  It needs no schedule: undisturbed, %s.\n", printable(f.Symptom))
			continue
		}
		fmt.Fprintf(w, "  %s\n  %d steps, in %s; %d more schedules gave the same symptom.\n", printable(f.Schedule.Description), len(f.Schedule.Steps), saved[i], f.Alike)
	}
}
