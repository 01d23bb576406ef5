// Package sweep plans a run of one scenario at evenly spaced values of a parameter.
package sweep

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/plan"
	"github.com/wedge-k8s/wedge/reports/record"
)

const maxSteps = 100

// Requests returns a request for each value of vary, which is "PARAMETER=FROM..TO".
// Unless the flags name arms, only the control and what was picked are run.
func Requests(flags plan.Flags, scenario harness.Scenario, vary string, steps int) ([]plan.Request, error) {
	parameter, span, _ := strings.Cut(vary, "=")
	values, err := spread(span, steps)
	if err != nil {
		return nil, fmt.Errorf("--vary %s: %w", vary, err)
	}
	others := slices.Clip(flags.Set)
	var requests []plan.Request
	for _, value := range values {
		flags.Set = append(others, parameter+"="+value)
		one, err := flags.Requests([]harness.Scenario{scenario})
		if err != nil {
			return nil, err
		}
		r := one[0].Variant(value)
		r.Varied = parameter
		if len(flags.Arms) == 0 {
			r.Arms = slices.DeleteFunc(r.Arms, func(arm record.Arm) bool { return arm != record.Unfixed && !r.Picks.Has(arm) })
		}
		requests = append(requests, r)
	}
	return requests, nil
}

// spread returns evenly spaced values from one end of "FROM..TO" to the other.
func spread(span string, steps int) ([]string, error) {
	if steps < 2 || steps > maxSteps {
		return nil, fmt.Errorf("--steps must lie between 2 and %d", maxSteps)
	}
	from, to, format, err := parseSpan(span)
	if err != nil {
		return nil, err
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

// parseSpan reads two whole numbers or two durations. format writes a value of the same kind.
func parseSpan(span string) (from, to int64, format func(int64) string, err error) {
	first, last, _ := strings.Cut(span, "..")
	from, fromErr := strconv.ParseInt(first, 10, 32)
	to, toErr := strconv.ParseInt(last, 10, 32)
	if fromErr == nil && toErr == nil {
		return from, to, func(n int64) string { return strconv.FormatInt(n, 10) }, nil
	}
	shortest, fromErr := time.ParseDuration(first)
	longest, toErr := time.ParseDuration(last)
	if fromErr != nil || toErr != nil {
		return 0, 0, nil, errors.New("the form is PARAMETER=FROM..TO, with durations or whole numbers, as in driver-delay=0s..2s")
	}
	return int64(shortest), int64(longest), func(n int64) string { return time.Duration(n).Round(time.Millisecond).String() }, nil
}
