package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/wedge-k8s/wedge/harness/internal/plan"
	"github.com/wedge-k8s/wedge/harness/internal/runner"
	"github.com/wedge-k8s/wedge/reports"
	"github.com/wedge-k8s/wedge/reports/journal"
	"github.com/wedge-k8s/wedge/reports/record"
)

func (a App) bisectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bisect SCENARIO --versions A,B,C...",
		Short: "Find the first fixed or first broken version of a list",
		Long: `Test both ends of a list of versions, oldest first, and then halve it until the
version at which the verdict changes is found. A version that cannot be built, does not
start or cannot be judged is skipped.`,
		Example:   `  wedge bisect stuck-nodeclaim --versions v1.0.0,v1.0.1,v1.0.2,v1.0.8`,
		ValidArgs: a.scenarioNames(),
		Args:      oneScenario,
	}
	o := addOptions(cmd, record.Forced, "arms", "for", "shard", "expect", "keep")
	versions := cmd.Flags().StringSlice("versions", nil, "the subject's `versions`, oldest first")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		j, err := a.newJob(cmd, o)
		if err != nil {
			return err
		}
		requests, err := j.versionRequests(names, *versions)
		if err != nil {
			return err
		}
		j.enough = untilDecided(o.trials)
		run, err := o.header("bisect", requests)
		if err != nil {
			return err
		}
		// A control that cannot be had is a wrong call, not a version to skip.
		control := requests[0]
		control.Arms = []record.Arm{record.Unfixed}
		if _, err := j.resolver.Resolve(cmd.Context(), control); err != nil {
			return err
		}
		return j.record(cmd.Context(), run, func(r *runner.Runner) error {
			return bisect(len(requests), func(i int) (reports.Verdict, error) { return j.probe(cmd.Context(), r, requests[i], run.Cases[i]) })
		})
	}
	return cmd
}

var unsafeInID = regexp.MustCompile(`[^A-Za-z0-9.]+`)

// caseID makes an ID that is safe as a folder's name.
func caseID(scenario, suffix string) string {
	return scenario + "-" + unsafeInID.ReplaceAllString(suffix, "-")
}

func (j *job) versionRequests(names, versions []string) ([]plan.Request, error) {
	if len(versions) < 2 {
		return nil, errors.New("--versions needs at least two versions, oldest first")
	}
	base, err := j.requests(names)
	if err != nil {
		return nil, err
	}
	if _, ok := base[0].Refs[record.Candidate]; ok {
		return nil, errors.New("the candidates come from --versions: --use can pick only the control, as unfixed:SUBJECT=REF")
	}
	var requests []plan.Request
	for i, version := range versions {
		if slices.Contains(versions[:i], version) {
			return nil, fmt.Errorf("--versions has %s twice", version)
		}
		r := base[0]
		r.ID, r.Arms, r.Refs = caseID(r.ID, version), []record.Arm{record.Unfixed, record.Candidate}, maps.Clone(r.Refs)
		r.Refs[record.Candidate] = plan.Ref{Text: version}
		requests = append(requests, r)
	}
	return requests, nil
}

// probe runs one version and returns its verdict.
func (j *job) probe(ctx context.Context, r *runner.Runner, request plan.Request, c record.Case) (reports.Verdict, error) {
	version := request.Refs[record.Candidate].Text
	if ctx.Err() != nil {
		return reports.Inconclusive, nil
	}
	resolved, err := j.resolver.Resolve(ctx, request)
	if err != nil {
		j.progress.Say(fmt.Sprintf("skipping %s: %v", version, err))
		return reports.Inconclusive, r.CannotRun(c, err.Error())
	}
	if err := r.Cases(ctx, resolved); err != nil && !errors.As(err, new(runner.FetchError)) {
		return reports.Inconclusive, err
	}
	records, err := journal.Read(j.out)
	if err != nil {
		return reports.Inconclusive, err
	}
	found, evidence := reports.Judge(records).Verdict(c.ID)
	if found == reports.Fixed || found == reports.NotFixed {
		j.progress.Say(fmt.Sprintf("%s is %s", version, found))
		return found, nil
	}
	j.progress.Say(fmt.Sprintf("skipping %s: %s", version, evidence))
	return reports.Inconclusive, nil
}

// bisect probes as few of n versions as it takes to find two neighbours whose
// verdicts differ, leaving out those that are inconclusive.
func bisect(n int, probe func(int) (reports.Verdict, error)) error {
	open := make([]int, n)
	for i := range open {
		open[i] = i
	}
	var first, last reports.Verdict
	for len(open) > 0 && (first == "" || first != last) {
		at := len(open) / 2
		if first == "" {
			at = 0
		} else if last == "" {
			at = len(open) - 1
		}
		found, err := probe(open[at])
		switch {
		case err != nil:
			return err
		case found == reports.Inconclusive:
			open = slices.Delete(open, at, at+1)
		case first == "" || last != "" && found == first:
			first, open = found, open[at+1:]
		default:
			last, open = found, open[:at]
		}
	}
	return nil
}
