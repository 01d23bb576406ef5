package verdict_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wedge-k8s/wedge/reports/internal/reportstest"
	"github.com/wedge-k8s/wedge/reports/internal/runfolder"
	"github.com/wedge-k8s/wedge/reports/internal/verdict"
	"github.com/wedge-k8s/wedge/reports/record"
)

// timed is a shard of a good timed run. Each stretch is a time at which trials
// begin and one at which they end, with up to fifty rounds in all.
func timed(planned time.Duration, shard, shards int, stretches ...time.Duration) *run {
	r := reportstest.New("run")
	r.Run.ID = fmt.Sprint("shard-", shard)
	r.Run.For = planned
	r.Run.Shard = shard
	r.Run.Shards = shards
	var starts []time.Duration
	for stretch := range slices.Chunk(stretches, 2) {
		for at := stretch[0]; at < stretch[1]; at += max(10*time.Second, planned/50) {
			starts = append(starts, at)
		}
	}
	r.Arm("s", record.Unfixed, "v1", fmt.Sprint(len(starts), " stuck"))
	r.Arm("s", record.Fixed, "v2", fmt.Sprint(len(starts), " clean"))
	for i := range r.Trials {
		t := &r.Trials[i]
		t.Started = r.Run.Started.Add(starts[t.Round])
		t.Round = t.Round*shards + shard
		t.ID = fmt.Sprintf("s-%s-%d", t.Arm, t.Round)
	}
	return r
}

func checkGaps(t *testing.T, rep *verdict.Report, want string) {
	t.Helper()
	got := strings.Join(rep.Incomplete, " ")
	if (got == "") != (want == "") || !strings.Contains(got, want) || got != "" && rep.Exit == verdict.ExitPass {
		t.Errorf("got exit %d and %q, want %q", rep.Exit, got, want)
	}
}

func TestATimedRunOfTheFirstRelease(t *testing.T) {
	const s, m, h = time.Second, time.Minute, time.Hour
	for _, c := range []struct {
		name      string
		planned   time.Duration
		stretches []time.Duration
		gap       string
	}{
		{"whole", 5 * h, []time.Duration{20 * s, 5*h + m}, ""},
		{"short, after a slow start", 45 * s, []time.Duration{2 * m, 2*m + s}, ""},
		{"after a long build", 10 * m, []time.Duration{40 * m, 50 * m}, ""},
		{"with slow clusters", h, []time.Duration{8 * m, 28 * m, 36 * m, 56 * m, 64 * m, 65 * m}, ""},
		{"resumed the next day", h, []time.Duration{m, 20 * m, 24 * h, 24*h + 39*m}, ""},
		{"short and resumed", 2 * m, []time.Duration{5 * s, 20 * s, 30 * s, 105 * s}, ""},
		{"died after a minute", 5 * h, []time.Duration{20 * s, 80 * s}, "The run was to take 5h, and stopped after"},
		{"died at four fifths", 5 * h, []time.Duration{20 * s, 4 * h}, "stopped after 3h54m"},
		{"short and died", 2 * m, []time.Duration{5 * s, 45 * s}, "was to take 2m, and stopped after 32s"},
		{"died after a long build", 20 * m, []time.Duration{40 * m, 41 * m}, "stopped after"},
		{"resumed the next day, and died again", 5 * h, []time.Duration{m, 20 * m, 24 * h, 25 * h}, "stopped after"},
		{"never began", h, nil, "The run recorded no trial"},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := timed(c.planned, 0, 1, c.stretches...).AsFirstRelease().Write(t, nil)
			checkGaps(t, verdict.Judge(reportstest.Read(t, dir)), c.gap)
		})
	}
}

func TestEachShardMustUseItsTime(t *testing.T) {
	whole := timed(time.Hour, 0, 2, 0, time.Hour).AsFirstRelease().Write(t, nil)
	oneRound := timed(time.Hour, 1, 2, 0, time.Second).AsFirstRelease().Write(t, nil)
	checkGaps(t, verdict.Judge(reportstest.Read(t, whole, oneRound)), "Shard 1 of 2 was to take 1h, and stopped after 2s")
	checkGaps(t, verdict.Judge(reportstest.Read(t, whole)), "Shard 1 of 2 is missing.")
}

func TestATimedRunRecordsItsEnd(t *testing.T) {
	dir := timed(time.Minute, 0, 1, 0, time.Minute).Write(t, nil)
	checkGaps(t, verdict.Judge(reportstest.Read(t, dir)), "was to take 1m")

	w, _, err := runfolder.Resume(dir)
	reportstest.Must(t, err)
	reportstest.Must(t, errors.Join(w.TimeUp(), w.Close()))
	checkGaps(t, verdict.Judge(reportstest.Read(t, dir)), "")

	path := filepath.Join(dir, "journal.jsonl")
	data, err := os.ReadFile(path)
	reportstest.Must(t, err)
	lostATrial := slices.Delete(strings.SplitAfter(string(data), "\n"), 4, 5)
	reportstest.Must(t, os.WriteFile(path, []byte(strings.Join(lostATrial, "")), 0o600))
	checkGaps(t, verdict.Judge(reportstest.Read(t, dir)), "was to take 1m")
}

func TestANumberOfTrialsEndsATimedRunToo(t *testing.T) {
	for trials, gap := range map[int]string{7: "", 9: "Shard 0 of 2 was to take"} {
		first, second := timed(time.Hour, 0, 2, 0, 4*time.Minute), timed(time.Hour, 1, 2, 0, 3*time.Minute)
		first.Run.Trials = trials
		second.Run.Trials = trials
		checkGaps(t, verdict.Judge(reportstest.Read(t, first.Write(t, nil), second.Write(t, nil))), gap)
	}
}

func TestAQualificationNeedsEnoughOfEachArm(t *testing.T) {
	for _, c := range []struct{ candidate, upgraded, gap string }{
		{"29 clean", "29 healed", ""},
		{"29 clean", "28 healed, 4 error", ""},
		{"1 stuck", "1 healed", ""},
		{"29 clean", "2 healed", "Each arm was to have 29 trials that count, but the upgraded arm of s has 2"},
	} {
		r := reportstest.New("qualify").AsFirstRelease()
		r.Run.Trials = 32
		r.Run.MaxRate = 0.1
		r.Arm("s", record.Unfixed, "v1", "5 stuck")
		r.Arm("s", record.Candidate, "v2", c.candidate)
		r.Arm("s", record.Upgraded, "v1", c.upgraded)
		checkGaps(t, verdict.Judge(reportstest.Read(t, r.Write(t, nil))), c.gap)
	}
}

func TestASearchThatFindsNothing(t *testing.T) {
	for search, gap := range map[record.Search]string{
		{Derived: 90, Tried: 40, Played: 30}:                  "",
		{Derived: 90, Tried: 40}:                              "could play no schedule",
		{Derived: 90, Tried: 2, Played: 2, Interrupted: true}: "interrupted after 2 of 90",
	} {
		r := reportstest.New("explore")
		r.Run.Search = &search
		rep := verdict.Judge(&r.Records)
		checkGaps(t, rep, gap)
		if gap == "" && rep.Exit != verdict.ExitPass {
			t.Errorf("%+v: got exit %d", search, rep.Exit)
		}
	}
}
