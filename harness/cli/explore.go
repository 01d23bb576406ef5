package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/wedge-k8s/wedge/harness/internal/explore"
	"github.com/wedge-k8s/wedge/harness/internal/lane"
	"github.com/wedge-k8s/wedge/harness/internal/plan"
	"github.com/wedge-k8s/wedge/harness/internal/runner"
	"github.com/wedge-k8s/wedge/harness/internal/workdir"
	"github.com/wedge-k8s/wedge/harness/schedule"
	"github.com/wedge-k8s/wedge/reports/journal"
	"github.com/wedge-k8s/wedge/reports/record"
)

// searchLanes keeps the order of a search meaningful: the likeliest are tried first, not all at once.
const searchLanes = 4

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
	o := addOptions(cmd, record.Natural, "arms", "timing", "schedule", "for", "resume", "shard", "expect", "keep")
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
		request := requests[0]
		request.Arms, request.Timing = []record.Arm{record.Unfixed}, record.Forced
		if _, ok := request.Refs[record.Candidate]; ok {
			request.Arms = []record.Arm{record.Candidate}
		}
		// The folder is used only after the search, which must not be in vain.
		if _, err := journal.Read(j.out); j.out != "" && err == nil {
			return fmt.Errorf("%s holds a run already: give another --out", j.out)
		}
		summary, err := j.search(cmd.Context(), request, search)
		if err != nil {
			return err
		}
		return j.reportFindings(cmd.Context(), request, summary)
	}
	return cmd
}

func (j *job) search(ctx context.Context, request plan.Request, search explore.Options) (summary explore.Summary, err error) {
	c, err := j.resolver.Resolve(ctx, request)
	if err != nil {
		return summary, err
	}
	if c.CannotRun != "" {
		j.progress.Say(request.ID + " cannot run on this machine: " + c.CannotRun)
		return summary, exitStatus(exitInconclusive)
	}
	arms, err := runner.Fetch(ctx, j.resolver.Store, c)
	if err != nil {
		return summary, err
	}
	work, err := workdir.Create()
	if err != nil {
		return summary, err
	}
	search.Lanes = j.parallel
	if !j.given("parallel") {
		search.Lanes = min(j.parallel, searchLanes)
	}
	idle := make(chan *lane.Lane, search.Lanes)
	for range search.Lanes {
		idle <- arms[0].NewLane(nil, work.Path)
	}
	defer func() {
		for range search.Lanes {
			err = errors.Join(err, (<-idle).Close())
		}
		err = errors.Join(err, work.Remove())
	}()
	var started atomic.Int32
	search.Run = func(ctx context.Context, s *schedule.Schedule, settle time.Duration) (string, lane.Result) {
		on := <-idle
		defer func() { idle <- on }()
		spec := arms[0].Spec(j.seed, int(started.Add(1)))
		spec.Schedule, spec.Settle, spec.Linger = s, settle, s == nil
		return spec.Name, on.Run(ctx, spec)
	}
	search.Subject, search.Seed, search.Settle, search.Say = c.Record.Subject, j.seed, request.Settle, j.progress.Say
	j.progress.Say(fmt.Sprintf("exploring %s %s with seed %d on %d lanes", c.Record.Subject, arms[0].Subject.Version, j.seed, search.Lanes))
	return explore.Search(ctx, search)
}

// reportFindings saves each finding's schedule, and records a run that replays them.
func (j *job) reportFindings(ctx context.Context, base plan.Request, summary explore.Summary) error {
	var requests []plan.Request
	for i, finding := range summary.Findings {
		r := base
		if r.ID, r.Schedule = caseID(base.ID, fmt.Sprint("finding.", i+1)), finding.Schedule; r.Schedule == nil {
			r.Timing = record.Natural
			r.Set = pinned(r)
		}
		requests = append(requests, r)
	}
	run, err := j.header("explore", requests)
	if err != nil {
		return err
	}
	cases, err := j.resolve(context.WithoutCancel(ctx), requests)
	if err != nil {
		return err
	}
	var saved []string
	err = j.record(ctx, run, func(r *runner.Runner) error {
		for _, c := range run.Cases {
			path := ""
			if c.Schedule != nil {
				path = filepath.Join(j.out, c.ID+".yaml")
				if err := os.WriteFile(path, []byte(c.Schedule.YAML), 0o644); err != nil {
					return err
				}
			}
			saved = append(saved, path)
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
	case ctx.Err() != nil || summary.Tried == summary.Infeasible+summary.Failed:
		return exitStatus(exitInconclusive)
	}
	return nil
}

// pinned sets every parameter to what it was in the search, so that natural timing draws none.
func pinned(r plan.Request) map[string]string {
	set := map[string]string{}
	for _, p := range r.Scenario.Parameters {
		name, _, value := p.Describe()
		if given, ok := r.Set[name]; ok {
			value = given
		}
		set[name] = value
	}
	return set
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
