package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wedge-k8s/wedge/harness/internal/plan"
	"github.com/wedge-k8s/wedge/reports/record"
)

func (a App) sweepCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sweep SCENARIO --vary PARAMETER=FROM..TO",
		Short: "Plot the stuck rate against a parameter, to see how wide the race's window is",
		Long: `Run a scenario at evenly spaced values of one parameter. Nothing is held unless
--timing says so, and only the unfixed arm runs unless --arms or --use says otherwise.`,
		Example: `  wedge sweep empty-slice --vary driver-delay=0s..2s
  wedge sweep ghost-pod --vary plugin-delay=0s..4s --steps 9 -n 20 --out window`,
		ValidArgs: a.scenarioNames(),
		Args:      oneScenario,
	}
	o := addOptions(cmd, record.Natural, "expect", "keep")
	vary := cmd.Flags().String("vary", "", "`PARAMETER=FROM..TO`, durations or whole numbers")
	steps := cmd.Flags().Int("steps", 6, "how many values to try, both ends included")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		j, err := a.newJob(cmd, o)
		if err != nil {
			return err
		}
		requests, err := j.sweepRequests(names, *vary, *steps)
		if err != nil {
			return err
		}
		run, err := o.header("sweep", requests)
		if err != nil {
			return err
		}
		return j.runAll(cmd.Context(), run, requests)
	}
	return cmd
}

func (j *job) sweepRequests(names []string, vary string, steps int) ([]plan.Request, error) {
	parameter, span, _ := strings.Cut(vary, "=")
	values, err := spread(span, steps)
	if err != nil {
		return nil, fmt.Errorf("--vary %s: %w", vary, err)
	}
	set := slices.Clip(j.Set)
	var requests []plan.Request
	for _, value := range values {
		j.Set = append(set, parameter+"="+value)
		one, err := j.requests(names)
		if err != nil {
			return nil, err
		}
		r := one[0]
		r.ID, r.Varied = caseID(r.ID, value), parameter
		if len(j.Arms) == 0 {
			r.Arms = slices.DeleteFunc(r.Arms, func(arm record.Arm) bool {
				_, named := r.Refs[arm]
				return arm != record.Unfixed && !named
			})
		}
		requests = append(requests, r)
	}
	return requests, nil
}

// spread returns evenly spaced values from one end of "FROM..TO" to the other.
func spread(span string, steps int) ([]string, error) {
	if steps < 2 || steps > 100 {
		return nil, errors.New("--steps must lie between 2 and 100")
	}
	first, last, _ := strings.Cut(span, "..")
	format := func(n int64) string { return strconv.FormatInt(n, 10) }
	from, err1 := strconv.ParseInt(first, 10, 32)
	to, err2 := strconv.ParseInt(last, 10, 32)
	if err1 != nil || err2 != nil {
		shortest, err1 := time.ParseDuration(first)
		longest, err2 := time.ParseDuration(last)
		if err1 != nil || err2 != nil {
			return nil, errors.New("the form is PARAMETER=FROM..TO, with durations or whole numbers, as in driver-delay=0s..2s")
		}
		from, to = int64(shortest), int64(longest)
		format = func(n int64) string { return time.Duration(n).Round(time.Millisecond).String() }
	}
	if from >= to {
		return nil, errors.New("FROM must be below TO")
	}
	values := make([]string, steps)
	for i := range values {
		values[i] = format(from + (to-from)*int64(i)/int64(steps-1))
	}
	return slices.Compact(values), nil
}
