package runner

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/wedge-k8s/wedge/reports/record"
)

const (
	// Starting more lanes pays for so many rounds, or for fewer that take so long.
	minRoundsPerWorker = 6
	minTimePerWorker   = 25 * time.Second
	// maxRoundsPerWorker, with a lane's lifetime, keeps a soak's memory and disk flat.
	maxRoundsPerWorker = 50
	// minLifetimeInStarts keeps an overloaded machine from spending most of its time on starting lanes.
	minLifetimeInStarts = 10
)

// queue hands out the rounds of all cases, within one budget. It is safe for concurrent use.
type queue struct {
	run record.Run

	mu     sync.Mutex
	series []*series
	total  budget
	free   budget
	// end is when a timed run's time is up.
	end time.Time
}

// turn is a worker's right to take rounds of one series.
type turn struct {
	*series
	began time.Time
	// share is the most that the turn may have of a timed run.
	share  time.Duration
	rounds int
	// slowestStart is the longest that one of the turn's lanes has taken to start. Its worker sets it.
	slowestStart time.Duration
	// warmSince is when the turn took the last of its first rounds, which wait for lanes to start.
	warmSince time.Time
}

func newQueue(run record.Run, total budget) *queue {
	return &queue{run: run, total: total, free: total}
}

func (q *queue) add(all ...*series) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.series = append(q.series, all...)
}

// startClock gives a timed run so much time from now.
func (q *queue) startClock(now time.Time, left time.Duration) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.end = now.Add(left)
}

func (q *queue) timeIsUp(now time.Time) bool { return q.run.For > 0 && !now.Before(q.end) }

// byPriority puts first the series with the fewest workers, and then those that
// have had the fewest turns. So each case has a turn before any has two.
func byPriority(a, b *series) int {
	return cmp.Or(
		cmp.Compare(a.workers, b.workers),
		cmp.Compare(a.turns, b.turns),
		// The longest go first, since at a run's end they would leave the cores idle. Trials that share a lane are long.
		cmp.Compare(b.trialsPerLane, a.trialsPerLane),
		cmp.Compare(b.trialsInTurn(), a.trialsInTurn()),
		cmp.Compare(a.index, b.index),
	)
}

// nextTurn returns a turn for the first series in line, or nil if none waits or
// the budget does not cover it. No other may jump the line, or a dear case would starve.
func (q *queue) nextTurn(now time.Time) *turn {
	q.mu.Lock()
	defer q.mu.Unlock()
	line := slices.DeleteFunc(slices.Clone(q.series), func(s *series) bool { return !q.wantsWorker(s, now) })
	slices.SortStableFunc(line, byPriority)
	if len(line) == 0 || !q.free.covers(line[0].cost) {
		return nil
	}
	first := line[0]
	share := time.Duration(math.MaxInt64)
	if q.run.For > 0 {
		share = q.end.Sub(now) / time.Duration(q.shifts(line))
	}
	first.workers++
	first.turns++
	q.free = q.free.minus(first.cost)
	return &turn{series: first, began: now, share: share}
}

// shifts returns how often the budget must be handed on, counting from now, until
// every series that is no further along than the first in line has had a turn.
func (q *queue) shifts(line []*series) int {
	shifts := 1
	free := q.free
	for _, s := range line {
		if s.workers > 0 || s.turns > line[0].turns {
			break
		}
		if !free.covers(s.cost) {
			shifts++
			free = q.total
		}
		free = free.minus(s.cost)
	}
	return shifts
}

func (q *queue) wantsWorker(s *series, now time.Time) bool {
	if q.timeIsUp(now) && s.workers > 0 {
		return false
	}
	left := q.roundsLeft(s, now)
	if left > s.workers*minRoundsPerWorker {
		return true
	}
	// The few rounds of a slow case would otherwise run on alone at a run's end.
	return left > s.workers && time.Duration(left)*s.roundTime > time.Duration(s.workers)*minTimePerWorker
}

// roundsLeft also passes over the rounds that an earlier attempt finished.
func (q *queue) roundsLeft(s *series, now time.Time) int {
	wanted := slices.DeleteFunc(slices.Clone(s.arms), func(a *Arm) bool { return !s.wants(a.Name) })
	// However short its time, a run gives every case a round.
	hasHadRound := s.taken > 0 || len(s.earlier) > 0
	if len(wanted) == 0 || q.timeIsUp(now) && hasHadRound {
		return 0
	}
	for !slices.ContainsFunc(wanted, func(a *Arm) bool { return !s.finishedEarlier(a.Name, s.nextRound) }) {
		s.nextRound += q.run.Shards
	}
	if q.run.Trials == 0 {
		return math.MaxInt32
	}
	return max(q.run.Trials-s.nextRound+q.run.Shards-1, 0) / q.run.Shards
}

// nextRound returns a turn's next round, unless the turn is over.
func (q *queue) nextRound(t *turn, now time.Time) (round int, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	left := q.roundsLeft(t.series, now)
	pastLimits := t.rounds >= maxRoundsPerWorker || t.rounds > 0 && now.Sub(t.began) > t.length()
	// A case's last rounds would not pay for fresh lanes, so the limits give way for them, unless time is shared.
	nearEnd := q.run.For == 0 && left <= t.workers*minRoundsPerWorker
	if left == 0 || pastLimits && !nearEnd {
		return 0, false
	}
	round = t.nextRound
	t.nextRound += q.run.Shards
	t.taken++
	t.rounds++
	t.timeRounds(now)
	return round, true
}

// length is how long the turn may last, as far as is known by now.
func (t *turn) length() time.Duration {
	return min(t.share, max(t.lifetime, minLifetimeInStarts*t.slowestStart))
}

func (t *turn) timeRounds(now time.Time) {
	const coldRounds = 3
	if t.rounds <= coldRounds {
		t.warmSince = now
		return
	}
	t.roundTime = now.Sub(t.warmSince) / time.Duration(t.rounds-coldRounds)
}

// endTurn takes back a turn's share of the budget.
func (q *queue) endTurn(t *turn) {
	q.mu.Lock()
	defer q.mu.Unlock()
	t.workers--
	q.free = q.free.plus(t.cost)
}
