// Package runfolder writes and reads a run's folder.
//
// The folder holds journal.jsonl, to which the plan, each arm's set-up and each
// finished trial are appended as lines, and trials/ID/ for each trial whose
// artifacts were kept. A line counts once its newline is on disk, so a run
// that is cut off at any moment loses only the trials that were under way.
package runfolder

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/wedge-k8s/wedge/reports/record"
)

const (
	journalFile = "journal.jsonl"
	// maxLine bounds the memory that a damaged file can take.
	maxLine = 16 << 20
	// maxShards bounds the list of missing shards that a damaged plan can cause.
	maxShards = 1 << 16
)

// ErrNoRun is in the error for a folder in which no run has been recorded.
var ErrNoRun = errors.New("no run is recorded there")

// line is one line of the journal. It has one of the records.
type line struct {
	Version int           `json:"version"`
	Run     *record.Run   `json:"run,omitempty"`
	Setup   *record.Setup `json:"setup,omitempty"`
	Trial   *record.Trial `json:"trial,omitempty"`
	TimeUp  *timeUp       `json:"timeUp,omitempty"`
}

// timeUp ends a timed run. It says what the journal held then, so that it
// cannot vouch for one that has since lost lines.
type timeUp struct {
	For    time.Duration `json:"forNanos"`
	Trials int           `json:"trials"`
}

func (ln line) records() int {
	n := 0
	for _, present := range []bool{ln.Run != nil, ln.Setup != nil, ln.Trial != nil, ln.TimeUp != nil} {
		if present {
			n++
		}
	}
	return n
}

type armKey struct {
	caseID string
	arm    record.Arm
}

// ledger holds the rules for what may follow what. The writer and the reader
// share it, so that nothing is written that could not be read.
type ledger struct {
	planned map[armKey]bool
	setups  map[armKey]record.Setup
	// ran is what each arm had set up when it recorded its trials.
	ran map[armKey]record.Setup
	// first is each arm's first set-up that had its binaries.
	first  map[armKey]record.Setup
	trials map[string]bool
}

func newLedger() *ledger {
	return &ledger{
		setups: map[armKey]record.Setup{},
		ran:    map[armKey]record.Setup{},
		first:  map[armKey]record.Setup{},
		trials: map[string]bool{},
	}
}

func (l *ledger) check(ln line) error {
	switch {
	case ln.Version != record.Version:
		return versionError(ln.Version)
	case ln.records() > 1:
		return errors.New("several records share a line")
	case (ln.Run != nil) != (l.planned == nil):
		return errors.New("a journal has one plan, on its first line")
	case ln.Run != nil:
		return checkRun(ln.Run)
	case ln.Setup != nil:
		key := armKey{ln.Setup.Case, ln.Setup.Arm}
		if !l.planned[key] {
			return fmt.Errorf("the plan has no arm %q in case %q", key.arm, key.caseID)
		}
		if before, ok := l.ran[key]; ok {
			if why := setupsDiffer(before, *ln.Setup); why != "" {
				return fmt.Errorf("trials are already recorded with another set-up: %s", why)
			}
		}
		return nil
	case ln.Trial != nil:
		return l.checkTrial(ln.Trial)
	case ln.TimeUp != nil:
		return nil
	}
	return errors.New("the line holds no record")
}

func versionError(version int) error {
	if version > record.Version {
		return fmt.Errorf("format version %d needs a newer wedge: this one reads version %d", version, record.Version)
	}
	return errors.New("it has no format version")
}

