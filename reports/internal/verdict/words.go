package verdict

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/wedge-k8s/wedge/reports/record"
)

// Percent shows a rate to one decimal, or to two figures if it is small. It
// shows 0% and 100% only for exactly those.
func Percent(rate float64) string { return percent(rate, math.Round) }

// Bound shows an upper bound, rounded up so that "below" stays true.
func Bound(rate float64) string {
	return percent(rate, func(x float64) float64 { return math.Ceil(x - 1e-9) })
}

func percent(rate float64, round func(float64) float64) string {
	scale := 10.0
	for gap := min(math.Abs(rate), 1-rate) * 100; gap > 1e-9 && gap*scale < 10; {
		scale *= 10
	}
	return strconv.FormatFloat(round(rate*100*scale)/scale, 'f', -1, 64) + "%"
}

// Date gives a time's day, in UTC.
func Date(t time.Time) string { return t.UTC().Format(time.DateOnly) }

// Duration is as in "5h" or "1m12s".
func Duration(d time.Duration) string {
	text := d.Round(time.Second).String()
	text = strings.Replace(text, "m0s", "m", 1)
	return strings.Replace(text, "h0m", "h", 1)
}

// String lists the outcomes that occurred, as in "9 clean, 1 error".
func (c Counts) String() string {
	var parts []string
	for _, outcome := range record.Outcomes() {
		switch n := c.of(outcome); {
		case n > 1 && outcome == record.Error:
			parts = append(parts, fmt.Sprintf("%d errors", n))
		case n > 0:
			parts = append(parts, fmt.Sprintf("%d %s", n, outcome))
		}
	}
	if parts == nil {
		return "no trials"
	}
	return strings.Join(parts, ", ")
}

// Evidence is what must stand beside the arm's verdict: its counts with the
// upper bound, or the reason that it has none.
func (a Arm) Evidence() string {
	switch a.Verdict {
	case Fixed, Mitigated:
		text := fmt.Sprintf("%s, rate below %s with 95%% confidence", a.StuckFraction(), Bound(a.UpperBound))
		if a.noWitness {
			text += ", but with no witness"
		}
		return text
	case Reproduced, NotFixed:
		return a.StuckFraction().String()
	case Healed, NotHealed:
		return a.HealedFraction().String()
	}
	return a.Reason
}

// Line is the result in one line that stands by itself.
func (r Result) Line() string {
	d := r.Deciding()
	verdict := string(d.Verdict)
	if d.Verdict == r.Expected {
		verdict += " (expected)"
	}
	parts := []string{fmt.Sprintf("%s: %s: %s, %s", r.Case, verdict, d.Runs(), d.Evidence())}
	for _, a := range r.Arms {
		switch {
		case a.Arm == d.Arm:
		case a.Arm == record.Unfixed:
			parts = append(parts, fmt.Sprintf("control %s, %s", a.Runs(), a.StuckFraction()))
		case a.Verdict == Inconclusive || a.Verdict == NotApplicable:
			parts = append(parts, fmt.Sprintf("%s arm %s", a.Arm, a.Verdict))
		case a.Repairs():
			parts = append(parts, fmt.Sprintf("%s arm %s", a.Arm, a.Evidence()))
		default:
			parts = append(parts, fmt.Sprintf("%s arm %s, %s", a.Arm, a.Runs(), a.Evidence()))
		}
		if a.Regressed() {
			parts = append(parts, fmt.Sprintf("%s arm %s", a.Arm, a.Baseline.Change()))
		}
	}
	conditions := fmt.Sprintf("%s timing", r.Timing)
	if d.Kubernetes != "" {
		conditions += " on Kubernetes " + d.Kubernetes
	}
	if r.incomplete {
		conditions += "; incomplete run"
	}
	return strings.Join(strings.Fields(strings.Join(append(parts, conditions), "; ")), " ")
}

var plainFirstWord = regexp.MustCompile(`^[a-z]+[ ,]`)

// Sentence gives a scenario's phrase a capital and a full stop.
func Sentence(phrase string) string {
	if phrase == "" {
		return ""
	}
	// A name such as kube-controller-manager keeps its case.
	if plainFirstWord.MatchString(phrase) {
		phrase = strings.ToUpper(phrase[:1]) + phrase[1:]
	}
	return strings.TrimSuffix(phrase, ".") + "."
}

// Caveat says what a rate under a timing does and does not mean.
func Caveat(timing record.Timing) string {
	if timing == record.Forced {
		return "Under forced timing, a rate says whether the bug exists when the schedule provokes it. It is not a rate in production."
	}
	return fmt.Sprintf("Under %s timing, a rate belongs to this machine and to the delays that were drawn. It is not a rate in production.", timing)
}
