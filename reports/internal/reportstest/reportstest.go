// Package reportstest makes up the records of runs, for testing what reads them.
package reportstest

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wedge-k8s/wedge/reports/internal/runfolder"
	"github.com/wedge-k8s/wedge/reports/record"
)

// Run is a run being made up.
type Run struct{ runfolder.Records }

// New starts a run of a command, with no cases.
func New(command string) *Run {
	return &Run{runfolder.Records{Run: runfolder.Migrate(record.Run{
		ID: "run-1", Command: command, Wedge: "v1.0.0", Seed: 7, Shards: 1,
		Started: time.Date(2026, 3, 1, 2, 0, 0, 0, time.UTC), Machine: record.Machine{OS: "linux", Arch: "amd64", CPUs: 2},
	})}}
}

// Night starts the run of one night of many.
func Night(day int) *Run {
	r := New("run")
	r.Run.ID = fmt.Sprint("night-", day)
	r.Run.Started = r.Run.Started.AddDate(0, 0, day)
	return r
}

// AsFirstRelease leaves out of the plan what the first release did not record.
func (r *Run) AsFirstRelease() *Run {
	r.Run.Question = ""
	r.Run.Enough = 0
	return r
}

// Case finds a case, or adds it. What follows an @ in the ID is not part of the scenario's name.
func (r *Run) Case(id string) *record.Case {
	if i := slices.IndexFunc(r.Run.Cases, func(c record.Case) bool { return c.ID == id }); i >= 0 {
		return &r.Run.Cases[i]
	}
	scenario, _, _ := strings.Cut(id, "@")
	r.Run.Cases = append(r.Run.Cases, record.Case{
		ID: id, Scenario: scenario, Summary: "A stale write undoes a reset.", Victim: "the Job to start", Subject: "kueue",
		Timing: record.Forced, Cluster: "envtest", Settle: time.Second, Deadline: time.Minute, WhyFinal: "Nothing looks again.",
		Schedule: &record.Schedule{Name: "late-write", YAML: "version: 1\nwitness: [refused]\n", Steps: []string{"hold write", "release write"}},
	})
	return &r.Run.Cases[len(r.Run.Cases)-1]
}

// Arm adds an arm with trials such as "3 stuck, 1 error", and returns its
// set-up, which may be changed until the next call.
func (r *Run) Arm(caseID string, arm record.Arm, version, trials string) *record.Setup {
	c := r.Case(caseID)
	c.Arms = append(c.Arms, arm)
	round := 0
	for group := range strings.SplitSeq(trials, ",") {
		var n int
		var outcome record.Outcome
		if _, err := fmt.Sscan(group, &n, &outcome); err != nil && trials != "" {
			panic(fmt.Sprintf("trials %q: %v", trials, err))
		}
		for range n {
			r.Trials = append(r.Trials, trial(r.Run.Started, caseID, arm, round, outcome))
			round++
		}
	}
	r.Setups = append(r.Setups, record.Setup{
		Case: caseID, Arm: arm, Kubernetes: "1.34.3",
		Subject: record.Binary{Name: c.Subject, Version: version, Source: "Go module", SHA256: Digest(version)},
	})
	return &r.Setups[len(r.Setups)-1]
}

// Digest is a text's SHA-256. That of a made-up binary is its version's.
func Digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func trial(start time.Time, caseID string, arm record.Arm, round int, outcome record.Outcome) record.Trial {
	t := record.Trial{
		ID: fmt.Sprintf("%s-%s-%d", caseID, arm, round), Case: caseID, Arm: arm, Round: round, Seed: int64(round),
		Started: start.Add(time.Duration(round) * time.Second), Took: 2 * time.Second, Outcome: outcome, Fired: 2,
	}
	switch outcome {
	case record.Healed:
		t.Repairs = []string{"reset the check"}
		t.Heal = time.Duration(round+1) * 100 * time.Millisecond
	case record.Missed:
		t.Fired = 1
		t.Reason = "step 2 never fired"
	case record.Stuck, record.Stalled, record.Error:
		t.Reason = fmt.Sprintf("ended as %s in trial-%d", outcome, round)
	}
	return t
}

// Write puts the run in a new folder, with the artifacts that keep returns, if it is not nil.
func (r *Run) Write(t testing.TB, keep func(record.Trial) *record.Artifacts) string {
	t.Helper()
	dir := t.TempDir()
	w, err := runfolder.Create(dir, r.Run)
	Must(t, err)
	for _, s := range r.Setups {
		Must(t, w.Setup(s))
	}
	for _, trial := range r.Trials {
		var kept *record.Artifacts
		if keep != nil {
			kept = keep(trial)
		}
		Must(t, w.Trial(trial, kept))
	}
	Must(t, w.Close())
	return dir
}

// Read reads run folders.
func Read(t testing.TB, dirs ...string) *runfolder.Records {
	t.Helper()
	records, err := runfolder.Read(dirs...)
	Must(t, err)
	return records
}

// Must ends the test at an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Refused checks that err names its cause.
func Refused(t testing.TB, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got the error %v, want one with %q", err, cause)
	}
}

// Contains checks that text has each of the parts.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%.3000s", part, text)
		}
	}
}

// Lacks checks that text has none of the parts.
func Lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if i := strings.Index(text, part); i >= 0 {
			t.Errorf("%q is in: %.300s", part, text[max(0, i-100):])
		}
	}
}
