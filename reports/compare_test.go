package reports_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wedge-k8s/wedge/reports"
	"github.com/wedge-k8s/wedge/reports/internal/reportstest"
	"github.com/wedge-k8s/wedge/reports/journal"
	"github.com/wedge-k8s/wedge/reports/record"
)

var must = reportstest.Must

// writeNight puts a night whose candidate sticks in as many trials as the day's number into a folder for each shard.
func writeNight(t *testing.T, day int, dirs ...string) {
	for shard, dir := range dirs {
		r := reportstest.Night(day)
		r.Run.ID += fmt.Sprint("-", shard)
		r.Run.Shard = shard
		r.Run.Shards = len(dirs)
		r.Run.Expect = map[string]string{"s": "not-fixed"}
		r.Arm("s", record.Unfixed, "v1", "4 stuck")
		r.Arm("s", record.Candidate, "v2", fmt.Sprintf("%d stuck, %d clean", day, 8-day))
		r.Trials = slices.DeleteFunc(r.Trials, func(t record.Trial) bool { return t.Round%len(dirs) != shard })
		must(t, os.CopyFS(dir, os.DirFS(r.Write(t, nil))))
	}
}

func compare(t *testing.T, tonight string, baselines ...string) (text string, status int) {
	t.Helper()
	records, err := journal.Read(tonight)
	must(t, err)
	report, err := reports.Compare(records, baselines...)
	must(t, err)
	var out strings.Builder
	must(t, report.Write(&out, "text", reports.Options{}))
	return out.String(), report.ExitStatus()
}

func TestAFolderOfNights(t *testing.T) {
	for name, layout := range map[string][]string{
		"a folder each":           {"%d"},
		"shards in each":          {"%d/shard-0", "%d/shard-1"},
		"shards in an artifact":   {"%d/journals/shard-0", "%d/journals/shard-1"},
		"all shards side by side": {"%d-a", "%d-b"},
	} {
		t.Run(name, func(t *testing.T) {
			nights, tonight := t.TempDir(), t.TempDir()
			for day := range 6 {
				var dirs []string
				for _, pattern := range layout {
					// The names are not in the order of the nights.
					dirs = append(dirs, filepath.Join(nights, fmt.Sprintf(pattern, 20-day)))
				}
				writeNight(t, day, dirs...)
			}
			writeNight(t, 6, tonight)
			text, status := compare(t, tonight, nights)
			reportstest.Contains(t, text, "Against 6 earlier runs, from 2026-03-01 to 2026-03-06", "2026-03-01 0/8, 2026-03-02 1/8", "has risen over 7 runs")
			reportstest.Lacks(t, text, "Warning")
			if status != reports.ExitFinding {
				t.Errorf("got the status %d", status)
			}
		})
	}
}

func TestWhatIsLeftOutOfABaseline(t *testing.T) {
	nights := t.TempDir()
	night := func(day int) string { return filepath.Join(nights, fmt.Sprint(day)) }
	for day := range 5 {
		writeNight(t, day, night(day))
	}
	f, err := os.OpenFile(filepath.Join(night(0), "journal.jsonl"), os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	_, err = f.WriteString("garbage\n")
	must(t, errors.Join(err, f.Close(), os.Mkdir(night(9), 0o700)))

	text, _ := compare(t, night(3), nights)
	reportstest.Contains(t, text, "Against 2 earlier runs", "1 started after this one", night(0)+": journal.jsonl, line 16", night(9)+": no run is recorded")
	reportstest.Lacks(t, text, "repeats this run")

	records, err := journal.Read(night(3))
	must(t, err)
	for dir, cause := range map[string]string{night(0): "line 16", night(9): "has no journal.jsonl", night(8): "no such folder"} {
		_, err := reports.Compare(records, dir)
		reportstest.Refused(t, err, cause)
	}
}
