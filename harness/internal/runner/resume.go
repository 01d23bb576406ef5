package runner

import (
	"fmt"
	"slices"
	"time"

	"github.com/wedge-k8s/wedge/reports/record"
)

// longestGap is the most time between two trials that counts as spent. A longer one was a pause of the run.
const longestGap = 30 * time.Second

// timeSpent adds up the time in which trials were running, or about to.
func timeSpent(done []record.Trial) (spent time.Duration) {
	end := func(t record.Trial) time.Time { return t.Started.Add(t.Took) }
	byEnd := func(a, b record.Trial) int { return end(a).Compare(end(b)) }
	var reached time.Time
	for _, t := range slices.SortedFunc(slices.Values(done), byEnd) {
		spent += min(end(t).Sub(reached), t.Took+longestGap)
		reached = end(t)
	}
	return spent
}

// checkSameBinaries refuses to go on with an arm on any binary other than those that the run has recorded for it.
func checkSameBinaries(earlier []record.Setup, now record.Setup) error {
	for _, setup := range earlier {
		if setup.Case != now.Case || setup.Arm != now.Arm {
			continue
		}
		current := Binaries(now)
		for _, recorded := range Binaries(setup) {
			same := func(b record.Binary) bool { return b.Name == recorded.Name && b.SHA256 == recorded.SHA256 }
			if len(current) > 0 && !slices.ContainsFunc(current, same) {
				return fmt.Errorf("the %s arm of %s ran %s %s (%s, SHA-256 %.12s), and would now run another build of it: one run cannot mix the two, so repeat its whole command with that same build, or give another --out",
					now.Arm, now.Case, recorded.Name, recorded.Version, recorded.Source, recorded.SHA256)
			}
		}
	}
	return nil
}
