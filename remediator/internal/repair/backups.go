package repair

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/wedge-k8s/wedge/remediator/internal/rules"
)

const (
	backupPrefix = "unwedge.v1_"
	backupSuffix = ".json"
)

// backups is a folder with one file for each version of an object that a
// repair was tried on. The files are also the breaker's memory: one is on disk
// before any write is sent, so no crash can lose a count.
type backups struct {
	dir string
	// earlier has the time of each file that was there when the pass began, by series and name.
	earlier map[string]map[string]time.Time
}

func openBackups(dir string) (*backups, error) {
	if dir == "" {
		return nil, errors.New("no folder for backups: pass --backup")
	}
	b := &backups{dir: dir, earlier: map[string]map[string]time.Time{}}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read the backups: %w", err)
	}
	for _, entry := range entries {
		parts := strings.SplitAfterN(entry.Name(), "_", 4)
		if len(parts) < 4 || parts[0] != backupPrefix || !strings.HasSuffix(parts[3], backupSuffix) {
			continue
		}
		info, err := entry.Info()
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, fmt.Errorf("cannot read the backups: %w", err)
		}
		series := strings.Join(parts[:3], "")
		if b.earlier[series] == nil {
			b.earlier[series] = map[string]time.Time{}
		}
		b.earlier[series][entry.Name()] = info.ModTime()
	}
	return b, nil
}

// backupName returns what the names of all backups that count together start
// with, and the name for this one. Trying the same version again, after a
// write that failed, reuses the name and so counts once.
func backupName(f *rules.Finding) (series, name string) {
	target := f.Plan.Target.Metadata()
	series = fmt.Sprintf("%s%s_%.40s_", backupPrefix, f.Rule, plain(f.Plan.Counted.Metadata().UID))
	return series, fmt.Sprintf("%s%.140s_%.24s%s", series, plain(target.Path()), plain(target.ResourceVersion), backupSuffix)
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
func (b *backups) history(f *rules.Finding, since time.Time) (count int, last time.Time) {
	series, own := backupName(f)
	for name, at := range b.earlier[series] {
		if name != own && at.After(since) {
			count++
			if at.After(last) {
				last = at
			}
		}
	}
	return count, last
}

// save writes the object, as kubectl would print it, and returns once it is on disk.
func (b *backups) save(f *rules.Finding, object json.RawMessage) (string, error) {
	_, name := backupName(f)
	path := filepath.Join(b.dir, name)
	if err := makeDir(b.dir); err != nil {
		return "", err
	}
	data, err := json.MarshalIndent(object, "", "    ")
	if err != nil {
		return "", err
	}
	// CreateTemp's mode is 0600, which matters: a pod's environment may hold secrets.
	file, err := os.CreateTemp(b.dir, ".partial-")
	if err != nil {
		return "", err
	}
	_, err = file.Write(append(data, '\n'))
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return path, syncDir(b.dir)
}

// discard removes the backup for a write that was refused, unless an earlier
// pass made it: that pass's write may be the very change that came in between.
func (b *backups) discard(f *rules.Finding) {
	series, name := backupName(f)
	if _, earlier := b.earlier[series][name]; !earlier {
		_ = os.Remove(filepath.Join(b.dir, name)) // at worst, it counts as a repair
	}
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
	b, err := openBackups(dir)
	if err != nil {
		return err
	}
	for _, series := range b.earlier {
		for name, at := range series {
			if time.Since(at) > max(keep, BreakerWindow) {
				err = errors.Join(err, os.Remove(filepath.Join(dir, name)))
			}
		}
	}
	return err
}

// CheckWritable fails if backups could not be written to dir, which it creates.
func CheckWritable(dir string) error {
	if _, err := openBackups(dir); err != nil {
		return err
	}
	err := makeDir(dir)
	if err == nil {
		var file *os.File
		if file, err = os.CreateTemp(dir, ".partial-"); err == nil {
			err = errors.Join(file.Close(), os.Remove(file.Name()))
		}
	}
	if err != nil {
		return fmt.Errorf("cannot write backups: %w", err)
	}
	return nil
}
