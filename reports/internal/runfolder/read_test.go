package runfolder_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wedge-k8s/wedge/reports/internal/reportstest"
	"github.com/wedge-k8s/wedge/reports/internal/runfolder"
	"github.com/wedge-k8s/wedge/reports/internal/verdict"
	"github.com/wedge-k8s/wedge/reports/record"
)

func shard(i, of int) *reportstest.Run {
	r := sample(7)
	r.Arm("s", record.Fixed, "v2", "7 clean")
	r.Run.ID = fmt.Sprint("shard-", i)
	r.Run.Shard = i
	r.Run.Shards = of
	r.Trials = slices.DeleteFunc(r.Trials, func(t record.Trial) bool { return t.Round%of != i })
	return r
}

func TestShardsMerge(t *testing.T) {
	whole := reportstest.Read(t, shard(0, 1).Write(t, artifacts))
	parent := t.TempDir()
	var dirs []string
	for i := range 3 {
		dirs = append(dirs, shard(i, 3).Write(t, artifacts))
		must(t, os.CopyFS(filepath.Join(parent, fmt.Sprint(i)), os.DirFS(dirs[i])))
	}
	for name, given := range map[string][]string{
		"in any order": {dirs[2], dirs[0], dirs[1]}, "by their parent": {parent}, "twice and as a copy": {dirs[1], parent, dirs[1]},
	} {
		got := reportstest.Read(t, given...)
		if !reflect.DeepEqual(got.Trials, whole.Trials) || !reflect.DeepEqual(got.Setups, whole.Setups) || got.MissingShards() != nil {
			t.Errorf("%s: got %+v", name, got)
		}
		_, err := got.Artifacts("s-fixed-5")
		must(t, err)
	}
	twice := verdict.Judge(reportstest.Read(t, dirs[1], dirs[1]))
	reportstest.Contains(t, fmt.Sprint(twice.Warnings, twice.Incomplete), "Shard 1 was given more than once", "Shards 0, 2 of 3 are missing")
}

func TestAShardThatCouldNotRunHidesNoOther(t *testing.T) {
	unable, able := shard(0, 2), shard(1, 2)
	unable.Run.For = time.Hour
	able.Run.For = time.Hour
	unable.Trials = nil
	unable.Setups = []record.Setup{{Case: "s", Arm: record.Fixed, CannotRun: "needs Linux"}}
	got := reportstest.Read(t, unable.Write(t, nil), able.Write(t, nil))
	reportstest.Contains(t, fmt.Sprint(verdict.Judge(got).Incomplete), "Shard 0 of 2 recorded no trial")
	if s, _ := got.Setup("s", record.Fixed); s.Subject.Version != "v2" {
		t.Errorf("got %+v", s)
	}
	reportstest.Contains(t, strings.Join(got.Warnings(), " "), "Shard 0 could not run s: needs Linux")
}

func TestRunsThatDoNotBelongTogether(t *testing.T) {
	full := func(i int) *reportstest.Run {
		r := shard(i, 2)
		r.Case("s").File = &record.File{SHA256: "a"}
		r.Setups[1].Args = []string{"-v=1"}
		r.Setups[1].Companions = []record.Binary{{Name: "kube-scheduler", SHA256: "a"}}
		return r
	}
	first := full(0).Write(t, nil)
	for cause, change := range map[string]func(*reportstest.Run){
		"the scenario files differ":    func(r *reportstest.Run) { r.Case("s").File.SHA256 = "b" },
		"the list of arguments":        func(r *reportstest.Run) { r.Setups[1].Args = []string{"-v=2"} },
		"the binary of kube-scheduler": func(r *reportstest.Run) { r.Setups[1].Companions[0].SHA256 = "b" },
		"linux/arm64 in the other, and each platform has its own binaries": func(r *reportstest.Run) {
			r.Run.Machine.Arch = "arm64"
			r.Setups[1].Subject.SHA256 = "other"
		},
		"the seed is 7 in one and 8 in the other":    func(r *reportstest.Run) { r.Run.Seed = 8 },
		"the number of shards":                       func(r *reportstest.Run) { r.Run.Shards = 3 },
		"in s, the schedules differ":                 func(r *reportstest.Run) { r.Case("s").Schedule.YAML += "steps: []" },
		"in s, --set":                                func(r *reportstest.Run) { r.Case("s").Set = map[string]string{"a": "1"} },
		"the list of scenarios":                      func(r *reportstest.Run) { r.Case("t") },
		"in the fixed arm of s, the binary of kueue": func(r *reportstest.Run) { r.Setups[1].Subject.SHA256 = "other" },
		"Kubernetes is 1.34.3 in one":                func(r *reportstest.Run) { r.Setups[0].Kubernetes = "1.33.0" },
		"separate runs of the same shard":            func(r *reportstest.Run) { r.Run.Shard = 0 },
		`each ran trial "s-fixed-0"`:                 func(r *reportstest.Run) { *r = *shard(0, 2); r.Trials[4].Outcome = record.Stuck },
	} {
		second := full(1)
		change(second)
		_, err := runfolder.Read(first, second.Write(t, nil))
		refused(t, err, cause)
	}
}