func checkRun(run *record.Run) error {
	if run.Shards < 1 || run.Shards > maxShards || run.Shard < 0 || run.Shard >= run.Shards {
		return fmt.Errorf("there is no shard %d of %d", run.Shard, run.Shards)
	}
	if run.MaxRate < 0 || run.MaxRate > 1 {
		return fmt.Errorf("the highest rate allowed, %v, is not between 0 and 1", run.MaxRate)
	}
	questions := []record.Question{"", record.IsItFixed, record.WhichVersion, record.WhichValues, record.IsThereABug}
	if !slices.Contains(questions, run.Question) {
		return fmt.Errorf("the plan's question, %q, is not one that this wedge knows", run.Question)
	}
	ids := map[string]bool{}
	for _, c := range run.Cases {
		if ids[c.ID] {
			return fmt.Errorf("the plan has case %q twice", c.ID)
		}
		ids[c.ID] = true
		for i, arm := range c.Arms {
			if !slices.Contains(record.Arms(), arm) || slices.Contains(c.Arms[:i], arm) {
				return fmt.Errorf("case %q has an unknown or repeated arm %q", c.ID, arm)
			}
		}
	}
	return nil
}

func (l *ledger) checkTrial(t *record.Trial) error {
	switch {
	case t.ID == "":
		return errors.New("a trial has no ID")
	case !l.planned[armKey{t.Case, t.Arm}]:
		return fmt.Errorf("trial %q: the plan has no arm %q in case %q", t.ID, t.Arm, t.Case)
	case l.trials[t.ID]:
		return fmt.Errorf("trial %q is already recorded", t.ID)
	case !slices.Contains(record.Outcomes(), t.Outcome):
		return fmt.Errorf("trial %q has the unknown outcome %q", t.ID, t.Outcome)
	}
	return nil
}

// add notes a line that has passed check.
func (l *ledger) add(ln line) {
	switch {
	case ln.Run != nil:
		l.planned = map[armKey]bool{}
		for _, c := range ln.Run.Cases {
			for _, arm := range c.Arms {
				l.planned[armKey{c.ID, arm}] = true
			}
		}
	case ln.Setup != nil:
		key := armKey{ln.Setup.Case, ln.Setup.Arm}
		l.setups[key] = *ln.Setup
		if !hasBinaries(l.first[key]) {
			l.first[key] = *ln.Setup
		}
	case ln.Trial != nil:
		l.trials[ln.Trial.ID] = true
		key := armKey{ln.Trial.Case, ln.Trial.Arm}
		if s, ok := l.setups[key]; ok && hasBinaries(s) {
			l.ran[key] = s
		}
	}
}

// contents is one journal, read.
type contents struct {
	*ledger
	dir      string
	run      record.Run
	recorded []record.Trial
	ending   Ending
	// size is the length of the whole lines, and torn says that more follows them.
	size int64
	torn bool
}

// parse reads a journal. Only an unfinished last line is passed over: any
// other damage could hide a stuck trial, and is an error.
func parse(r io.Reader) (*contents, error) {
	c := &contents{ledger: newLedger()}
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxLine)
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		end := slices.Index(data, '\n')
		if end < 0 {
			c.torn = atEOF && len(data) > 0
			return 0, nil, nil
		}
		return end + 1, data[:end+1], nil
	})
	for number := 1; lines.Scan(); number++ {
		c.size += int64(len(lines.Bytes()))
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		var ln line
		err := json.Unmarshal(lines.Bytes(), &ln)
		if err == nil || ln.Version > record.Version {
			err = c.check(ln)
		}
		if err != nil {
			return nil, fmt.Errorf("%s, line %d: %w", journalFile, number, err)
		}
		c.add(ln)
		switch {
		case ln.Run != nil:
			c.run = Migrate(*ln.Run)
			if ln.Run.Question == "" {
				c.ending = NotRecorded
			}
		case ln.Trial != nil:
			c.recorded = append(c.recorded, *ln.Trial)
		case ln.TimeUp != nil && ln.TimeUp.For == c.run.For && ln.TimeUp.Trials == len(c.recorded):
			c.ending = TimeUp
		}
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("%s: %w", journalFile, err)
	}
	if c.planned == nil {
		return nil, ErrNoRun
	}
	return c, nil
}
