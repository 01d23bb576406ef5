package runfolder

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/wedge-k8s/wedge/internal/filelock"
	"github.com/wedge-k8s/wedge/reports/internal/redact"
	"github.com/wedge-k8s/wedge/reports/record"
)

// Writer appends to a run's folder, which it holds locked. It is safe for concurrent use.
type Writer struct {
	dir string
	// duration is how long a timed run is to take.
	duration time.Duration

	mu     sync.Mutex
	file   file
	ledger *ledger
	// size is the length of the journal's whole lines.
	size int64
	// broken is why nothing more can be appended.
	broken error
}

// file is what a Writer needs of the journal, so that a test can fill the disk.
type file interface {
	io.WriterAt
	io.Closer
	Truncate(size int64) error
	Sync() error
}

// Create starts a run in dir, which it makes if need be. It refuses a folder
// that holds another run or its reports.
func Create(dir string, run record.Run) (*Writer, error) {
	if run.Shards == 0 {
		run.Shards = 1
	}
	if err := checkRun(&run); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	used := fmt.Errorf("%s already holds a run: choose another folder, or continue that run with --resume", dir)
	for _, name := range []string{trialsDir, "report.json", "report.html"} {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return nil, used
		}
	}
	f, err := openLocked(dir, os.O_CREATE)
	if err != nil {
		return nil, err
	}
	w := &Writer{dir: dir, duration: run.For, file: f, ledger: newLedger()}
	if !unstarted(f) {
		return nil, errors.Join(used, w.Close())
	}
	err = f.Truncate(0)
	if err == nil {
		err = w.append(line{Run: &run})
	}
	if err == nil {
		err = syncDir(dir)
	}
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// unstarted says whether a journal is empty, or was cut off while its plan was being written.
func unstarted(r io.Reader) bool {
	data, err := io.ReadAll(io.LimitReader(r, maxLine))
	opening := fmt.Appendf(nil, `{"version":%d,"run":`, record.Version)
	return err == nil && !bytes.Contains(data, []byte("\n")) &&
		(bytes.HasPrefix(data, opening) || bytes.HasPrefix(opening, data))
}

// Resume reopens the run in dir and returns what it has recorded. If the error
// is [ErrNoRun], the run never began and [Create] can start it.
func Resume(dir string) (*Writer, *Records, error) {
	f, err := openLocked(dir, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, fmt.Errorf("%s: %w", dir, ErrNoRun)
	} else if err != nil {
		return nil, nil, err
	}
	c, err := parse(f)
	if err == nil && c.torn {
		err = f.Truncate(c.size)
		c.torn = false
	}
	if err != nil {
		return nil, nil, errors.Join(fmt.Errorf("%s: %w", dir, err), f.Close())
	}
	c.dir = dir
	w := &Writer{dir: dir, duration: c.run.For, file: f, ledger: c.ledger, size: c.size}
	records, err := merge([]*contents{c})
	if err != nil {
		return nil, nil, errors.Join(err, w.Close())
	}
	return w, records, nil
}

func openLocked(dir string, flag int) (*filelock.File, error) {
	f, err := filelock.Open(filepath.Join(dir, journalFile), os.O_RDWR|flag, 0o666)
	if errors.Is(err, filelock.ErrHeld) {
		return nil, fmt.Errorf("%s is in use by another run", dir)
	}
	return f, err
}

// Setup records what an arm runs. It refuses another subject than the one that
// the arm was first set up with, as when `latest` moved before a resume. Once
// the arm has trials, it refuses any other change too.
func (w *Writer) Setup(s record.Setup) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if why := subjectsDiffer(w.ledger.first[armKey{s.Case, s.Arm}], s); why != "" {
		return fmt.Errorf("the %s arm of %s was set up with another binary: %s", s.Arm, s.Case, why)
	}
	return w.append(line{Setup: &s})
}

// TimeUp records that a timed run has used all its time.
func (w *Writer) TimeUp() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.append(line{TimeUp: &timeUp{For: w.duration, Trials: len(w.ledger.trials)}})
}

// Trial records a finished trial, and its artifacts unless kept is nil, less
// any credentials. It sets t.Kept. If only the artifacts cannot be written, it
// records the trial without them and still returns the error.
func (w *Writer) Trial(t record.Trial, kept *record.Artifacts) error {
	t.Reason = string(redact.Credentials([]byte(t.Reason)))
	if kept != nil {
		kept = redact.Artifacts(kept, redact.Credentials)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.broken != nil {
		return w.broken
	}
	// Checked first, so that a repeated trial leaves the first one's artifacts alone.
	if err := w.ledger.checkTrial(&t); err != nil {
		return err
	}
	var err error
	if kept != nil {
		err = writeArtifacts(trialDir(w.dir, t.ID), kept)
	}
	t.Kept = kept != nil && err == nil
	return errors.Join(err, w.append(line{Trial: &t}))
}

func (w *Writer) append(ln line) error {
	if w.broken != nil {
		return w.broken
	}
	ln.Version = record.Version
	if err := w.ledger.check(ln); err != nil {
		return err
	}
	data, err := json.Marshal(ln)
	if err != nil {
		return err
	}
	data = append(data, '\n')
	if len(data) >= maxLine {
		return fmt.Errorf("a record of %d bytes is too long for the journal", len(data))
	}
	_, err = w.file.WriteAt(data, w.size)
	if err == nil {
		err = w.file.Sync()
	}
	if err != nil {
		err = fmt.Errorf("recording in %s: %w", w.dir, err)
		// Part of a line may only ever be the journal's last.
		if w.file.Truncate(w.size) != nil {
			w.broken = err
		}
		return err
	}
	w.size += int64(len(data))
	w.ledger.add(ln)
	return nil
}

// Close unlocks the folder. Closing twice does no harm.
func (w *Writer) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.file == nil {
		return nil
	}
	f := w.file
	w.file = nil
	w.broken = fmt.Errorf("recording in %s: %w", w.dir, fs.ErrClosed)
	return f.Close()
}

func syncDir(dir string) error {
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer f.Close()
	// Some shared file systems cannot sync a folder.
	if err := f.Sync(); err != nil && !errors.Is(err, syscall.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}
