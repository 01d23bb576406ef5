package runner

import (
	"slices"
	"strconv"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/harness/internal/plan"
	"github.com/wedge-k8s/wedge/reports/record"
)

func testSeries(index, lanes int) *series {
	return &series{
		standing: newStanding(record.Case{ID: strconv.Itoa(index)}, 0, nil), index: index, arms: []*Arm{{Arm: &plan.Arm{Name: record.Unfixed}}},
		trialsPerLane: 1, cost: budget{lanes: lanes}, lifetime: 5 * time.Minute,
	}
}

// simulate plays a queue on a made-up clock, with rounds of a second each, and returns each series' rounds.
func simulate(g Gomega, run record.Run, lanes int, all []*series) [][]int {
	q := newQueue(run, budget{lanes: lanes})
	q.add(all...)
	now := time.Unix(0, 0)
	q.startClock(now, run.For)
	rounds := make([][]int, len(all))
	var running []*turn
	takeRound := func(t *turn) bool {
		round, ok := q.nextRound(t, now)
		if ok {
			rounds[t.index] = append(rounds[t.index], round)
		} else {
			q.endTurn(t)
		}
		return ok
	}
	for {
		running = slices.DeleteFunc(running, func(t *turn) bool { return !takeRound(t) })
		for t := q.nextTurn(now); t != nil; t = q.nextTurn(now) {
			if takeRound(t) {
				running = append(running, t)
			}
		}
		g.Expect(q.free.lanes).To(BeNumerically(">=", 0), "the budget is kept")
		if len(running) == 0 {
			return rounds
		}
		now = now.Add(time.Second)
	}
}

func drawSeries(t *rapid.T, lanes int) (all []*series) {
	for i, cost := range rapid.SliceOfN(rapid.IntRange(1, min(lanes, 3)), 1, 10).Draw(t, "costs") {
		all = append(all, testSeries(i, cost))
	}
	return all
}

func TestEveryRoundOfAShardRunsOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		lanes := rapid.IntRange(1, 12).Draw(t, "lanes")
		run := record.Run{Trials: rapid.IntRange(1, 130).Draw(t, "trials"), Shards: rapid.IntRange(1, 3).Draw(t, "shards")}
		var want []int
		for round := 0; round < run.Trials; round += run.Shards {
			want = append(want, round)
		}
		g.Expect(simulate(g, run, lanes, drawSeries(t, lanes))).To(HaveEach(Equal(want)))
	})
}

func TestEveryCaseGetsItsShareOfATimedRun(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		lanes := rapid.IntRange(1, 12).Draw(t, "lanes")
		seconds := rapid.IntRange(1, 900).Draw(t, "seconds")
		all := drawSeries(t, lanes)
		for _, rounds := range simulate(g, record.Run{For: time.Duration(seconds) * time.Second, Shards: 1}, lanes, all) {
			// Even one at a time, each case would get this much. Half of it allows for turns that end late.
			g.Expect(len(rounds)).To(BeNumerically(">=", max(seconds/len(all)/2, 1)))
		}
	})
}

func TestTwoCasesHalveAShortRunOnTwoLanes(t *testing.T) {
	g := NewWithT(t)
	rounds := simulate(g, record.Run{For: 45 * time.Second, Shards: 1}, 2, []*series{testSeries(0, 2), testSeries(1, 2)})
	g.Expect(rounds).To(HaveExactElements(HaveLen(23), HaveLen(22)))
}

func TestCasesThatShareLanesStartFirst(t *testing.T) {
	plain, perNode := testSeries(0, 1), testSeries(1, 1)
	perNode.trialsPerLane = 10
	q := newQueue(record.Run{Trials: 1, Shards: 1}, budget{lanes: 1})
	q.add(plain, perNode)
	NewWithT(t).Expect(q.nextTurn(time.Now()).series).To(BeIdenticalTo(perNode))
}

