package runfolder

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/wedge-k8s/wedge/reports/record"
)

// isSearchShard reports whether a run replays the findings of one shard of a search. Its cases are its own, and it runs all their trials.
func isSearchShard(run record.Run) bool { return run.Search != nil && run.Shards > 1 }

// mergeSearches gathers the findings of all shards, and adds up what they tried.
func (r *Records) mergeSearches(parts []*contents) {
	total := record.Search{Of: r.Run.Search.Of}
	r.Run.Search = &total
	r.Run.Cases = nil
	counted := map[int]bool{}
	for _, p := range parts {
		if counted[p.run.Shard] {
			continue
		}
		counted[p.run.Shard] = true
		own := p.run.Search
		total.Trials += own.Trials
		total.Derived += own.Derived
		total.Tried += own.Tried
		total.Played += own.Played
		total.Interrupted = total.Interrupted || own.Interrupted
		r.Run.Cases = append(r.Run.Cases, p.run.Cases...)
	}
}

// Remove deletes a run's records and reports, and leaves whatever else its folder holds.
func Remove(dir string) error {
	f, err := openLocked(dir, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	// The journal goes last, so that a removal that is cut off can be repeated.
	for _, name := range []string{"report.json", "report.html", trialsDir, journalFile} {
		if err == nil {
			err = os.RemoveAll(filepath.Join(dir, name))
		}
	}
	return errors.Join(err, f.Close())
}
