package explore

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/wedge-k8s/wedge/harness/internal/trial"
	"github.com/wedge-k8s/wedge/harness/schedule"
	"github.com/wedge-k8s/wedge/reports/journal"
	"github.com/wedge-k8s/wedge/reports/record"
)

// StateFile returns where in a run's folder a search's [State] is.
func StateFile(out string) string { return filepath.Join(out, "search", "state.json") }

// JournalDir returns where in a run's folder a search's trials are, as a run of their own.
func JournalDir(out string) string { return filepath.Join(out, "search", "run") }

// TrialDir returns where in a run's folder the timeline of a search's trial is, if it was kept.
func TrialDir(out string, number int) string {
	return filepath.Join(JournalDir(out), "trials", strconv.Itoa(number))
}

// Folder is the [Store] of a search with one case and one arm. The journal's lock guards the state too.
type Folder struct {
	Out     string
	Journal *journal.Writer
	Past    *journal.Records
}

// SaveTrial implements [Store].
func (f Folder) SaveTrial(number int, result trial.Result, keep bool) error {
	c := f.Past.Run.Cases[0]
	t := result.Trial
	t.ID = strconv.Itoa(number)
	t.Case = c.ID
	t.Arm = c.Arms[0]
	t.Round = number
	var artifacts *record.Artifacts
	if keep && result.Artifacts != nil {
		artifacts = result.Artifacts()
	}
	return f.Journal.Trial(t, artifacts)
}

// SaveState implements [Store]. A search that is cut off at any moment leaves a whole file.
func (f Folder) SaveState(state *State) error {
	partial, err := os.Create(StateFile(f.Out) + ".partial")
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(partial)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	if err := errors.Join(encoder.Encode(state), partial.Sync(), partial.Close()); err != nil {
		return err
	}
	return os.Rename(partial.Name(), StateFile(f.Out))
}

// Load returns the state of the earlier sittings, or a new one.
func (f Folder) Load() (*State, error) {
	state := NewState()
	data, err := os.ReadFile(StateFile(f.Out))
	if err == nil {
		state, err = parseState(data)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", StateFile(f.Out), err)
	}
	// Trials may have ended since the state was saved.
	for _, t := range f.Past.Trials {
		state.Trials = max(state.Trials, t.Round)
	}
	return state, nil
}

func parseState(data []byte) (*State, error) {
	state := &State{}
	err := json.Unmarshal(data, state)
	switch {
	case state.Version > Version:
		return nil, fmt.Errorf("format version %d needs a newer wedge: this one reads version %d", state.Version, Version)
	case err != nil:
		return nil, err
	case state.Version != Version:
		return nil, errors.New("it has no format version")
	}
	keys := map[string]bool{}
	for _, a := range state.Attempts {
		if a == nil {
			return nil, errors.New("one of its schedules is null")
		}
		parsed, err := schedule.Parse([]byte(a.YAML))
		if err != nil {
			return nil, fmt.Errorf("schedule %s: %w", a.Key, err)
		}
		a.Schedule = *parsed
		keys[a.Key] = true
	}
	var named []string
	for _, a := range state.Attempts {
		named = append(named, a.Members...)
	}
	for i, f := range state.Findings {
		if f == nil || f.Hits < 1 || f.Hits > f.Repeats {
			return nil, fmt.Errorf("finding %d has no count of hits and repeats", i+1)
		}
		if f.YAML == "" {
			continue
		}
		if f.Schedule, err = schedule.Parse([]byte(f.YAML)); err != nil {
			return nil, fmt.Errorf("finding %d: %w", i+1, err)
		}
		named = append(named, f.Key)
	}
	for _, key := range named {
		if !keys[key] {
			return nil, fmt.Errorf("it names the schedule %q, and does not have it", key)
		}
	}
	return state, nil
}
