package runner

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/reports/record"
)

func TestEstimate(t *testing.T) {
	began := time.Unix(0, 0)
	// The first trial starts after ten minutes of building, and ten have finished a minute later.
	describe := func(run record.Run) string {
		run.Cases = []record.Case{{Arms: []record.Arm{record.Unfixed, record.Fixed}}}
		e := NewEstimate(run, nil, began)
		for range 10 {
			e.Add(record.Trial{Started: began.Add(10 * time.Minute)})
		}
		return e.Describe(began.Add(11 * time.Minute))
	}
	g := NewWithT(t)
	g.Expect(describe(record.Run{Trials: 20, Shards: 1})).To(Equal("10 of 40 trials after 11m0s, and about 3m0s to go"))
	g.Expect(describe(record.Run{Trials: 21, Shard: 1, Shards: 2})).To(Equal("10 of 20 trials after 11m0s, and about 1m0s to go"))
	g.Expect(describe(record.Run{For: time.Hour, Shards: 1})).To(Equal("10 trials after 11m0s, and about 59m0s to go"))
	g.Expect(describe(record.Run{Trials: 20, Enough: 18, Shards: 1})).To(HaveSuffix("at most about 3m0s to go"))
}

func TestTimeSpentDoesNotDependOnTheOrderOfTrials(t *testing.T) {
	at := func(seconds int64) record.Trial {
		return record.Trial{Started: time.Unix(seconds, 0), Took: 10 * time.Second}
	}
	// The first trial is allowed half a minute for its lane's start, and so is the one after a pause.
	NewWithT(t).Expect(timeSpent([]record.Trial{at(20), at(5000), at(0), at(10)})).To(Equal(100 * time.Second))
}
