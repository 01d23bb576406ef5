package runfolder_test

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"syscall"
	"testing"

	"github.com/wedge-k8s/wedge/reports/internal/reportstest"
	"github.com/wedge-k8s/wedge/reports/internal/runfolder"
	"github.com/wedge-k8s/wedge/reports/record"
)

var (
	must    = reportstest.Must
	refused = reportstest.Refused
)

func sample(trials int) *reportstest.Run {
	r := reportstest.New("run")
	r.Arm("s", record.Unfixed, "v1", fmt.Sprint(trials, " stuck"))
	return r
}

func artifacts(t record.Trial) *record.Artifacts {
	return &record.Artifacts{
		Name: t.ID, Objects: []byte("kind: List\n"), Log: []byte("a line\n"), Configuration: []byte("kueue -v=2\n"),
		Timeline: []record.Event{{Seq: 1, Kind: record.Request, Object: []byte(`{"a":"<b>"}`)}, {Seq: 2, Kind: record.Note, Text: "stuck"}},
	}
}

func create(t *testing.T, r *reportstest.Run) (string, *runfolder.Writer) {
	dir := t.TempDir()
	w, err := runfolder.Create(dir, r.Run)
	must(t, err)
	t.Cleanup(func() { must(t, w.Close()) })
	must(t, w.Setup(r.Setups[0]))
	return dir, w
}

// finish resumes a run, records the trials that it lacks, and checks that it then has exactly the planned ones.
func finish(t *testing.T, dir string, r *reportstest.Run, survivors int) {
	t.Helper()
	w, before, err := runfolder.Resume(dir)
	must(t, err)
	if len(before.Trials) < survivors {
		t.Errorf("%d finished trials were left, want %d", len(before.Trials), survivors)
	}
	for _, trial := range r.Trials[len(before.Trials):] {
		must(t, w.Trial(trial, nil))
	}
	must(t, w.Close())
	after := reportstest.Read(t, dir)
	if !slices.EqualFunc(after.Trials, r.Trials, func(a, b record.Trial) bool { return a.ID == b.ID }) || after.Warnings() != nil {
		t.Errorf("got %d trials and the warnings %v, want %d trials", len(after.Trials), after.Warnings(), len(r.Trials))
	}
}

func TestWhatIsWrittenIsRead(t *testing.T) {
	r := sample(8)
	r.Trials[1].ID = "../../a:b"
	r.Trials[2].ID = ".."
	dir, w := create(t, r)
	var lanes sync.WaitGroup
	for i, trial := range r.Trials {
		r.Trials[i].Kept = true
		lanes.Go(func() {
			if err := w.Trial(trial, artifacts(trial)); err != nil {
				t.Error(err)
			}
		})
	}
	lanes.Wait()
	got := reportstest.Read(t, dir)
	if !reflect.DeepEqual(got.Run, r.Run) || !reflect.DeepEqual(got.Setups, r.Setups) || !reflect.DeepEqual(got.Trials, r.Trials) {
		t.Errorf("got %+v, want %+v", got, r)
	}
	for _, trial := range r.Trials {
		if kept, err := got.Artifacts(trial.ID); err != nil || !reflect.DeepEqual(kept, artifacts(trial)) {
			t.Errorf("artifacts of %s: got %+v, %v", trial.ID, kept, err)
		}
	}
	if inside, _ := os.ReadDir(filepath.Join(dir, "trials")); len(inside) != 8 {
		t.Errorf("trials/ has %v", inside)
	}
}

func TestWriterRefuses(t *testing.T) {
	r := sample(2)
	dir, w := create(t, r)
	_, err := runfolder.Create(dir, r.Run)
	refused(t, err, "in use by another run")
	_, _, err = runfolder.Resume(dir)
	refused(t, err, "in use by another run")

	must(t, w.Trial(r.Trials[0], nil))
	refused(t, w.Trial(r.Trials[0], nil), "already recorded")
	refused(t, w.Trial(record.Trial{ID: "x", Case: "s", Arm: record.Fixed, Outcome: record.Clean}, nil), `no arm "fixed"`)
	refused(t, w.Trial(record.Trial{ID: "x", Case: "s", Arm: record.Unfixed}, nil), "unknown outcome")
	moved := r.Setups[0]
	moved.Subject.SHA256 = "other"
	refused(t, w.Setup(moved), "the binary of kueue")
	must(t, w.Close())
	refused(t, w.Trial(r.Trials[1], nil), "closed")

	_, err = runfolder.Create(dir, r.Run)
	refused(t, err, "already holds a run")
	finish(t, dir, r, 1)
	for _, name := range []string{"report.json", "journal.jsonl"} {
		other := t.TempDir()
		must(t, os.WriteFile(filepath.Join(other, name), []byte("mine"), 0o600))
		_, err = runfolder.Create(other, r.Run)
		if data, _ := os.ReadFile(filepath.Join(other, name)); err == nil || string(data) != "mine" {
			t.Errorf("%s: got %v, and it now holds %q", name, err, data)
		}
	}
}

