// Package bisect finds the version of a list at which a scenario's verdict changes.
package bisect

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/wedge-k8s/wedge/harness/internal/plan"
	"github.com/wedge-k8s/wedge/harness/internal/runner"
	"github.com/wedge-k8s/wedge/reports"
	"github.com/wedge-k8s/wedge/reports/journal"
	"github.com/wedge-k8s/wedge/reports/record"
)

// Requests returns a request for each version, with that version as the candidate.
func Requests(base plan.Request, versions []string) ([]plan.Request, error) {
	if len(versions) < 2 {
		return nil, errors.New("--versions needs at least two versions, oldest first")
	}
	if base.Picks.Has(record.Candidate) {
		return nil, errors.New("the candidates come from --versions: --use can pick only the control, as unfixed:SUBJECT=REF")
	}
	var requests []plan.Request
	for i, version := range versions {
		if slices.Contains(versions[:i], version) {
			return nil, fmt.Errorf("--versions has %s twice", version)
		}
		r := base.Variant(version)
		r.Arms = []record.Arm{record.Unfixed, record.Candidate}
		r.Picks[candidateOf(r)] = plan.Ref{Text: version}
		requests = append(requests, r)
	}
	return requests, nil
}

func candidateOf(r plan.Request) plan.Role {
	return plan.Role{Arm: record.Candidate, Subject: r.Subject()}
}

// CheckControl says if the control cannot be had. That is a wrong call, and not a version to skip.
func CheckControl(ctx context.Context, resolver *plan.Resolver, base plan.Request) error {
	base.Arms = []record.Arm{record.Unfixed}
	_, err := resolver.Resolve(ctx, base)
	return err
}

// Search runs as few of the requests as it takes.
type Search struct {
	Requests []plan.Request
	Resolver *plan.Resolver
	Runner   *runner.Runner
	// Out is the folder that the runner records in.
	Out string
}

// Run searches. The answer follows from the records.
func (s Search) Run(ctx context.Context) error {
	return search(len(s.Requests), func(i int) (reports.Verdict, error) { return s.test(ctx, s.Requests[i]) })
}

// test runs one version and returns its verdict. A version that cannot be judged is inconclusive.
func (s Search) test(ctx context.Context, request plan.Request) (reports.Verdict, error) {
	version := request.Picks[candidateOf(request)].Text
	resolved, err := s.Resolver.Resolve(ctx, request)
	// An interrupt must leave the version untried, and not skipped.
	if ctx.Err() != nil {
		return reports.Inconclusive, nil
	}
	if err != nil {
		s.Runner.Say(fmt.Sprintf("skipping %s: %v", version, err))
		planned, _ := s.Runner.Run.Case(request.ID)
		return reports.Inconclusive, s.Runner.CannotRun(planned, err.Error())
	}
	if err := s.Runner.Cases(ctx, resolved); err != nil && !errors.As(err, new(runner.FetchError)) {
		return reports.Inconclusive, err
	}
	records, err := journal.Read(s.Out)
	if err != nil {
		return reports.Inconclusive, err
	}
	verdict, evidence := reports.Judge(records).Verdict(request.ID)
	if verdict != reports.Fixed && verdict != reports.NotFixed {
		s.Runner.Say(fmt.Sprintf("skipping %s: %s", version, evidence))
		return reports.Inconclusive, nil
	}
	s.Runner.Say(fmt.Sprintf("%s is %s", version, verdict))
	return verdict, nil
}

// search tests as few of n versions as it takes to find two neighbours whose
// verdicts differ, leaving out those that are inconclusive.
func search(n int, test func(int) (reports.Verdict, error)) error {
	open := make([]int, n)
	for i := range open {
		open[i] = i
	}
	// These are the verdicts at the two ends of the list, once they are known.
	var oldest, newest reports.Verdict
	for len(open) > 0 && (oldest == "" || oldest != newest) {
		at := len(open) / 2
		if oldest == "" {
			at = 0
		} else if newest == "" {
			at = len(open) - 1
		}
		verdict, err := test(open[at])
		switch {
		case err != nil:
			return err
		case verdict == reports.Inconclusive:
			open = slices.Delete(open, at, at+1)
		case oldest == "" || newest != "" && verdict == oldest:
			oldest = verdict
			open = open[at+1:]
		default:
			newest = verdict
			open = open[:at]
		}
	}
	return nil
}
