// Package journal writes and reads a run's folder, which docs/reports.md describes.
package journal

import (
	"github.com/wedge-k8s/wedge/reports/internal/runfolder"
	"github.com/wedge-k8s/wedge/reports/record"
)

// ErrNoRun is in the error for a folder in which no run has been recorded.
var ErrNoRun = runfolder.ErrNoRun

// Records is all that a run, or its shards together, recorded. It has these fields:
//
//	Run    record.Run     // the plan, as the lowest shard recorded it
//	Setups []record.Setup // the set-up that counts for each arm, in the plan's order
//	Trials []record.Trial // by round, then by ID, however the run was sharded
type Records runfolder.Records

// Read reads a run from its folder, or from those of its shards. A folder
// without a run of its own stands for the run folders directly inside it. Read
// takes no lock, so it can look at a run that is under way.
func Read(dirs ...string) (*Records, error) {
	records, err := runfolder.Read(dirs...)
	return (*Records)(records), err
}

// Artifacts reads what was kept of a trial.
func (r *Records) Artifacts(trialID string) (*record.Artifacts, error) {
	return (*runfolder.Records)(r).Artifacts(trialID)
}

// PlansDiffer says how two runs differ in what they set out to do, and is
// empty if they don't. Their IDs, shard numbers, times and machines may differ.
func PlansDiffer(a, b record.Run) string { return runfolder.PlansDiffer(a, b) }

// Writer appends to a run's folder, which it holds locked. It is safe for
// concurrent use, and each record is on disk when its method returns.
type Writer struct{ folder *runfolder.Writer }

// Create starts a run in dir, which it makes if need be. It refuses a folder
// that holds another run or its reports.
func Create(dir string, run record.Run) (*Writer, error) {
	folder, err := runfolder.Create(dir, run)
	if err != nil {
		return nil, err
	}
	return &Writer{folder}, nil
}

// Resume reopens the run in dir and returns what it has recorded. If the error
// is [ErrNoRun], the run never began and [Create] can start it.
func Resume(dir string) (*Writer, *Records, error) {
	folder, records, err := runfolder.Resume(dir)
	if err != nil {
		return nil, nil, err
	}
	return &Writer{folder}, (*Records)(records), nil
}

// Remove deletes the records and reports of the run in dir, if there is one, so that [Create] can start another.
func Remove(dir string) error { return runfolder.Remove(dir) }

// Setup records what an arm runs. It refuses another subject than the arm was
// first set up with and, once the arm has trials, any other change.
func (w *Writer) Setup(s record.Setup) error { return w.folder.Setup(s) }

// Trial records a finished trial, and its artifacts unless kept is nil, less
// any credentials. If only the artifacts cannot be written, it records the
// trial without them and still returns the error.
func (w *Writer) Trial(t record.Trial, kept *record.Artifacts) error { return w.folder.Trial(t, kept) }

// TimeUp records that a timed run has used all its time, and that its last
// trial is recorded. Without that, the run is incomplete.
func (w *Writer) TimeUp() error { return w.folder.TimeUp() }

// Close unlocks the folder. Closing twice does no harm.
func (w *Writer) Close() error { return w.folder.Close() }
