package runner

import (
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/wedge-k8s/wedge/reports/record"
)

const (
	// A machine is overloaded if a busy loop gets less than this share of a core.
	overloadedShare = 1.0 / 3
	// minTrialsAtOnce lets a round's arms still run side by side.
	minTrialsAtOnce = 2
	// calmTrials is how many trials in a row must go well before one more may run at once.
	calmTrials = 10
)

// throttle runs fewer trials at once when they suffer on an overloaded machine.
// The lanes stay up meanwhile, since starting one is the dearest thing that a run does.
// It is safe for concurrent use.
type throttle struct {
	coreShare func() float64
	say       func(string)

	mu             sync.Mutex
	room           *sync.Cond
	running, limit int
	// cuts counts how often the limit was lowered, and calm the trials that went well since it last changed.
	cuts, calm int
}

func newThrottle(coreShare func() float64, say func(string)) *throttle {
	t := &throttle{coreShare: coreShare, say: say, limit: math.MaxInt32}
	t.room = sync.NewCond(&t.mu)
	return t
}

// enter waits until a further trial may run. The caller must call leave when that has ended.
func (t *throttle) enter() (leave func(suffered bool)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for t.running >= t.limit {
		t.room.Wait()
	}
	t.running++
	cutsBefore := t.cuts
	return func(suffered bool) { t.leave(cutsBefore, suffered && t.coreShare() < overloadedShare) }
}

func (t *throttle) leave(cutsBefore int, overloaded bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case !overloaded:
		t.noteCalm()
	// A trial that began before the last cut says nothing of the present limit.
	case cutsBefore == t.cuts:
		t.cut()
	}
	t.running--
	t.room.Broadcast()
}

func (t *throttle) noteCalm() {
	t.calm++
	if t.cuts > 0 && t.calm == calmTrials {
		t.calm = 0
		t.limit++
	}
}

func (t *throttle) cut() {
	t.calm = 0
	half := max(t.running/2, minTrialsAtOnce)
	if half >= min(t.running, t.limit) {
		return
	}
	t.limit = half
	t.cuts++
	t.say(fmt.Sprintf("trials suffer on this overloaded machine, so for now only %d run at once", half))
}

// suffered reports whether a trial ended as one does that gets too little CPU time. A stuck trial is a result.
func suffered(t record.Trial, timing record.Timing) bool {
	return t.Outcome != "" && t.Outcome != record.Stuck && Unexpected(t, timing)
}

// coreShare returns the share of a core that a busy loop gets now. Unlike the
// load average, it also shows a container's quota.
func coreShare() float64 {
	const length = 300 * time.Millisecond
	began := time.Now()
	var elapsed, running time.Duration
	for elapsed < length {
		step := time.Since(began) - elapsed
		elapsed += step
		// Reading the clock takes well under this, unless the thread was set aside meanwhile.
		if step < 100*time.Microsecond {
			running += step
		}
	}
	return float64(running) / float64(elapsed)
}
