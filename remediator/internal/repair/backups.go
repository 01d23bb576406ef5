package repair

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
	"github.com/wedge-k8s/wedge/remediator/internal/rules"
)

// A backup is named PREFIX RULE_UID_OBJECT_VERSION [~TAG] SUFFIX. The part up
// to the UID is its series, and the part up to the tag its stem.
const (
	backupPrefix = "unwedge.v1_"
	backupSuffix = ".json"
	// failedTag marks the backup for a repair that is known to have written nothing.
	failedTag = "~failed"
)

// backups is a folder with one file for each version of an object that a
// repair was tried on. The files are also the breaker's memory: one is on disk
// before any write is sent, so no crash can lose a count.
//
// Several processes may share the folder, with no lock. Each attempt writes a
// file with a random tag, and that is the only file that it may remove. Once
// its write may have gone through, it renames the file to the bare stem.
type backups struct {
	dir     string
	listing recent[listing]
}

// listing has the files of each series.
type listing map[string][]backupFile

type backupFile struct {
	name, stem string
	failed     bool
	written    time.Time
}

func readBackups(dir string) (listing, error) {
	if dir == "" {
		return nil, errors.New("no folder for backups: pass --backup")
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read the backups: %w", err)
	}
	files := listing{}
	for _, entry := range entries {
		parts := strings.SplitAfterN(entry.Name(), "_", 4)
		base, isJSON := strings.CutSuffix(entry.Name(), backupSuffix)
		if len(parts) < 4 || parts[0] != backupPrefix || !isJSON {
			continue
		}
		stem, _, _ := strings.Cut(base, "~")
		info, err := entry.Info()
		if errors.Is(err, fs.ErrNotExist) {
			// Its attempt may just have renamed it.
			info, err = os.Stat(filepath.Join(dir, stem+backupSuffix))
		}
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, fmt.Errorf("cannot read the backups: %w", err)
		}
		series := strings.Join(parts[:3], "")
		files[series] = append(files[series], backupFile{entry.Name(), stem, strings.HasSuffix(base, failedTag), info.ModTime()})
	}
	return files, nil
}

func (b *backups) list() (listing, error) {
	return b.listing.get(func() (listing, error) { return readBackups(b.dir) })
}

// backupName returns a finding's series and stem. Trying the same version
// again has the same stem, and so counts once.
func backupName(f *rules.Finding) (series, stem string) {
	target := f.Plan.Target.Metadata()
	series = fmt.Sprintf("%s%s_%.40s_", backupPrefix, f.Rule, plain(f.Plan.Counted.Metadata().UID))
	return series, fmt.Sprintf("%s%.140s_%.24s", series, plain(target.Path()), plain(target.ResourceVersion))
}

// plain makes text safe as part of a file's name.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' {
			return r
		}
		return '.'
	}, text)
}

// history counts the other repairs in this one's series since a time, and says when the last was.
func (l listing) history(f *rules.Finding, since time.Time) (count int, last time.Time) {
	series, own := backupName(f)
	stems := map[string]bool{}
	for _, file := range l[series] {
		if file.stem != own && !file.failed && file.written.After(since) {
			stems[file.stem] = true
			last = objects.Latest(last, file.written)
		}
	}
	return len(stems), last
}

// lastFailure says when the finding's repair was last tried in vain, or is zero.
func (l listing) lastFailure(f *rules.Finding) (last time.Time) {
	if f.Plan == nil {
		return last
	}
	series, own := backupName(f)
	for _, file := range l[series] {
		if file.failed || file.stem == own {
			last = objects.Latest(last, file.written)
		}
	}
	return last
}

// attempt is the backup for writes whose fate is not known yet.
type attempt struct {
	// path is where the file is now, and stem is its path without tag or suffix.
	path, stem string
}

// save writes the object, as kubectl would print it, and returns once it is on disk.
func (b *backups) save(f *rules.Finding, object json.RawMessage) (*attempt, error) {
	_, stem := backupName(f)
	a := &attempt{stem: filepath.Join(b.dir, stem)}
	a.path = fmt.Sprintf("%s~%.10s%s", a.stem, rand.Text(), backupSuffix)
	if err := makeDir(b.dir); err != nil {
		return nil, err
	}
	data, err := json.MarshalIndent(object, "", "    ")
	if err != nil {
		return nil, err
	}
	// CreateTemp's mode is 0600, which matters: a pod's environment may hold secrets.
	file, err := os.CreateTemp(b.dir, ".partial-")
	if err != nil {
		return nil, err
	}
	_, err = file.Write(append(data, '\n'))
	err = errors.Join(err, file.Sync(), file.Close())
	if err == nil {
		err = os.Rename(file.Name(), a.path)
	}
	if err != nil {
		return nil, errors.Join(err, os.Remove(file.Name()))
	}
	return a, syncDir(b.dir)
}

// keep counts the attempt as a repair, and returns the backup's path.
func (a *attempt) keep() string {
	if a.rename(a.stem + backupSuffix) {
		_ = os.Remove(a.stem + failedTag + backupSuffix) // a copy of the same version, if there is one
	}
	return a.path
}

// keepAsFailed records that nothing was written, and returns the backup's path.
func (a *attempt) keepAsFailed() string {
	a.rename(a.stem + failedTag + backupSuffix)
	return a.path
}

// rename may fail at little cost: under its first name the file is still a backup, and counts.
func (a *attempt) rename(path string) bool {
	if os.Rename(a.path, path) != nil {
		return false
	}
	a.path = path
	return true
}

// discard is for a write that lost a race. The winner has a file of its own.
func (a *attempt) discard() {
	_ = os.Remove(a.path) // at worst, it counts as a repair
}

// makeDir is MkdirAll whose folders survive a power cut.
func makeDir(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	parent := filepath.Dir(filepath.Clean(dir))
	if err := makeDir(parent); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return syncDir(parent)
}

func syncDir(dir string) error {
	d, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(d.Sync(), d.Close())
}

// Prune deletes the backups in dir that are older than keep, and no other file.
func Prune(dir string, keep time.Duration) error {
	files, err := readBackups(dir)
	if err != nil {
		return err
	}
	var errs []error
	for _, series := range files {
		for _, file := range series {
			if time.Since(file.written) <= max(keep, BreakerWindow) {
				continue
			}
			if err := os.Remove(filepath.Join(dir, file.name)); !errors.Is(err, fs.ErrNotExist) {
				errs = append(errs, err)
			}
		}
	}
	return errors.Join(errs...)
}

// CheckWritable fails if backups could not be written to dir, which it creates.
func CheckWritable(dir string) error {
	if _, err := readBackups(dir); err != nil {
		return err
	}
	if err := makeDir(dir); err != nil {
		return fmt.Errorf("cannot write backups: %w", err)
	}
	file, err := os.CreateTemp(dir, ".partial-")
	if err != nil {
		return fmt.Errorf("cannot write backups: %w", err)
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}
