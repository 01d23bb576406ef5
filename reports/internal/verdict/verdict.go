// Package verdict turns a run's records into a [Report]: counts, rates,
// verdicts and an exit status. The rules are in docs/statistics.md, and
// rules.go is the whole of their code.
package verdict

import (
	"fmt"
	"strings"
)

// Verdict is what an arm's trials show.
type Verdict string

// The verdicts.
const (
	Reproduced    Verdict = "reproduced"
	Fixed         Verdict = "fixed"
	Mitigated     Verdict = "mitigated"
	NotFixed      Verdict = "not-fixed"
	Healed        Verdict = "healed"
	NotHealed     Verdict = "not-healed"
	NotApplicable Verdict = "not-applicable"
	Inconclusive  Verdict = "inconclusive"
)

// All lists every verdict.
func All() []Verdict {
	return []Verdict{Reproduced, Fixed, Mitigated, NotFixed, Healed, NotHealed, NotApplicable, Inconclusive}
}

// Parse reads a verdict's name.
func Parse(verdict string) (Verdict, error) {
	var names []string
	for _, v := range All() {
		if string(v) == verdict {
			return v, nil
		}
		names = append(names, string(v))
	}
	return "", fmt.Errorf("unknown verdict %q: the verdicts are %s", verdict, strings.Join(names, ", "))
}

// Good says whether v is the verdict hoped for of its arm.
func (v Verdict) Good() bool { return v == Reproduced || v == Fixed || v == Mitigated || v == Healed }

// Finding says whether v shows something wrong with a subject or a repair.
func (v Verdict) Finding() bool { return v == NotFixed || v == NotHealed }
