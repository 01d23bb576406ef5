package verdict

import (
	"fmt"

	"github.com/wedge-k8s/wedge/reports/internal/stats"
)

// Fraction is a share of an arm's trials, with those that are in neither part of it.
type Fraction struct {
	stats.Share
	// Of says what the share counts, such as "stuck".
	Of      string
	LeftOut Counts
}

// StuckFraction is the fraction behind the stuck rate.
func (c Counts) StuckFraction() Fraction {
	return Fraction{c.StuckShare(), "stuck", Counts{Stalled: c.Stalled, Missed: c.Missed, Errors: c.Errors}}
}

// HealedFraction is the fraction behind the repair's rate.
func (c Counts) HealedFraction() Fraction {
	return Fraction{c.HealedShare(), "healed", Counts{Clean: c.Clean, Missed: c.Missed, Errors: c.Errors}}
}

// Bad is the arm's one rate that people are shown: the trials that stuck or, in
// an arm that repairs, those that did not heal.
func (a Arm) Bad() Fraction {
	if !a.Repairs() {
		return a.StuckFraction()
	}
	healed := a.HealedFraction()
	return Fraction{healed.Rest(), "not healed", healed.LeftOut}
}

// String is as in "4/4 stuck (36 stalled left out)".
func (f Fraction) String() string { return fmt.Sprintf("%d/%d %s%s", f.K, f.N, f.Of, f.Aside()) }

// Aside is as in " (36 stalled left out)", and empty if no trial is left out.
func (f Fraction) Aside() string {
	if f.LeftOut == (Counts{}) {
		return ""
	}
	return fmt.Sprintf(" (%s left out)", f.LeftOut)
}

// Rate puts a share in words. One with no trial in its upper part has only its upper bound.
func Rate(s stats.Share) string {
	switch {
	case s.N == 0:
		return "-"
	case s.K == 0:
		return Range(s)
	}
	return fmt.Sprintf("%s (%s)", Percent(s.Rate()), Range(s))
}

// Range puts [stats.Share.Range] in words.
func Range(s stats.Share) string {
	in := s.Range()
	if s.K == 0 {
		return "below " + Bound(in[1])
	}
	return Percent(in[0]) + " to " + Percent(in[1])
}
