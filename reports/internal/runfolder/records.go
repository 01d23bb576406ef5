package runfolder

import (
	"slices"
	"time"

	"github.com/wedge-k8s/wedge/reports/record"
)

// Records is all that a run, or its shards together, recorded. Its exported
// fields are public too, as those of journal.Records.
type Records struct {
	// Run is the plan, as the lowest shard recorded it.
	Run record.Run
	// Setups has the set-up that counts for each arm that has one, in the plan's order.
	Setups []record.Setup
	// Trials are ordered by round, then by ID, however the run was sharded.
	Trials []record.Trial

	shards   []Shard
	missing  []int
	warnings []string
	// swaps says, for an arm whose subject changed between two set-ups, how it changed.
	swaps map[armKey]string
	// kept maps a trial to the run folder that has its artifacts.
	kept map[string]string
}

// Shard is one machine's part of a run. An unsharded run has one.
type Shard struct {
	Index   int
	Started time.Time
	// Trials are in the order in which they ended.
	Trials []record.Trial
	Ending Ending
}

// Ending is what a journal says of the end of a timed run.
type Ending int

// The endings.
const (
	// TimeLeft is a run that was stopped, has died, or is still under way.
	TimeLeft Ending = iota
	// TimeUp is a run that has used all its time.
	TimeUp
	// NotRecorded is a run of the first release, whose journals do not say.
	NotRecorded
)

// Shards lists the shards that were read, in order.
func (r *Records) Shards() []Shard { return r.shards }

// MissingShards lists the shards of the plan that no folder held.
func (r *Records) MissingShards() []int { return r.missing }

// Warnings say what a reader should know about the folders.
func (r *Records) Warnings() []string { return r.warnings }

// Swap says how an arm's subject changed when its run was resumed, and is empty
// if it did not. The first release allowed that until the arm's first trial.
func (r *Records) Swap(caseID string, arm record.Arm) string { return r.swaps[armKey{caseID, arm}] }

// Setup finds an arm's set-up.
func (r *Records) Setup(caseID string, arm record.Arm) (record.Setup, bool) {
	for _, s := range slices.Backward(r.Setups) {
		if s.Case == caseID && s.Arm == arm {
			return s, true
		}
	}
	return record.Setup{}, false
}