func TestCredentialsAreNotRecorded(t *testing.T) {
	r := sample(1)
	r.Trials[0].Reason = "kueue --token=hunter2hunter2"
	dir := r.Write(t, func(record.Trial) *record.Artifacts { return &record.Artifacts{Log: []byte("Bearer hunter2hunter2")} })
	got := reportstest.Read(t, dir)
	kept, err := got.Artifacts(r.Trials[0].ID)
	must(t, err)
	if text := got.Trials[0].Reason + " " + string(kept.Log); text != "kueue --token=REDACTED Bearer REDACTED" {
		t.Errorf("got %q", text)
	}
}

func TestAJournalCutAnywhereResumes(t *testing.T) {
	r := sample(2)
	whole, err := os.ReadFile(filepath.Join(r.Write(t, nil), "journal.jsonl"))
	must(t, err)
	for size := range whole {
		if nearEnd := bytes.Contains(whole[max(size-2, 0):min(size+2, len(whole))], []byte("\n")); !nearEnd && size%61 != 0 {
			continue
		}
		dir, lines := t.TempDir(), bytes.Count(whole[:size], []byte("\n"))
		must(t, os.WriteFile(filepath.Join(dir, "journal.jsonl"), whole[:size], 0o600))
		if lines == 0 {
			if _, _, err := runfolder.Resume(dir); !errors.Is(err, runfolder.ErrNoRun) {
				t.Fatalf("cut at %d: got %v", size, err)
			}
			w, err := runfolder.Create(dir, r.Run)
			must(t, err)
			must(t, w.Close())
		} else if torn := whole[size-1] != '\n'; torn != (reportstest.Read(t, dir).Warnings() != nil) {
			t.Errorf("cut at %d: torn is %v, and the warnings disagree", size, torn)
		}
		finish(t, dir, r, lines-2)
	}
}

func TestBlankLinesAreNoDamage(t *testing.T) {
	r := sample(3)
	whole, err := os.ReadFile(filepath.Join(sample(2).Write(t, nil), "journal.jsonl"))
	must(t, err)
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "journal.jsonl"), bytes.ReplaceAll(whole, []byte("\n"), []byte("\n \n")), 0o600))
	finish(t, dir, r, 2)
}

func TestFullDisk(t *testing.T) {
	for _, stubborn := range []bool{false, true} {
		r := sample(3)
		dir, w := create(t, r)
		must(t, w.Trial(r.Trials[0], nil))
		free := w.FillDisk(stubborn)
		if err := w.Trial(r.Trials[1], artifacts(r.Trials[1])); !errors.Is(err, syscall.ENOSPC) {
			t.Errorf("got %v", err)
		}
		free()
		if err := w.Trial(r.Trials[1], nil); (err != nil) != stubborn {
			t.Errorf("stubborn is %v, and with room again the error is %v", stubborn, err)
		}
		must(t, w.Close())
		finish(t, dir, r, 1)
	}
}

func TestATrialOutlivesItsArtifacts(t *testing.T) {
	r := sample(1)
	dir, w := create(t, r)
	must(t, os.WriteFile(filepath.Join(dir, "trials"), nil, 0o600))
	refused(t, w.Trial(r.Trials[0], artifacts(r.Trials[0])), "keeping a trial's artifacts")
	if got := reportstest.Read(t, dir).Trials; len(got) != 1 || got[0].Kept {
		t.Errorf("got %+v", got)
	}
}

const victimDir = "WEDGE_TEST_JOURNAL"

// TestKill also runs as the child that it kills, which prints a line for each finished trial.
func TestKill(t *testing.T) {
	r := sample(400)
	if dir := os.Getenv(victimDir); dir != "" {
		w, before, err := runfolder.Resume(dir)
		must(t, err)
		for i := len(before.Trials); i < min(len(before.Trials)+30, len(r.Trials)); i++ {
			must(t, w.Trial(r.Trials[i], artifacts(r.Trials[i])))
			fmt.Println("finished")
		}
		_, _ = os.Stdin.Read(make([]byte, 1))
		return
	}
	dir, w := create(t, r)
	must(t, w.Close())
	finished := 0
	for round := range 10 {
		child := exec.Command(os.Args[0], "-test.run=^TestKill$")
		child.Env = append(os.Environ(), victimDir+"="+dir)
		_, err := child.StdinPipe()
		must(t, err)
		out, err := child.StdoutPipe()
		must(t, err)
		must(t, child.Start())
		for lines, seen := bufio.NewScanner(out), 0; lines.Scan(); seen++ {
			if lines.Text() != "finished" {
				t.Fatal(lines.Text())
			}
			finished++
			if seen == round {
				must(t, child.Process.Kill())
			}
		}
		refused(t, child.Wait(), "killed")
	}
	got := reportstest.Read(t, dir)
	for _, trial := range got.Trials {
		_, err := got.Artifacts(trial.ID)
		must(t, err)
	}
	r.Trials = r.Trials[:len(got.Trials)+1]
	finish(t, dir, r, finished)
}
