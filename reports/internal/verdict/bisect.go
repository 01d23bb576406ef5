package verdict

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/wedge-k8s/wedge/reports/record"
)

// Bisect is where a list of versions turns from stuck to fixed, or the reverse.
type Bisect struct {
	// At most one of FirstFixed and FirstBroken is set. After is the judged version before it.
	FirstFixed  string `json:"firstFixed,omitempty"`
	FirstBroken string `json:"firstBroken,omitempty"`
	After       string `json:"after,omitempty"`
	// Skipped are the versions between those two that could not be judged.
	Skipped []string `json:"skipped,omitempty"`
	Answer  string   `json:"answer"`

	// unfinished says that one of the skipped versions was never tried.
	unfinished bool
}

// Found says whether the list has a turning point.
func (b *Bisect) Found() bool { return b != nil && b.FirstFixed+b.FirstBroken != "" }

func bisect(results []Result) *Bisect {
	b := &Bisect{Answer: "No version could be judged."}
	var before *Arm
	for _, r := range results {
		arm := r.Arm(record.Candidate)
		if arm == nil {
			continue
		}
		version := cmp.Or(arm.Subject.Version, r.Case)
		switch {
		case arm.Verdict != Fixed && arm.Verdict != NotFixed:
			b.Skipped = append(b.Skipped, version)
			b.unfinished = b.unfinished || arm.Untried()
			continue
		case before == nil || before.Verdict == arm.Verdict:
			before = arm
			b = &Bisect{After: version, Answer: "Every version that was judged got stuck."}
			if arm.Verdict == Fixed {
				b.Answer = "No version that was judged got stuck."
			}
			continue
		case arm.Verdict == Fixed:
			b.FirstFixed = version
			b.Answer = "The first fixed version is "
		default:
			b.FirstBroken = version
			b.Answer = "The first broken version is "
		}
		b.Answer += fmt.Sprintf("%s: %s. Before it, %s: %s.", version, arm.Evidence(), b.After, before.Evidence())
		if b.Skipped != nil {
			b.Answer += fmt.Sprintf(" The change may have come in %s, which could not be judged.", strings.Join(b.Skipped, " or "))
		}
		return b
	}
	return &Bisect{Answer: b.Answer, unfinished: b.unfinished}
}
