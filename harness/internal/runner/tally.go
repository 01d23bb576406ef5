package runner

import (
	"sync"

	"github.com/wedge-k8s/wedge/reports/record"
)

const (
	// Of each outcome in each arm, artifacts are kept for the first sampleSize trials.
	sampleSize = 2
	// They are kept for at most 100 unexpected trials of each outcome, so that a soak's disk does not fill.
	maxUnexpected = 100
	// An arm is given up if its first trials, this many, all found that a program never started.
	maxFailedStarts = 2
)

// Tally counts a case's outcomes by arm.
type Tally map[record.Arm]map[record.Outcome]int

// Add counts a trial, and returns how many of its arm have had that outcome.
func (t Tally) Add(trial record.Trial) int {
	if t[trial.Arm] == nil {
		t[trial.Arm] = map[record.Outcome]int{}
	}
	t[trial.Arm][trial.Outcome]++
	return t[trial.Arm][trial.Outcome]
}

// Unexpected reports whether a trial ended otherwise than its arm's trials should.
func Unexpected(t record.Trial, timing record.Timing) bool {
	switch t.Outcome {
	case record.Healed:
		return false
	case record.Stuck:
		return t.Arm != record.Unfixed
	case record.Clean:
		return timing == record.Forced && t.Arm != record.Fixed && t.Arm != record.Candidate
	default:
		return true
	}
}

// standing is how far a case has got. It is safe for concurrent use.
type standing struct {
	of record.Case
	// enough is [record.Run.Enough].
	enough int
	// earlier holds the IDs of the trials that an earlier attempt at the run finished.
	earlier map[string]bool

	mu      sync.Mutex
	tally   Tally
	dropped map[record.Arm]bool
	// failedStarts counts an arm's trials until one gets its programs started, which is noted in started.
	failedStarts map[record.Arm]int
	started      map[record.Arm]bool
}

func newStanding(c record.Case, enough int, done []record.Trial) *standing {
	s := &standing{
		of: c, enough: enough, earlier: map[string]bool{}, tally: Tally{},
		dropped: map[record.Arm]bool{}, failedStarts: map[record.Arm]int{}, started: map[record.Arm]bool{},
	}
	for _, t := range done {
		if t.Case == c.ID {
			s.earlier[t.ID] = true
			s.tally.Add(t)
		}
	}
	return s
}

// wants reports whether an arm needs more trials.
func (s *standing) wants(arm record.Arm) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return !s.dropped[arm] && (s.enough == 0 || !decided(s.tally, arm, s.enough))
}

// decided stops a case at its candidate's first stuck trial, or at a number of
// judged trials that was fixed beforehand. No p value is looked at.
func decided(tally Tally, arm record.Arm, enough int) bool {
	own := tally[arm]
	judged := own[record.Stuck] + own[record.Clean] + own[record.Healed]
	switch {
	case tally[record.Candidate][record.Stuck] == 0:
		return judged >= enough
	case arm == record.Unfixed:
		// The control goes on until it has shown the bug itself.
		return own[record.Stuck] > 0
	}
	return judged > 0
}

func (s *standing) finishedEarlier(arm record.Arm, round int) bool {
	return s.earlier[trialID(s.of.ID, arm, round)]
}

func (s *standing) drop(arm record.Arm) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dropped[arm] = true
}

// count tallies a trial, and reports whether its artifacts are to be kept.
func (s *standing) count(t record.Trial) (keep bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	nth := s.tally.Add(t)
	return nth <= sampleSize || nth <= maxUnexpected && Unexpected(t, s.of.Timing)
}

// countStart notes whether a trial's programs started, and reports whether the arm is now to be given up.
func (s *standing) countStart(arm record.Arm, started bool) (giveUp bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if started || s.started[arm] {
		s.started[arm] = true
		return false
	}
	s.failedStarts[arm]++
	return s.failedStarts[arm] == maxFailedStarts
}
