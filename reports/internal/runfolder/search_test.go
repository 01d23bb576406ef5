package runfolder_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/wedge-k8s/wedge/reports/internal/reportstest"
	"github.com/wedge-k8s/wedge/reports/internal/runfolder"
	"github.com/wedge-k8s/wedge/reports/internal/verdict"
	"github.com/wedge-k8s/wedge/reports/record"
)

// searchShard records one of two shards of a search. Only the second has a finding.
func searchShard(t *testing.T, shard int, of string) string {
	r := reportstest.New("explore")
	if shard == 1 {
		r.Arm("s", record.Unfixed, "v1", "3 stuck")
	}
	r.Run.ID = fmt.Sprint("shard-", shard)
	r.Run.Question = record.IsThereABug
	r.Run.Trials = 3
	r.Run.Shard = shard
	r.Run.Shards = 2
	r.Run.Search = &record.Search{Of: of, Trials: 10, Derived: 9, Tried: 5, Played: 4}
	return r.Write(t, artifacts)
}

func TestShardsOfASearchMergeThoughEachHasItsOwnFindings(t *testing.T) {
	without, with := searchShard(t, 0, "s on v1"), searchShard(t, 1, "s on v1")
	merged := verdict.Judge(reportstest.Read(t, without, with, with))
	if want := (record.Search{Of: "s on v1", Trials: 20, Derived: 18, Tried: 10, Played: 8}); *merged.Search != want {
		t.Errorf("the search is %+v, want %+v", *merged.Search, want)
	}
	if status := merged.ExitStatus(); status != verdict.ExitFinding || merged.Incomplete != nil {
		t.Errorf("both shards give %d, and lack %q", status, merged.Incomplete)
	}
	if status := verdict.Judge(reportstest.Read(t, without)).ExitStatus(); status != verdict.ExitInconclusive {
		t.Errorf("the shard that found nothing gives %d by itself", status)
	}
	_, err := runfolder.Read(without, searchShard(t, 1, "s on v2"))
	refused(t, err, "what was searched is s on v1 in one and s on v2 in the other")
}

func TestRemovingARunLeavesOtherFiles(t *testing.T) {
	dir := searchShard(t, 1, "s on v1")
	must(t, os.WriteFile(filepath.Join(dir, "notes.txt"), nil, 0o600))
	must(t, runfolder.Remove(dir))
	must(t, runfolder.Remove(dir))
	if left, _ := os.ReadDir(dir); len(left) != 1 || left[0].Name() != "notes.txt" {
		t.Errorf("the folder holds %v", left)
	}
}