func TestCasesWhoseArmsTakeTurnsStartBeforeShorterOnes(t *testing.T) {
	short, long := testSeries(0, 1), testSeries(1, 1)
	short.lanes = [][]*Arm{{nil}, {nil}}
	long.lanes = [][]*Arm{{nil, nil}, {nil}}
	q := newQueue(record.Run{Trials: 1, Shards: 1}, budget{lanes: 1})
	q.add(short, long)
	NewWithT(t).Expect(q.nextTurn(time.Now()).series).To(BeIdenticalTo(long))
}

func TestOnlySlowRoundsAreSharedOutAtTheEnd(t *testing.T) {
	getsHelp := func(roundTime time.Duration) bool {
		q := newQueue(record.Run{Trials: 10, Shards: 1}, budget{lanes: 2})
		q.add(testSeries(0, 1))
		now := time.Unix(0, 0)
		first := q.nextTurn(now)
		for range 6 {
			q.nextRound(first, now)
			now = now.Add(roundTime)
		}
		return q.nextTurn(now) != nil
	}
	g := NewWithT(t)
	g.Expect(getsHelp(10 * time.Second)).To(BeTrue())
	g.Expect(getsHelp(2 * time.Second)).To(BeFalse())
}

func TestLanesThatWereSlowToStartAreKeptLonger(t *testing.T) {
	turnLength := func(run record.Run, start time.Duration) time.Duration {
		q := newQueue(run, budget{lanes: 1})
		q.add(testSeries(0, 1), testSeries(1, 1))
		began := time.Unix(0, 0)
		q.startClock(began, run.For)
		turn := q.nextTurn(began)
		q.nextRound(turn, began)
		turn.slowestStart = start
		for now := began.Add(start); ; now = now.Add(time.Minute) {
			if _, ok := q.nextRound(turn, now); !ok {
				return now.Sub(began).Truncate(time.Minute)
			}
		}
	}
	g := NewWithT(t)
	counted := record.Run{Trials: 299, Shards: 1}
	g.Expect(turnLength(counted, 10*time.Second)).To(Equal(5 * time.Minute))
	g.Expect(turnLength(counted, 150*time.Second)).To(Equal(25 * time.Minute))
	timed := record.Run{For: 20 * time.Minute, Shards: 1}
	g.Expect(turnLength(timed, 150*time.Second)).To(Equal(10*time.Minute), "the other case keeps its half")
}

func TestLanesKeepWithinTheFreeInotifyInstances(t *testing.T) {
	g := NewWithT(t)
	c := &plan.Case{Platform: plan.Platforms("", nil)[plan.DefaultPlatform], Arms: []*plan.Arm{{Name: record.Unfixed}}}
	c.Scenario.Subject = clusters.Subject{PerNode: true, Inotify: 5}
	started := func(free int) (lanes, trialsPerLane int) {
		r := &Runner{Options: Options{Parallel: 24, Run: record.Run{Trials: 300, Shards: 1}}, budget: budget{24, free}}
		q := newQueue(r.Run, r.budget)
		q.add(r.planSeries(0, c, []*Arm{{Arm: c.Arms[0], of: c}})...)
		for q.nextTurn(time.Now()) != nil {
			lanes++
		}
		return lanes, q.series[0].trialsPerLane
	}
	lanes, trials := started(120)
	g.Expect([]int{lanes, trials}).To(Equal([]int{2, 10}), "each takes 53")
	lanes, trials = started(20)
	g.Expect([]int{lanes, trials}).To(Equal([]int{1, 3}))
	g.Expect(check(c, budget{24, 8})).To(Succeed())
	g.Expect(check(c, budget{24, 7})).To(MatchError(ContainSubstring("fs.inotify.max_user_instances")))
}

func TestOnlyAnArmThatHasNeverStartedIsGivenUp(t *testing.T) {
	g := NewWithT(t)
	s := newStanding(record.Case{}, 0, nil)
	g.Expect(s.countStart(record.Fixed, false)).To(BeFalse())
	g.Expect(s.countStart(record.Fixed, false)).To(BeTrue())
	for _, started := range []bool{false, true, false, false} {
		g.Expect(s.countStart(record.Unfixed, started)).To(BeFalse())
	}
}