func TestAPlanOfTheFirstReleaseFitsItsCommandToday(t *testing.T) {
	old := reportstest.Read(t, sample(1).AsFirstRelease().Write(t, nil))
	today := sample(1)
	c := today.Case("s")
	c.File = &record.File{SHA256: "a"}
	c.Chosen = true
	c.Summary = "reworded"
	c.Schedule.Sentences = []string{"Hold the write."}
	if why := runfolder.PlansDiffer(old.Run, today.Run); why != "" {
		t.Error(why)
	}
}

// The first release let a resume swap a candidate's file for the release of its version.
func TestASwappedSubjectEarnsNoGoodVerdict(t *testing.T) {
	r := shard(0, 1)
	file := r.Setups[1]
	file.Subject.Source = "local binary"
	file.Subject.SHA256 = "of the file"
	path := filepath.Join(r.Write(t, nil), "journal.jsonl")
	whole, err := os.ReadFile(path)
	must(t, err)
	plan, rest, _ := strings.Cut(string(whole), "\n")
	earlier, err := json.Marshal(file)
	must(t, err)
	must(t, os.WriteFile(path, fmt.Appendf(nil, "%s\n{\"version\":1,\"setup\":%s}\n%s", plan, earlier, rest), 0o600))
	rep := verdict.Judge(reportstest.Read(t, filepath.Dir(path)))
	reportstest.Contains(t, rep.Results[0].Line(), "s: inconclusive", "set up twice", "sha256 of the file")

	_, w := create(t, r)
	must(t, w.Setup(file))
	must(t, w.Setup(record.Setup{Case: "s", Arm: record.Fixed, CannotRun: "offline"}))
	refused(t, w.Setup(r.Setups[1]), "was set up with another binary")
}

func TestDamageIsNamed(t *testing.T) {
	dir := sample(2).Write(t, nil)
	path := filepath.Join(dir, "journal.jsonl")
	whole, err := os.ReadFile(path)
	must(t, err)
	lines := strings.SplitAfter(string(whole), "\n")
	for cause, text := range map[string]string{
		"line 3: invalid character":          lines[0] + lines[1] + "garbage\n" + lines[3],
		"line 4: unexpected end":             lines[0] + lines[1] + lines[2] + "{\n",
		"line 3: trial \"s-unfixed-0\" is":   lines[0] + lines[2] + lines[2],
		"line 1: a journal has one plan":     lines[2],
		"version 2 needs a newer wedge":      `{"version":2,"run":[]}` + "\n",
		"line 2: the line holds no record":   lines[0] + `{"version":1}` + "\n",
		"line 1: there is no shard 0 of 999": strings.Replace(lines[0], `"shards":1`, `"shards":999999999`, 1),
	} {
		must(t, os.WriteFile(path, []byte(text), 0o600))
		_, err := runfolder.Read(dir)
		refused(t, err, cause)
		_, _, err = runfolder.Resume(dir)
		refused(t, err, cause)
	}
	for given, cause := range map[string]string{t.TempDir(): "has no journal.jsonl", path: "not a folder", path + "x": "no such folder"} {
		_, err := runfolder.Read(given)
		refused(t, err, cause)
	}
}

func TestArtifactsStayInTheirFolder(t *testing.T) {
	dir, outside := sample(1).Write(t, artifacts), filepath.Join(t.TempDir(), "private")
	log := filepath.Join(dir, "trials", "s-unfixed-0", "subject.log")
	must(t, os.Rename(log, outside))
	must(t, os.Symlink(outside, log))
	_, err := reportstest.Read(t, dir).Artifacts("s-unfixed-0")
	refused(t, err, "escapes")
}

// Whatever can be read can be judged, and resuming it loses no trial.
func FuzzRead(f *testing.F) {
	whole, err := os.ReadFile(filepath.Join(shard(0, 7).Write(f, nil), "journal.jsonl"))
	must(f, err)
	f.Add(whole)
	f.Add(whole[:len(whole)-9])
	f.Add(bytes.Replace(whole, []byte(`"command":"run"`), []byte(`"command":"bisect"`), 1))
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte) {
		must(t, os.WriteFile(filepath.Join(dir, "journal.jsonl"), data, 0o600))
		before, err := runfolder.Read(dir)
		if err != nil {
			return
		}
		for _, r := range verdict.Judge(before).Results {
			if r.Verdict == verdict.Fixed && r.Deciding().Stuck > 0 {
				t.Fatal(r.Line())
			}
		}
		w, _, err := runfolder.Resume(dir)
		must(t, err)
		must(t, w.Close())
		if after := reportstest.Read(t, dir); !reflect.DeepEqual(after.Trials, before.Trials) {
			t.Fatalf("resuming changed %v to %v", before.Trials, after.Trials)
		}
	})
}
