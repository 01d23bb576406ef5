package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/reports"
	"github.com/wedge-k8s/wedge/reports/journal"
	"github.com/wedge-k8s/wedge/reports/record"
)

const resultVersion = 1

// state is what the benchmark reads of a search's state.json.
type state struct {
	Trials   int
	Findings []struct {
		Trials          int
		Symptom, Oracle string
	}
}

// measure returns a scenario's stored result, once it has run what that lacks.
func (b bench) measure(s harness.Scenario) (result, error) {
	r := result{Version: resultVersion, Scenario: s.Name}
	file := filepath.Join(b.out, s.Name, "result.json")
	if err := readJSON(file, &r); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return r, err
	}
	if r.Version != resultVersion {
		return r, fmt.Errorf("%s has format version %d, and not %d", file, r.Version, resultVersion)
	}
	for r.foundAfter() == 0 && !r.Exhausted && r.Trials < b.maxTrials {
		if err := b.searchOn(s, &r); err != nil {
			return r, err
		}
		if err := writeJSON(file, r); err != nil {
			return r, err
		}
	}
	for r.JitterFoundAfter == 0 && r.JitterTrials < b.jitter {
		if err := b.jitterOn(s, &r); err != nil {
			return r, err
		}
		if err := writeJSON(file, r); err != nil {
			return r, err
		}
	}
	return r, nil
}

// searchOn takes the search to its next finding, and judges that.
func (b bench) searchOn(s harness.Scenario, r *result) error {
	dir := filepath.Join(b.out, s.Name, "explore")
	err := b.call("explore", s.Name, dir, "--first", "--for=24h", fmt.Sprint("--max-trials=", b.maxTrials),
		fmt.Sprint("--shrink=", b.shrink), fmt.Sprint("--long-settle=", b.longSettle), fmt.Sprint("--trials=", b.replays))
	if err != nil {
		return err
	}
	replays, err := journal.Read(dir)
	if err != nil {
		return fmt.Errorf("the search could not run: %w", err)
	}
	var search state
	if err := readJSON(filepath.Join(dir, "search", "state.json"), &search); err != nil {
		return err
	}
	if replays.Run.Search.Interrupted {
		return errors.New("the search was interrupted")
	}
	judged := len(r.Findings)
	r.Exhausted = len(search.Findings) <= judged && search.Trials < b.maxTrials
	for i := judged; i < len(search.Findings); i++ {
		c, found := replays.Run.Cases[i], search.Findings[i]
		f := finding{Trials: found.Trials, Symptom: found.Symptom, Generic: found.Oracle != "", Unfixed: outcomes(replays, c.ID)}
		if hasFix(s) {
			if f.Fixed, err = b.runFixed(c, dir); err != nil {
				return err
			}
		}
		r.Findings = append(r.Findings, f)
	}
	r.Trials = search.Trials
	return nil
}

func hasFix(s harness.Scenario) bool {
	return s.Fixed != "" || s.Mitigation != nil || slices.ContainsFunc(s.Companions, func(c harness.Companion) bool { return c.Fixed != "" })
}

// runFixed runs a finding's case on the fixed version.
func (b bench) runFixed(c record.Case, searchDir string) (counts, error) {
	args := []string{"--arms=fixed", "--timing=" + string(c.Timing), fmt.Sprint("--trials=", b.replays)}
	if c.Schedule != nil {
		args = append(args, "--schedule="+filepath.Join(searchDir, c.ID+".yaml"))
	}
	for name, value := range c.Set {
		args = append(args, "--set="+name+"="+value)
	}
	dir := filepath.Join(b.out, c.Scenario, "fixed", c.ID)
	if err := b.call("run", c.Scenario, dir, args...); err != nil {
		return nil, err
	}
	records, err := journal.Read(dir)
	if err != nil {
		return nil, err
	}
	return outcomes(records, c.Scenario), nil
}

// jitterOn runs a further batch of trials with random delays, so that it can stop soon after the first that is stuck.
func (b bench) jitterOn(s harness.Scenario, r *result) error {
	const batch = 25
	b.seed += int64(r.JitterTrials)
	dir := filepath.Join(b.out, s.Name, "jitter", fmt.Sprint(r.JitterTrials))
	if err := b.call("run", s.Name, dir, "--arms=unfixed", "--timing=jitter", fmt.Sprint("--trials=", batch)); err != nil {
		return err
	}
	records, err := journal.Read(dir)
	if err != nil {
		return err
	}
	if len(records.Trials) < batch {
		return fmt.Errorf("%s has only %d of %d trials", dir, len(records.Trials), batch)
	}
	if at := slices.IndexFunc(records.Trials, func(t record.Trial) bool { return t.Outcome == record.Stuck }); at >= 0 {
		r.JitterFoundAfter = r.JitterTrials + at + 1
	}
	r.JitterTrials += batch
	return nil
}

// call runs a command of wedge. A finding or an open verdict is no failure.
func (b bench) call(command, scenario, dir string, args ...string) error {
	common := []string{command, scenario, "--resume", "--out=" + dir, fmt.Sprint("--seed=", b.seed), fmt.Sprint("--parallel=", b.parallel)}
	cmd := exec.Command(b.wedge, append(common, args...)...)
	cmd.Stdout = os.Stderr
	cmd.Stderr = os.Stderr
	err := cmd.Run()
	if status := cmd.ProcessState.ExitCode(); status == reports.ExitFinding || status == reports.ExitInconclusive {
		return nil
	}
	return err
}

func outcomes(records *journal.Records, caseID string) counts {
	all := counts{}
	for _, t := range records.Trials {
		if t.Case == caseID {
			all[t.Outcome]++
		}
	}
	return all
}

func readJSON(file string, into any) error {
	data, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		return fmt.Errorf("reading %s: %w", file, err)
	}
	return nil
}

func writeJSON(file string, r result) error {
	data, err := json.MarshalIndent(r, "", " ")
	if err != nil {
		return err
	}
	return os.WriteFile(file, data, 0o644)
}
