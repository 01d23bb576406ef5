package verdict

import (
	"fmt"
	"math"
	"strconv"
	"strings"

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

// String lists the outcomes that occurred, as in "9 clean, 1 error".
func (c Counts) String() string {
	var parts []string
	for _, o := range []struct {
		n    int
		name record.Outcome
	}{
		{c.Stuck, record.Stuck}, {c.Clean, record.Clean}, {c.Healed, record.Healed},
		{c.Stalled, record.Stalled}, {c.Missed, record.Missed}, {c.Errors, record.Error},
	} {
		if o.n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", o.n, o.name))
		}
	}
	if parts == nil {
		return "no trials"
	}
	return strings.Join(parts, ", ")
}

// Name gives a binary's name and version, and says if it is a stand-in.
func Name(b record.Binary) string {
	name := strings.TrimSpace(b.Name + " " + b.Version)
	if b.StandIn && !strings.Contains(name, "stand-in") {
		name += " (stand-in)"
	}
	return name
}

// Runs says what the arm runs, with any upgrade or mitigation.
func (a Arm) Runs() string {
	text := Name(a.Subject)
	if a.Upgrade != nil {
		text += ", then " + Name(*a.Upgrade)
	}
	if a.Mitigation != "" {
		text += " with a mitigation (" + a.Mitigation + ")"
	}
	return text
}

// Evidence is what must stand beside the arm's verdict: its counts with the
// upper bound, or the reason that it has none.
func (a Arm) Evidence() string {
	stuck, healed := a.StuckShare(), a.HealedShare()
	switch a.Verdict {
	case Fixed, Mitigated:
		return fmt.Sprintf("%d/%d stuck, rate below %s with 95%% confidence", stuck.K, stuck.N, Bound(a.UpperBound))
	case Reproduced, NotFixed:
		return fmt.Sprintf("%d/%d stuck", stuck.K, stuck.N)
	case Healed, NotHealed:
		return fmt.Sprintf("%d/%d healed", healed.K, healed.N)
	}
	return a.Reason
}

// Change sets the arm against its baseline in words, and is empty if it was not tested.
func (a Arm) Change() string {
	b := a.Baseline
	if b == nil || b.AdjustedP == nil {
		return ""
	}
	what, finding := "stuck", "not significantly worse than the baseline"
	if a.Repairs() {
		what = "not healed"
	}
	if b.Regression {
		finding = "regression"
	}
	before, now := b.Trend[len(b.Trend)-2], b.Trend[len(b.Trend)-1]
	return fmt.Sprintf("%s: %d/%d %s, was %d/%d (adjusted p = %.2g)", finding, now.K, now.N, what, before.K, before.N, *b.AdjustedP)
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
		switch stuck := a.StuckShare(); {
		case a.Arm == d.Arm:
		case a.Arm == record.Unfixed:
			parts = append(parts, fmt.Sprintf("control %s, %d/%d stuck", a.Runs(), stuck.K, stuck.N))
		case a.Verdict == Inconclusive || a.Verdict == NotApplicable:
			parts = append(parts, fmt.Sprintf("%s arm %s", a.Arm, a.Verdict))
		case a.Repairs():
			parts = append(parts, fmt.Sprintf("%s arm %s", a.Arm, a.Evidence()))
		default:
			parts = append(parts, fmt.Sprintf("%s arm %s, %s", a.Arm, a.Runs(), a.Evidence()))
		}
		if a.Baseline != nil && a.Baseline.Regression {
			parts = append(parts, fmt.Sprintf("%s arm %s", a.Arm, a.Change()))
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

// Sentence gives a scenario's phrase a full stop, and its article a capital.
func Sentence(phrase string) string {
	if phrase == "" {
		return ""
	}
	// A name such as kube-controller-manager keeps its case.
	for _, word := range []string{"a ", "an ", "the "} {
		if strings.HasPrefix(phrase, word) {
			phrase = strings.ToUpper(phrase[:1]) + phrase[1:]
		}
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
